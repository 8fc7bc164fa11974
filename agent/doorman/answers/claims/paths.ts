/** Files, folders and line numbers that stand in a sentence by themselves, outside a reference. */
import type { Evidence } from "../evidence.ts";
import { holds, type Rule } from "./rule.ts";

/** Scripts that put no space between words end a path too. */
const IN_PATH = String.raw`[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\d_.@%~+\]/-]`;
const PATH_LIKE = new RegExp(String.raw`(?<!${IN_PATH})${IN_PATH}+(?<![.\]-])(\(\))?`, "gu");
const FILE_NAME =
  /\.([cm]?[jt]sx?|py[ix]?|go|rs|java|kts?|cs|csproj|rb|php|[ch](pp|xx)?|cc|swift|exs?|zig|sh|sql|vue|svelte|html|s?css|md|rst|txt|json|ya?ml|toml|xml|ini|cfg|conf|lock|mod|gradle|proto|tf|env|lua|scala|dart|hs|ipynb)$/;
/** "Node.js", "React/Next.js", a bare extension and a few others are no files. */
const LOOKALIKE = /^((\p{Lu}[\w.]*\/)*(\p{Lu}\w*|node|next|vue)\.js|\.\w+|process\.env)$/u;
const USUAL_FOLDER = /^(\.\w+|src|lib|tests?|specs?|__tests__|app|pkg|cmd|internal|docs|scripts|packages|crates)$/;
const LINE_NUMBERS = /\blines? \d+(?:(?:[-–]|, | to |,? and )\d+)*/gi;

function isPath(word: string, shown: string): boolean {
  if (LOOKALIKE.test(word)) return false;
  if (FILE_NAME.test(word) || /\w\/$/.test(word)) return true;
  const [top = "", next] = word.split("/");
  return Boolean(top && next) && (USUAL_FOLDER.test(top) || holds(shown, `${top}/`, /\S$/, /^\//));
}

export function pathRule(shown: string): Rule {
  const isFounded = (word: string, call?: string): boolean | undefined => {
    const path = word.replace(/^\.\//, "");
    if (call || !isPath(path, shown)) return undefined;
    // As in "*.test.ts" and "_test.go", which stand for the ends of names.
    if (/^[._][^/]*\./.test(path)) return shown.includes(path);
    return holds(shown, path.replace(/\/$/, ""), /[\w-]$/, /^[\w-]/);
  };
  return [PATH_LIKE, isFounded];
}

export function lineRule({ places }: Evidence): Rule {
  const wasShown = (line: number): boolean =>
    places.some(({ startLine, endLine }) => startLine <= line && line <= endLine);
  return [LINE_NUMBERS, (lines) => (lines.match(/\d+/g) ?? []).map(Number).every(wasShown)];
}
