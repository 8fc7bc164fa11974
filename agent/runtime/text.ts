/** Text made fit for one line of a chat. */
import { LABEL_CHARACTERS, LINE_BYTES } from "../protocol/chat.ts";

/** Without what could end a line, start a CTCP request, colour the text or reverse its direction. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu, " ").trim();
}

/** The same for each line of a text. */
export function cleaned(text: string): string {
  return text.split("\n").map(printable).join("\n").trim();
}

/** The spaces that a line of code starts with. */
export function indentOf(line: string): string {
  return /^ {0,40}/.exec(line)?.[0] ?? "";
}

/** Cuts printable text into IRC lines between words. Only a word longer than a whole line is cut inside. */
export function wrap(text: string, limit: number = LINE_BYTES): string[] {
  const lines: string[] = [];
  let line = "";
  const add = (piece: string, joint: string): void => {
    if (line && Buffer.byteLength(line + joint + piece) > limit) {
      lines.push(line);
      line = "";
    }
    line += line ? joint + piece : piece;
  };
  for (const word of printable(text).split(/ +/)) {
    if (Buffer.byteLength(word) <= limit) add(word, " ");
    else for (const [index, character] of [...word].entries()) add(character, index === 0 ? " " : "");
  }
  return line ? [...lines, line] : lines;
}

/** At most so many UTF-16 units, with a mark where it was cut, and never half a character. */
export function clip(text: string, limit: number): string {
  return (text.length > limit ? `${text.slice(0, limit - 1).replace(/\p{Cs}$/u, "")}…` : text).toWellFormed();
}

/** Anyone can write a link, so its label is a visitor's text. */
export function asLabel(text: string): string {
  return clip(printable(text), LABEL_CHARACTERS);
}

/** Whether a text has a name as whole words, however they are joined or capitalised. */
export function mentions(text: string, name: string): boolean {
  const words = (written: string): string =>
    ` ${written
      .toLowerCase()
      .split(/[^\p{L}\p{N}]+/u)
      .join(" ")
      .trim()} `;
  return words(text).includes(words(name));
}

const RULE = /^[\s|:=*_-]*$/;
const HEADING_OR_QUOTE = /^\s*(?:#{1,6}\s+|(?:>\s?)+)/;
const ITEM = /^\s*(?:[-*+•]|\d{1,2}[.)])\s+/;
const LINK = /!?\[([^[\]]*)\]\(<?([^()\s<>]*)>?(?:\s+"[^"]*")?\)/g;

/** `__init__`, a glob and `a * b` are not emphasis. Bold may open in one sentence and close in the next. */
function withoutEmphasis(text: string): string {
  return text
    .replace(/(?<![*/])\*{2,3}(?![*/])|~~/g, "")
    .replace(/(?<![\w*/.])([*_])(?=[\p{L}\p{N}])([^*_]*[^\s*_])\1(?![\w*/]|\.\w)/gu, "$2")
    .replace(/(?<![\w/.])__([^_]* [^_]*)__(?!\w)/g, "$1");
}

function withoutLinks(text: string): string {
  const written = (_: string, words: string, target: string): string =>
    /^[a-z]+:\/\//i.test(target) && words !== target ? `${words} (${target})` : words;
  return text.replace(LINK, written).replace(/<(https?:\/\/[^\s>]+)>/g, "$1");
}

/** One sentence of Markdown, with no control character in it, as it reads in a chat. */
export function plain(markdown: string): string {
  if (RULE.test(markdown)) return "";
  const cells = /^\s*\|(.*)\|\s*$/.exec(markdown)?.[1]?.split("|");
  const line = cells?.map((cell) => cell.trim()).join(", ") ?? markdown;
  // Code is set aside, so that what looks like Markdown in it stays.
  const code: string[] = [];
  const prose = line.replace(/(`+)(.+?)\1/g, (_, __, span: string) => `\0${code.push(span) - 1}\0`);
  return withoutEmphasis(withoutLinks(prose.replace(HEADING_OR_QUOTE, "").replace(ITEM, "• ")))
    .replace(/\0(\d+)\0/g, (_, index) => code[index] ?? "")
    .trim();
}
