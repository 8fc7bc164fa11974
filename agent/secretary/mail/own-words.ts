/** Separates what the writer of a reply typed from what their mail program quoted, which holds a visitor's words. */

const QUOTED = /^>/;
const FORWARD_LINE = /^(-+ ?forwarded message|begin forwarded message)/i;
/** Nothing marks the lines below one of these, so none of them can be trusted. */
const UNMARKED_QUOTE = /^(-{2,} ?\p{L}.*-{2,}$|[_-]{8,}|\*?(from|von|de|van|da|från|fra) ?:)/iu;
const ATTRIBUTION_START = /^(on|am|le|el|il|op|em|den)\b.*\d/i;
const ENTITIES = new Map(Object.entries({ nbsp: " ", lt: "<", gt: ">", amp: "&", quot: '"', apos: "'", rsquo: "'" }));
const MAX_LINE_CHARACTERS = 500;

const ADDRESS = String.raw`[^\s<>@]{1,64}@[^\s<>]{1,255}`;
const WRAPPED_ADDRESS = new RegExp(`<\\n?(${ADDRESS})\\n?>`, "g");
const WRAPPED_NAME = new RegExp(`(doorman"?)\\n(?=<${ADDRESS}>)`, "gi");
const WRAPPED_VERB = new RegExp(`(<${ADDRESS}>)\\n(?=[^\\n>]{0,60}[:：]$)`, "gm");

/** Those that are not empty, with "On Monday, Doorman <address> wrote:" joined where it was wrapped at the address. */
export function linesOf(text: string): string[] {
  return text
    .split(/\r\n?|\n/)
    .map((line) =>
      line
        .replace(/\p{Cf}/gu, "")
        .trim()
        .slice(0, MAX_LINE_CHARACTERS),
    )
    .join("\n")
    .replace(WRAPPED_ADDRESS, "<$1>")
    .replace(WRAPPED_NAME, "$1 ")
    .replace(WRAPPED_VERB, "$1 ")
    .split("\n")
    .filter((line) => line !== "");
}

/** In any language, the line that introduces our mail names us, and ends in a colon. */
function isAttribution(line: string): boolean {
  return /[:：]$/.test(line) && /@|doorman/i.test(line);
}

/** The lines before the first sign of a quotation. */
export function aboveQuotation(lines: string[]): string[] {
  const end = lines.findIndex((line) => QUOTED.test(line) || UNMARKED_QUOTE.test(line) || isAttribution(line));
  return end < 0 ? lines : lines.slice(0, end);
}

export function isForwarded(text: string): boolean {
  const first = linesOf(text).find((line) => [QUOTED, UNMARKED_QUOTE, FORWARD_LINE].some((mark) => mark.test(line)));
  return FORWARD_LINE.test(first ?? "");
}

/** Drops "On Monday, Doorman wrote:", which may be wrapped over two lines. */
function withoutAttribution(lines: string[]): string[] {
  const last = lines.at(-1) ?? "";
  if (!/[:：]$/.test(last)) return lines;
  if (ATTRIBUTION_START.test(last)) return lines.slice(0, -1);
  if (ATTRIBUTION_START.test(lines.at(-2) ?? "")) return lines.slice(0, -2);
  return isAttribution(last) ? lines.slice(0, -1) : lines;
}

/**
 * The lines above the quotation, then those below it. None if there are lines within it: those could be the
 * owner's conditions, or a visitor's words badly wrapped.
 */
export function ownWords(text: string): string[] {
  const all = linesOf(text);
  const end = all.findIndex((line) => UNMARKED_QUOTE.test(line));
  const lines = end < 0 ? all : all.slice(0, end);
  const first = lines.findIndex((line) => QUOTED.test(line));
  if (first < 0) {
    // Below an unmarked copy of our mail, whose last line is the token's, the owner may have gone on writing.
    const introduction = lines.findIndex(isAttribution);
    const isCopy = introduction >= 0 && lines.at(-1)?.startsWith("[doorman");
    return isCopy ? withoutAttribution(lines.slice(0, introduction + 1)) : lines;
  }
  const above = withoutAttribution(lines.slice(0, first));
  const last = all.findLastIndex((line) => QUOTED.test(line));
  if (!lines.slice(first, last).every((line) => QUOTED.test(line))) return [];
  // Our email's last line stands unquoted, so the ">" was the visitor's.
  if (all.slice(last + 1).some((line) => line.includes("[doorman"))) return [];
  return [...above, ...lines.slice(last + 1)];
}

/** Just enough for ownWords: everything from the first blockquote to the end of the last becomes one quoted line. */
export function textOfHtml(html: string): string {
  let text = "";
  let hiddenBy: string | undefined;
  let quoteStart: number | undefined;
  let depth = 0;
  const visible = html.replace(/<!--.*?(?:-->|$)|<!\[[^<>]*>/gs, "");
  for (const [piece, slash, tag = ""] of visible.matchAll(/<(\/?)([\w:!?-]+)(?:\s[^<>]*|\/)?>|[^<]+/g)) {
    const name = tag.toLowerCase();
    if (hiddenBy) hiddenBy = name === hiddenBy || name === "body" ? undefined : hiddenBy;
    else if (["head", "title", "style", "script"].includes(name)) hiddenBy = slash ? undefined : name;
    else if (name === "blockquote") {
      depth += slash ? -1 : 1;
      quoteStart ??= text.length;
      text = `${text.slice(0, quoteStart)}\n>\n`;
    } else if (depth > 0) continue;
    else if (name === "hr") text += "\n________\n";
    else if (/^(br|p|div|tr|li|pre|h\d)$/.test(name)) text += "\n";
    else if (!name) text += piece.replace(/\s+/g, " ");
  }
  return text.replace(/&(?:#(\d{1,6}|x[\da-f]{1,5})|(\w+));/gi, (entity, number, name) =>
    number ? String.fromCodePoint(Number(`0${number}`)) : (ENTITIES.get(name) ?? entity),
  );
}
