/** What a project says that it does. */
import { linesOf, type Place } from "../git.ts";
import { quotable, type Texts } from "./text.ts";

export interface Summary extends Place {
  text: string;
}

const MAX_CHARACTERS = 240;
/** An introduction stands at the top. */
const MAX_READ = 20_000;

export function isReadme(path: string): boolean {
  return /^(\.github\/|docs\/)?readme(\.(md|markdown|mdx|rst|txt|adoc|rdoc|org))?$/i.test(path);
}

const INERT =
  /<!--[\s\S]*?(?:-->|$)|(```|~~~)[\s\S]*?(?:\1|$)|^---\r?\n[\s\S]*?\n---|<(pre|table|details)\b[\s\S]*?(?:<\/\2>|$)/g;
const HEADING = /^\s*(?:#{1,6} |={1,6} |<h[1-6]\b)/i;
const UNDERLINE = /^([=~^*#_-])\1{2,}\s*$/;
/** What follows one of these says how to use it, not what it is. */
const PAST_INTRODUCTION =
  /^\W*(install|usage|getting started|quick ?start|setup|requirements|prerequisites|build|develop|running|contribut|licen[cs]e|available scripts)/i;
/** Lists, tables, code, directives, link targets and call-outs. */
const NOT_PROSE = /^(\s*([-*+] |\d+\. |\||\.\. |:[\w-]+:|#\+|image:|\[[^\]]+\]: |> ?\[!)|( {4}|\t)\s*[$\w-]+ -)/;
/** What a generator wrote, and notices. */
const NOT_ABOUT_IT =
  /bootstrapped with|^a new flutter|starting point for a flutter|was generated (with|using)|^this template (provides|should)|README would normally|^TODO\b|\b(sponsor(s|ed|ing)|special thanks|supported by the community|donat(e|ions?)|show your (love|support))\b|^\W*(note|warning|important|tip|sponsor|copyright|please|if you|see)\b/i;
/** An epigraph is in quotation marks, or goes on from the title, or has its author after a dash. */
const EPIGRAPH = /^(\.{3}|…|["“„«'‘].*["”“»'’]\W*$|(so|because|and|or|but)\b)/is;
const ATTRIBUTION = /(^|["”.!?] )[\s>*_]*(—|–|―|--|~) ?[*_[]*\p{Lu}.{0,60}$/mu;

const LINK = /\[([^[\]]*)\](?:\([^()]*\)|\[[^[\]]*\])|<a\b[^<>]*>([^<]*)<\/a>|`([^`<]*?) ?<[^`>]*>`_+/g;

function plain(markup: string, link: string): string {
  return markup
    .replace(/!\[[^[\]]*\](?:\([^()]*\)|\[[^[\]]*\])?|<img\b[^<>]*>|\|[\w-]+\|/g, "")
    .replace(LINK, link)
    .replace(/\[([\w .-]+)\]/g, "$1")
    .replace(/<br ?\/?>/gi, " ")
    .replace(/<[^<>]*>|^\s*(?:>|#+|=+)|\*+|(?<!\w)_+|(?<!_)_+(?!\w)|`|(?<!\w):[a-z_]+:/gm, "")
    .replace(/&amp;/g, "&")
    .replace(/&#?\w+;/g, " ")
    .trim();
}

/** Badges and menus are all links. A script without spaces has a word in every letter or two. */
function isProse(markup: string): boolean {
  const words = plain(markup, "").match(/[\u3040-\u9fff]{2}|(?<!\S)\p{L}[\p{L}\p{M}'’-]*(?![^\s.,;:!?])/gu) ?? [];
  return words.length >= 3 && !NOT_PROSE.test(markup);
}

/** Whole sentences, where they fit. */
function shortened(text: string): string {
  const clipped = quotable(text, MAX_CHARACTERS);
  return (clipped.endsWith("…") && /^.{60,}[.!?。](?= )/.exec(clipped)?.[0]) || clipped;
}

/** The paragraphs of prose that come before any instructions. */
function* introduction(path: string, text: string): Generator<Summary & { isHtml: boolean }> {
  const lines = linesOf(text.slice(0, MAX_READ).replace(INERT, (inert) => inert.replace(/[^\n]+/g, "")));
  const isHeading = (at: number): boolean => HEADING.test(lines[at] ?? "") || UNDERLINE.test(lines[at + 1] ?? "");
  const isText = (at: number): boolean => /\p{L}/u.test(plain(lines[at] ?? "", "$1$2$3")) && !isHeading(at);
  let headings = 0;
  for (let at = 0; at < lines.length; at++) {
    if (lines[at] && isHeading(at) && headings++ > 0 && PAST_INTRODUCTION.test(plain(lines[at] ?? "", "$1$2$3"))) break;
    if (!isText(at)) continue;
    const from = at;
    while (isText(at + 1) && !/^\s*[-*+] /.test(lines[at + 1] ?? "")) at++;
    const markup = lines.slice(from, at + 1).join("\n");
    const said = plain(markup, "$1$2$3");
    const isEpigraph = EPIGRAPH.test(said) || ATTRIBUTION.test(lines.slice(at, at + 3).join("\n"));
    if (
      isProse(markup) &&
      !isEpigraph &&
      !NOT_ABOUT_IT.test(said) &&
      !/^\s*(>\s*\[!|\.\. )/.test(lines[from - 1] ?? "")
    ) {
      const isHtml = /^\s*</.test(markup) || /^\s*</.test(lines[from - 1] ?? "");
      yield { text: shortened(said), path, startLine: from + 1, endLine: at + 1, isHtml };
    }
  }
}

/** The first paragraph. One in HTML may be a slogan or an advertisement, so a plain "X is a…" after it goes first. */
export function findSummary(texts: Texts): Summary | null {
  const [path = "", text = ""] = [...texts].find(([path]) => isReadme(path)) ?? [];
  const paragraphs = [...introduction(path, text)];
  const firstPlain = paragraphs.find(({ isHtml }) => !isHtml);
  const defines = firstPlain && /^(\S+ ){1,3}is (an?|the) /.test(firstPlain.text);
  const chosen = defines ? firstPlain : paragraphs[0];
  return chosen ? { text: chosen.text, path, startLine: chosen.startLine, endLine: chosen.endLine } : null;
}
