/** Markup that is safe to put in a page. Any other value is escaped on its way in. */
export class Html {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type Content = Html | string | number | false | null | undefined | Content[];

export function markup(content: Content): string {
  if (content instanceof Html) return content.source;
  if (Array.isArray(content)) return content.map(markup).join("");
  return content || content === 0 ? `${content}`.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`) : "";
}

export function html(parts: TemplateStringsArray, ...contents: Content[]): Html {
  return new Html(parts.map((part, index) => part + markup(contents[index])).join(""));
}

/** Plain text, unless the address is http(s) or mailto. */
export function link(text: string, url: string | undefined): Html {
  return url && /^(https?:\/\/|mailto:)/i.test(url) ? html`<a href="${url}">${text}</a>` : html`${text}`;
}
