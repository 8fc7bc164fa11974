import { languageOf } from "../facts/languages.ts";

/** Finds the name that a line defines. It needs the next line for the styles that put a brace there. */
export type Recogniser = (line: string, next: string) => string | undefined;

/** Bounds what a pattern can spend on one line. */
const MAX_SIGNATURE = 200;

const MODIFIERS = `export default declare pub(?:\\(\\w+\\))? public private protected internal static final abstract sealed
  open override async unsafe extern inline const data case suspend partial local typedef mutating cp?def`;
const KEYWORDS = `class def defp defmacro defmodule defn enum fn fun func function\\*? interface macro_rules! module object
  proc protocol record struct sub trait type union`;
const anyOf = (words: string): string => `(?:${words.split(/\s+/).join("|")})`;

const RECEIVER = String.raw`(?:\([^()]*\) |(?:\w+\.)+)?`;
// What follows the name tells a definition from a sentence that starts with "class" or "function".
const AFTER_NAME = String.raw`(?= ?[(<{:=[?!]|$| (?:extends|implements|struct|interface|func|do)\b| \w+$)`;
const BY_KEYWORD = new RegExp(`^\\s*(?:${anyOf(MODIFIERS)} )*${anyOf(KEYWORDS)} ${RECEIVER}(\\w+)${AFTER_NAME}`);
const GLOBAL = /^(?:#define (\w+)|(?:(?:export|pub|const|let|var|val|static) )*(\w+)(?:: [^=]+)? +=(?!=))/;
const SHELL_FUNCTION = /^(\w+) ?\(\) ?\{/;

const WITHOUT_KEYWORD = new Set([
  "C",
  "C#",
  "C++",
  "Dart",
  "Groovy",
  "Java",
  "JavaScript",
  "Objective-C",
  "TypeScript",
]);
const SIGNATURE = /^\s*((?:\w[\w<>[\],.*&:?]* +)*)[*&#]*(?:\w+::)*(\w+)(?:<[^()]*>)?\(/;
const STATEMENT = /^\s*(?:if|else|for|foreach|while|switch|catch|return|new|await|throw|using|lock|function|case)\b/;

function bySignature(line: string, next: string): string | undefined {
  if (!line.includes("(") || line.endsWith(";") || STATEMENT.test(line)) return undefined;
  const [head = "", type, name] = SIGNATURE.exec(line) ?? [];
  if (!name) return undefined;
  const rest = line.slice(head.length);
  const opensBody = /\)[^()]*\{$/.test(rest) || next.trim() === "{";
  const passesCallback = /=>|\bfunction\b/.test(rest);
  return (type ? opensBody || /[(,]$/.test(line) : opensBody && !passesCallback) ? name : undefined;
}

/** Patterns and not parsers: a missed definition is still found as text. */
export function recogniserFor(path: string): Recogniser | undefined {
  const language = languageOf(path);
  if (!language || language === "HTML") return undefined;
  const hasSignatures = WITHOUT_KEYWORD.has(language);
  return (line, next) => {
    const start = line.slice(0, MAX_SIGNATURE);
    const found = BY_KEYWORD.exec(start) ?? GLOBAL.exec(start) ?? SHELL_FUNCTION.exec(start);
    return found?.[1] ?? found?.[2] ?? (hasSignatures ? bySignature(start, next) : undefined);
  };
}

/** A definition with the comment above it, a section of a page, or a further piece of a long one. */
export interface Passage {
  /** Lines counted from 0, without `to`. */
  from: number;
  to: number;
  /** The name that is defined here. */
  defines?: string;
  /** The definitions that it lies in, outermost first. */
  within: string[];
}

const MAX_LINES = 24;
/** Of a longer comment only the end stays with the definition, so that some of the body fits too. */
const MAX_PREAMBLE = 12;
const MAX_DEPTH = 3;

const PREAMBLE = /^\s*(?:@|#|\/\/|\/?\*|--|\[\w.*\]$)/;
const HEADING = /^#{1,4} /;
/** A line that can end a definition by its indentation: no bracket, comment or directive. */
const STATEMENT_START = /^\s*[A-Za-z_]/;

/** Cuts a file into passages that cover it and do not overlap. */
export function passagesOf(path: string, lines: string[]): Passage[] {
  const recognise = recogniserFor(path);
  const isMarkdown = /\.mdx?$/i.test(path);
  const passages: Passage[] = [];
  const open: { name: string; indent: number }[] = [];
  let current: Passage = { from: 0, to: 0, within: [] };
  let lastDefinition = -1;
  const cut = (at: number, defines?: string): void => {
    if (at > current.from) passages.push({ ...current, to: at });
    current = { from: at, to: at, defines, within: open.slice(-MAX_DEPTH).map(({ name }) => name) };
  };

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string;
    const name = recognise?.(line, lines[at + 1] ?? "");
    if (name || (open.length > 0 && STATEMENT_START.test(line))) {
      const indent = line.search(/\S/);
      while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    }
    if (name) {
      let from = at;
      while (from > Math.max(lastDefinition + 1, at - MAX_PREAMBLE) && PREAMBLE.test(lines[from - 1] ?? "")) from--;
      const previous = passages.at(-1);
      if (previous && from < previous.to) previous.to = from;
      cut(from, name);
      open.push({ name, indent: line.search(/\S/) });
      lastDefinition = at;
    } else if (at - current.from >= MAX_LINES || (isMarkdown && HEADING.test(line))) cut(at);
  }
  cut(lines.length);
  return passages;
}
