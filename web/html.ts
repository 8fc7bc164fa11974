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
export function link(text: Content, url: string | undefined): Html {
  return url && /^(https?:\/\/|mailto:)/i.test(url) ? html`<a href="${url}">${text}</a>` : html`${text}`;
}

/** Fills each `@NAME@` in one pass, so that nothing in a slot is read as another. */
export function fill(template: string, slots: Record<string, Content>): Html {
  return new Html(template.replace(/@([A-Z_]+)@/g, (_, slot: string) => markup(slots[slot])));
}

/** Those of the items that are there, with a joint between them. */
export function joined(items: Content[], joint: Content): Content[] {
  return items.filter(Boolean).map((item, index) => [index > 0 && joint, item]);
}

/** Names and values in two columns, without the names that have no value. */
export function pairs(rows: [name: Content, value: Content][]): Html | false {
  const given = rows.filter(([, value]) => markup(value));
  const items = given.map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`);
  return items.length > 0 && html`<dl class="pairs">${items}</dl>`;
}
