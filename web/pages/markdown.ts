/** Markdown's tokens as markup. Every tag is written here, so HTML in a note stays text. */
import type { MarkedToken, Token, Tokens } from "marked";
import { periodIn } from "../../agent/profile/periods.ts";
import { type Content, Html, html, link, markup } from "../html.ts";
import { dated, span } from "./entries.ts";

/** An entity, such as &mdash;, is Markdown's own way to write a character. */
function words(text: string): Html {
  return new Html(markup(text).replace(/&#38;(#?\w+;)/g, "&$1"));
}

function table({ header, rows }: Tokens.Table): Html {
  const cell = ({ tokens, text }: Tokens.TableCell, at: number, row: Tokens.TableCell[]): Html =>
    row === header && text ? html`<th>${render(tokens)}</th>` : html`<td>${render(row[at]?.tokens ?? [])}</td>`;
  return html`<table>${[header, ...rows].map((row) => html`<tr>${row.map(cell)}</tr>`)}</table>`;
}

function renderToken(token: MarkedToken): Content {
  switch (token.type) {
    case "paragraph":
      return html`<p>${render(token.tokens)}</p>`;
    case "heading":
      return html`<p><strong>${render(token.tokens)}</strong></p>`;
    case "text":
      return token.tokens ? render(token.tokens) : words(token.raw);
    case "strong":
      return html`<strong>${render(token.tokens)}</strong>`;
    case "em":
      return html`<em>${render(token.tokens)}</em>`;
    case "del":
      return html`<del>${render(token.tokens)}</del>`;
    case "link":
      return link(render(token.tokens), token.href.replaceAll("&amp;", "&"));
    case "image":
      // Showing it would call a third party.
      return link(token.text || "Picture", token.href);
    case "codespan":
      return html`<code>${token.text}</code>`;
    case "code":
      return html`<pre>${token.text}</pre>`;
    case "blockquote":
      return html`<blockquote>${render(token.tokens)}</blockquote>`;
    case "list": {
      const items = token.items.map(({ tokens }) => html`<li>${render(tokens)}</li>`);
      return token.ordered ? html`<ol start="${token.start}">${items}</ol>` : html`<ul>${items}</ul>`;
    }
    case "table":
      return table(token);
    case "br":
      return html`<br>`;
    case "hr":
      return html`<hr>`;
    case "space":
    case "def":
      return "";
    case "html":
      if (/^<br ?\/?>\s*$/i.test(token.raw)) return html`<br>`;
      return token.block ? html`<p>${token.raw}</p>` : token.raw;
    case "escape":
      return token.text;
    default:
      return token.raw;
  }
}

function render(tokens: Token[]): Content {
  return (tokens as MarkedToken[]).map((token) =>
    // A badge is a picture in a link, and a link cannot hold another.
    renderToken(token.type === "link" ? { ...token, tokens: token.tokens.map(withoutImage) } : token),
  );
}

function withoutImage(token: Token): Token {
  return token.type === "image" ? { type: "text", raw: token.text || "Picture", text: "" } : token;
}

/** Cuts before each heading that `opens` accepts. The first group, which may be empty, has no such heading. */
export function groups(
  tokens: Token[],
  opens: (heading: Tokens.Heading) => boolean,
): { heading?: Tokens.Heading; tokens: Token[] }[] {
  const found: ReturnType<typeof groups> = [{ tokens: [] }];
  for (const token of tokens as MarkedToken[]) {
    if (token.type === "heading" && opens(token)) found.push({ heading: token, tokens: [] });
    else if (token.type !== "space") found.at(-1)?.tokens.push(token);
  }
  return found;
}

/** "Lead, Acme (March 2022 to present)" without its dates, if the brackets hold nothing else. */
export function datedHeading({ text, tokens }: Tokens.Heading) {
  const [brackets, inside = ""] = /\s*\(([^()]*(?:\d{4}|present|now|today))\)$/i.exec(text) ?? [];
  const [period, last] = [periodIn(inside), tokens.at(-1)];
  const onlyDates =
    period && /^(since )?([a-z]+\.? )?[\d./-]+ ?(to|until|[-–—]+)? ?([a-z]+\.? )?[\w./-]*$/i.test(inside);
  if (!brackets || !onlyDates || last?.type !== "text" || !last.raw.endsWith(brackets)) return undefined;
  const raw = last.raw.slice(0, -brackets.length);
  return { period, tokens: [...tokens.slice(0, -1), { type: "text", raw, text: raw }] };
}

/** What stands under one of a page's headings. Whatever levels the note uses, none is skipped. */
export function renderMarkdown(tokens: Token[]): Html {
  let top = Infinity;
  const opens = ({ depth }: Tokens.Heading): boolean => {
    top = Math.min(top, depth);
    return depth === top;
  };
  const blocks = groups(tokens, opens).map(({ heading, tokens }) => {
    const body = tokens.map((token) =>
      token.type === "heading" ? html`<h4>${render(token.tokens ?? [])}</h4>` : render([token]),
    );
    if (!heading?.text) return body;
    const entry = datedHeading(heading);
    return entry
      ? dated(span(entry.period.start, entry.period.end), render(entry.tokens), "", body)
      : [html`<h3>${render(heading.tokens)}</h3>`, body];
  });
  return html`<div class="prose">${blocks}</div>`;
}

/** The words alone, with a line break after each block, item and cell. */
export function textOf(tokens: Token[]): string {
  const text = (token: MarkedToken): string => {
    if (token.type === "list") return token.items.map((item) => `${textOf(item.tokens)}\n`).join("");
    if (token.type === "table") return token.rows.flatMap((row) => row.map((cell) => textOf(cell.tokens))).join("\n");
    const inner = "tokens" in token && token.tokens ? textOf(token.tokens) : "text" in token ? token.text : "\n";
    return /^(paragraph|heading)$/.test(token.type) ? `${inner}\n` : inner;
  };
  return (tokens as MarkedToken[]).map(text).join("");
}
