import { readFiles, type TreeFile } from "../git.ts";
import { lineAt, type Place } from "../place.ts";
import { languageOf } from "./languages.ts";

export interface Tests {
  /** Cases as declared: one that runs over a table counts once. Null when none could be counted. */
  count: number | null;
  files: number;
  frameworks: string[];
  /** The first case in each of the files that hold the most. */
  examples: Place[];
}

interface Dialect {
  languages: string[];
  path: RegExp;
  /** Comments and strings, in which a declaration is only text. */
  inert: RegExp;
  declaration: RegExp;
  /** By a sign in the file. The first that matches names the framework. */
  frameworks: Record<string, RegExp>;
}

const DIALECTS: Dialect[] = [
  {
    languages: ["JavaScript", "TypeScript"],
    path: /[._-](test|spec)\.\w+$|(^|\/)(tests?|specs?|__tests__)[/.]/,
    inert:
      /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\[\s\S]|[^`\\])*`|(?<=[(,=:] ?)\/(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\//g,
    declaration: /(?<![\w.$])(?:test|it)(?:\.(?:only|skip|concurrent|serial|failing|each))*[(`]/g,
    frameworks: {
      "node:test": /["']node:test["']/,
      Vitest: /["']vitest["']/,
      Jest: /["']@jest\/|\bjest\./,
      Playwright: /["']@playwright\/test["']/,
      AVA: /["']ava["']/,
    },
  },
  {
    languages: ["Python"],
    path: /(^|\/)(test[^/]*|[^/]*_test)\.py$/,
    inert: /#.*|"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g,
    declaration: /\bdef test\w*\(/g,
    frameworks: { pytest: /\bpytest\b/, unittest: /\bunittest\b/ },
  },
  {
    languages: ["Go"],
    path: /_test\.go$/,
    inert: /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`/g,
    declaration: /^func Test(?![a-z]|Main\()\w*\(/gm,
    frameworks: { "go test": /"testing"/ },
  },
  {
    languages: ["Rust"],
    path: /\.rs$/,
    inert: /\/\/.*|\/\*[\s\S]*?\*\/|\br(#*)"[\s\S]*?"\1|'(?:\\.|[^'\\])'|"(?:\\[\s\S]|[^"\\])*"/g,
    declaration: /#\[(?:\w+::)?test[\](]/g,
    frameworks: { "cargo test": /test/ },
  },
];

function dialectOf(path: string): Dialect | undefined {
  return DIALECTS.find((dialect) => dialect.languages.includes(languageOf(path) ?? "") && dialect.path.test(path));
}

export async function countTests(gitDir: string, files: TreeFile[]): Promise<Tests> {
  const found: { place: Place; count: number }[] = [];
  const frameworks = new Set<string>();
  for await (const [{ path }, text] of readFiles(
    gitDir,
    files.filter(({ path }) => dialectOf(path)),
  )) {
    const dialect = dialectOf(path) as Dialect;
    const code = text.replace(dialect.inert, (inert) => inert.replace(/[^\n`]/g, " "));
    const cases = [...code.matchAll(dialect.declaration)];
    if (!cases[0]) continue;
    const line = lineAt(code, cases[0].index);
    found.push({ place: { path, startLine: line, endLine: line }, count: cases.length });
    const framework = Object.entries(dialect.frameworks).find(([, sign]) => sign.test(text));
    if (framework) frameworks.add(framework[0]);
  }
  found.sort((a, b) => b.count - a.count);
  return {
    count: found.length > 0 ? found.reduce((sum, { count }) => sum + count, 0) : null,
    files: found.length,
    frameworks: [...frameworks],
    examples: found.slice(0, 2).map(({ place }) => place),
  };
}
