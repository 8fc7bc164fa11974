export function element<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** The only way that anything gets on the page: a string becomes text, never markup. */
export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return make("button", { type: "button", className, onclick }, label);
}

/** On a phone, focus in a text field brings up a keyboard that covers half the page. */
export function hasKeyboard(): boolean {
  return !matchMedia("(pointer: coarse)").matches;
}
