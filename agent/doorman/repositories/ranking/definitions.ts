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
