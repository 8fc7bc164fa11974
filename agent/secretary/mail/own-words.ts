/** Separates what the writer of a reply typed from what their mail program quoted, which holds a visitor's words. */

const QUOTED = /^>/;
const FORWARD_LINE = /^(-+ ?forwarded message|begin forwarded message)/i;
/** Nothing marks the lines below one of these, so none of them can be trusted. */
const UNMARKED_QUOTE = /^(-{2,} ?\p{L}.*-{2,}$|[_-]{8,}|\*?(from|von|de|van|da|från|fra) ?:)/iu;
const ATTRIBUTION_START = /^(on|am|le|el|il|op|em|den)\b.*\d/i;
const MAX_LINE_CHARACTERS = 500;

function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/).map((line) => line.trim().slice(0, MAX_LINE_CHARACTERS));
}

export function isForwarded(text: string): boolean {
  const first = linesOf(text).find((line) => [QUOTED, UNMARKED_QUOTE, FORWARD_LINE].some((mark) => mark.test(line)));
  return FORWARD_LINE.test(first ?? "");
}

/** Drops "On Monday, Doorman wrote:", which may be wrapped over two lines. */
function withoutAttribution(lines: string[]): string[] {
  const last = lines.at(-1) ?? "";
  if (!last.endsWith(":")) return lines;
  if (ATTRIBUTION_START.test(last)) return lines.slice(0, -1);
  if (ATTRIBUTION_START.test(lines.at(-2) ?? "")) return lines.slice(0, -2);
  return /@|\bdoorman\b/i.test(last) ? lines.slice(0, -1) : lines;
}

/**
 * The lines above the quotation, then those below it. None if there are lines within it: those could be the
 * owner's conditions, or a visitor's words badly wrapped.
 */
export function ownWords(text: string): string[] {
  const all = linesOf(text).filter((line) => line !== "");
  const end = all.findIndex((line) => UNMARKED_QUOTE.test(line));
  const lines = end < 0 ? all : all.slice(0, end);
  const first = lines.findIndex((line) => QUOTED.test(line));
  if (first < 0) return lines;
  const above = withoutAttribution(lines.slice(0, first));
  const last = all.findLastIndex((line) => QUOTED.test(line));
  if (!lines.slice(first, last).every((line) => QUOTED.test(line))) return [];
  // Our letter's last line stands unquoted, so the ">" was the visitor's.
  if (all.slice(last + 1).some((line) => line.includes("[doorman"))) return [];
  return [...above, ...lines.slice(last + 1)];
}

/** Just enough for ownWords: everything from the first blockquote to the end of the last becomes one quoted line. */
export function textOfHtml(html: string): string {
  let text = "";
  let hidden = false;
  let quoteStart: number | undefined;
  let depth = 0;
  for (const [piece, slash, tag = ""] of html.matchAll(/<(\/?)([\w:!?-]+)(?:\s[^<>]*|\/)?>|[^<]+/g)) {
    const name = tag.toLowerCase();
    if (["head", "style", "script"].includes(name)) hidden = !slash;
    else if (name === "blockquote") {
      depth += slash ? -1 : 1;
      quoteStart ??= text.length;
      text = `${text.slice(0, quoteStart)}\n>\n`;
    } else if (hidden || depth > 0) continue;
    else if (name === "hr") text += "\n________\n";
    else if (["br", "p", "div", "tr", "li"].includes(name)) text += "\n";
    else if (!name) text += piece.replace(/\s+/g, " ");
  }
  return text
    .replace(/&(nbsp|#160);/g, " ")
    .replace(/&gt;/g, ">")
    .replace(/&(#39|#8217|apos|rsquo);/g, "'");
}
