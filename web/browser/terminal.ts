import { button, element, make } from "./dom.ts";

/** Beside the prompt until something is typed. A phone has room for the last two. */
const OFFERED = ["experience", "projects", "contact", "commits", "tests", "ci", "irc", "help"];

/** A page's prompt. Each of its headings is a command, and every command is also a button. */
export function startTerminal(openChat: ((draft?: string) => void) | undefined): void {
  const [home, input, output] = [element("home"), element<HTMLInputElement>("command"), element("output")];
  const sections = [...home.querySelectorAll("section")];
  const history: string[] = [];
  let recalled = 0;

  const show = (...nodes: Element[]): void => {
    output.append(...nodes);
    nodes[0]?.scrollIntoView();
  };
  const copy = (node: Element): Element => {
    const clone = node.cloneNode(true) as Element;
    clone.removeAttribute("id");
    return clone;
  };
  const reply = (typed: string, ...nodes: Node[]): Element => make("section", {}, make("h2", {}, typed), ...nodes);
  const chip = (name: string): HTMLButtonElement => button(name, () => run(name), "chip");
  const choices = (...buttons: Node[]): Element => make("div", { className: "choices" }, ...buttons);
  const whoami = (typed: string): Element =>
    reply(
      typed,
      make("h3", {}, home.querySelector("h1")?.textContent ?? ""),
      ...[...home.querySelectorAll(":scope > header > :is(.headline, .details)")].map(copy),
    );
  /** A project's page leads home for what is not about the project. */
  const way = home.querySelector<HTMLAnchorElement>(".whoami a");

  const commands = new Map<string, (typed: string) => void>([
    ["whoami", () => (way ? way.click() : show(whoami("whoami")))],
    ["cv", () => (way ? way.click() : show(whoami("cv"), ...sections.map(copy)))],
    ...sections.map((section) => [`${section.firstChild?.textContent}`, () => show(copy(section))] as const),
    ...(openChat ? [["irc", () => openChat()] as const] : []),
    ["print", () => print()],
    [
      "clear",
      () => {
        home.classList.add("cleared");
        output.replaceChildren();
      },
    ],
    [
      "help",
      () => {
        const hint = `${openChat ? "irc opens the chat. " : ""}↑ recalls a command, and Tab completes one.`;
        show(reply("help", choices(...names.slice(0, -1).map(chip)), make("p", { className: "more" }, hint)));
      },
    ],
  ]);
  const names = [...commands.keys()];
  const nameOf = (typed: string): string =>
    typed
      .trim()
      .toLowerCase()
      .replace(/[\s_-]+/g, " ");
  const completions = (typed: string): string[] =>
    names.filter((name) => typed.trim() && name.startsWith(nameOf(typed)));

  const run = (typed: string): void => {
    if (history.at(-1) !== typed) history.push(typed);
    recalled = history.length;
    (commands.get(nameOf(typed)) ?? refuse)(typed);
  };
  const refuse = (typed: string): void => {
    const ask = openChat ? [button("Ask the doorman instead", () => openChat(typed), "chip")] : [];
    show(reply(typed, make("p", {}, "That is not a command."), choices(...ask, chip("help"))));
  };

  const type = (text: string): void => {
    if (input.value !== text) input.value = text;
    const offered = text ? completions(text).slice(0, 2) : OFFERED.filter((name) => commands.has(name));
    const choose = (name: string): void => {
      if (text) type("");
      run(name);
    };
    element("commands").replaceChildren(...offered.map((name) => button(name, () => choose(name))));
  };
  type("");
  for (const node of home.querySelectorAll<HTMLElement>("[data-run]")) node.onclick = () => run(`${node.dataset.run}`);
  input.oninput = () => type(input.value);
  input.onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const [only, another] = completions(input.value);
    if (step && history.length > 0) {
      recalled = Math.max(0, Math.min(history.length, recalled + step));
      type(history[recalled] ?? "");
    } else if (event.key === "Tab" && !event.shiftKey && only && !another && only !== input.value) {
      type(only);
    } else {
      // With nothing to complete, Tab moves on as it always does.
      return;
    }
    event.preventDefault();
  };
  element("prompt").onsubmit = (event) => {
    event.preventDefault();
    const typed = input.value.trim();
    type("");
    if (typed) run(typed);
  };
  // The page is long, so the space bar and the arrows must go on scrolling it. A letter goes to the prompt.
  addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
    if (target === document.body && /^\p{L}$/u.test(key) && !ctrlKey && !metaKey && !altKey)
      input.focus({ preventScroll: true });
  });
}
