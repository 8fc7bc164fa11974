/** Turns a line into text, links, and references that open the lines which they cite. */
import { make } from "./dom.ts";

/** Each reference's permalink, or "" if it has none, and the seal that opens it. */
export type Cites = Record<string, [permalink: string, seal: string]>;
export type FetchLines = (reference: string) => Promise<string | undefined>;

const PASSAGE = /^(profile|git):/;
const ADDRESS = /(https?:\/\/[^\s<>"]*[^\s<>".,;:!?)']|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,})/i;

function anchor(href: string, text: string): HTMLAnchorElement {
  return make("a", { href, target: "_blank", rel: "noopener nofollow" }, text);
}

function isWeb(address: string): boolean {
  return /^https?:\/\//i.test(address);
}

function listing(reference: string, code: string | undefined): HTMLElement {
  if (code === undefined) return make("p", {}, "These lines cannot be shown here just now.");
  if (PASSAGE.test(reference)) return make("blockquote", { dir: "auto" }, ...withLinks(code));
  const [first = 1, last = first] = (reference.split(":").at(-1) ?? "").split("-").map(Number);
  const lines = code.split("\n");
  const rows = lines.map((line, index) =>
    make("span", {}, make("i", { ariaHidden: "true" }, `${first + index}`), line),
  );
  if (first + lines.length <= last) rows.push(make("span", {}, make("i", {}, "…"), `and on to line ${last}`));
  return make("pre", { tabIndex: 0 }, make("code", {}, ...rows));
}

function referenceLink(reference: string, [permalink, seal]: Cites[string], fetchLines: FetchLines): Node {
  const outward = (text: string): HTMLElement | undefined => (isWeb(permalink) ? anchor(permalink, text) : undefined);
  const link = outward(reference) ?? make("button", { type: "button" }, reference);
  const title = { profile: "From the profile", git: "From git" }[PASSAGE.exec(reference)?.[1] ?? ""];
  let figure: HTMLElement | undefined;
  link.className = "reference";
  link.ariaExpanded = "false";
  link.onclick = async (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    figure?.remove();
    const caption = make(
      "figcaption",
      {},
      make("span", {}, title ?? reference.replace(/^.*\/|:.*/g, "")),
      outward("Open the file") ?? "",
    );
    const opened = figure ? undefined : make("figure", {}, caption);
    figure = opened;
    link.ariaExpanded = `${Boolean(opened)}`;
    if (!opened) return;
    if (link.closest("td")) link.closest("td")?.append(opened);
    else link.closest("p")?.after(opened);
    opened.append(listing(reference, await fetchLines(`${reference} ${seal}`)));
    opened.scrollIntoView({ block: "nearest" });
  };
  return link;
}

/** Text and references by turns. The doorman has said which they are, so nothing here need know what ends a path. */
function splitAtReferences(text: string, cites: Cites): string[] {
  const references = Object.keys(cites).map((reference) => reference.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return references.length > 0 ? text.split(new RegExp(`(?<![\\w/.-])(${references.join("|")})(?!-?\\w)`)) : [text];
}

function withLinks(text: string): (Node | string)[] {
  return text
    .split(ADDRESS)
    .map((part, index) => (index % 2 ? anchor(isWeb(part) ? part : `mailto:${part}`, part) : part));
}

/** Only http(s) and mail addresses become links. A permalink is folded into its reference. */
export function richText(text: string, cites: Cites = {}, fetchLines: FetchLines): (Node | string)[] {
  const permalinks = Object.values(cites).flatMap(([permalink]) => permalink || []);
  const words = text.split(" ").filter((word) => !permalinks.includes(word));
  const parts = splitAtReferences(words.join(" "), cites);
  const isBracketed = (index: number): boolean =>
    index % 2 === 1 && `${parts[index - 1]}`.endsWith("(") && `${parts[index + 1]}`.startsWith(")");
  return parts
    .flatMap((part, index) => {
      if (index % 2 === 0)
        return withLinks(part.slice(isBracketed(index - 1) ? 1 : 0, isBracketed(index + 1) ? -1 : undefined));
      const link = referenceLink(part, cites[part] ?? ["", ""], fetchLines);
      // So that no bracket is left alone at the end of a line.
      return isBracketed(index) ? make("span", { className: "bracketed" }, "(", link, ")") : link;
    })
    .filter(Boolean);
}
