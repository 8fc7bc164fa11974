export function element<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

function append(node: HTMLElement): void {
  element("log").append(node);
  element("prompt").scrollIntoView({ block: "nearest" });
}

function anchor(url: string): HTMLAnchorElement {
  const isPermalink = /\/blob\/\w{40}\/.+#L\d/.test(url);
  const textContent = isPermalink ? "[see the lines]" : url;
  return Object.assign(document.createElement("a"), { href: url, textContent, target: "_blank", rel: "noopener" });
}

/** Adds a line as text, never as markup. Only http(s) addresses become links. */
export function print(text: string, kind: "visitor" | "doorman" | "note"): void {
  const line = Object.assign(document.createElement("p"), { className: kind });
  line.append(...text.split(/(https?:\/\/\S*[^\s.,;:!?)])/).map((part, index) => (index % 2 ? anchor(part) : part)));
  append(line);
}

export function offer(text: string, onclick: () => void): void {
  append(Object.assign(document.createElement("button"), { type: "button", textContent: text, onclick }));
}

export function setStatus(text: string): void {
  element("status").textContent = text;
}
