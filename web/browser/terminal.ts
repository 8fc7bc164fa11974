import { button, element, hasKeyboard, make } from "./dom.ts";

const COMMANDS: Record<string, string> = {
  irc: "Chat with the doorman",
  about: "Who this is",
  projects: "The work, with facts from its code",
  contact: "How to get in touch",
  clear: "Clear the screen",
  help: "This list. ↑ recalls a command; Tab completes it",
};
const NAMES = Object.keys(COMMANDS);

function completions(typed: string): string[] {
  const start = typed.trim().toLowerCase();
  return start ? NAMES.filter((name) => name.startsWith(start)) : [];
}

/** The home page's prompt. Every command is also a button. */
export function startTerminal(openChat: (draft?: string) => void): void {
  const [input, output, sections] = [element<HTMLInputElement>("command"), element("output"), element("sections")];
  const history: string[] = [];
  let recalled = 0;

  const print = (section: Element): void => {
    output.append(section);
    section.scrollIntoView();
  };
  const reply = (typed: string, ...nodes: Node[]): void => print(make("section", {}, make("h2", {}, typed), ...nodes));
  const chip = (name: string): HTMLButtonElement => button(name, () => run(name), "chip");

  const run = (typed: string): void => {
    if (history.at(-1) !== typed) history.push(typed);
    recalled = history.length;
    const name = typed.toLowerCase();
    const section = [...sections.children].find((child) => (child as HTMLElement).dataset.command === name);
    if (section) {
      print(section.cloneNode(true) as Element);
    } else if (name === "irc") {
      openChat();
    } else if (name === "clear") {
      sections.hidden = true;
      output.replaceChildren();
    } else if (name === "help") {
      const rows = Object.entries(COMMANDS).flatMap(([name, use]) => [make("dt", {}, name), make("dd", {}, use)]);
      reply(typed, make("dl", { className: "pairs" }, ...rows));
    } else {
      const ask = button("Ask the doorman instead", () => openChat(typed), "chip");
      reply(typed, make("p", {}, "That is not a command."), make("div", { className: "choices" }, ask, chip("help")));
    }
  };

  const chips = NAMES.map(chip);
  const show = (text: string): void => {
    if (input.value !== text) input.value = text;
    for (const chip of chips) chip.classList.toggle("matches", completions(text).includes(chip.textContent));
  };
  element("commands").append(...chips);
  input.oninput = () => show(input.value);
  input.onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const [only, another] = completions(input.value);
    if (step) {
      recalled = Math.max(0, Math.min(history.length, recalled + step));
      show(history[recalled] ?? "");
    } else if (event.key === "Tab" && !event.shiftKey && only && !another && only !== input.value) {
      show(only);
    } else {
      // With nothing to complete, Tab moves on as it always does.
      return;
    }
    event.preventDefault();
  };
  element("prompt").onsubmit = (event) => {
    event.preventDefault();
    const typed = input.value.trim();
    show("");
    if (typed) run(typed);
  };
  if (hasKeyboard()) input.focus({ preventScroll: true });
}
