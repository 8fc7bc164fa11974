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
