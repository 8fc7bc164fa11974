import { ROW_JOINT } from "../../agent/protocol/chat.ts";
import { button, element, make } from "./dom.ts";
import { type Cites, type FetchLines, richText } from "./references.ts";

export interface Entry {
  kind: "visitor" | "doorman" | "guest" | "note" | "suggestion" | "slot";
  text: string;
  /** Who said it, in the lobby. */
  nick?: string;
  cites?: Cites;
  /** On a row of a job's fit. */
  found?: string | undefined;
  isCode?: boolean;
  /** The listed times are void. */
  endsOffer?: boolean;
  /** On the rest of the line before: what stands between the two. */
  joint?: string | undefined;
}

export interface Actions {
  ask(question: string): void;
  choose(number: string, label: string): void;
  fetchLines: FetchLines;
}

const MAX_BLOCKS = 400;
/** A reader who has scrolled back further than this is left where they are. */
const FOLLOW_WITHIN_PX = 120;

const ABOVE_ANSWER_PX = 56;

/** As a table for a document or a spreadsheet, and as tab-separated text for anything else. */
async function copy(table: HTMLTableElement): Promise<void> {
  const rows = [...table.rows].map(({ cells }) =>
    [...cells].map((cell) =>
      [...cell.childNodes].map((node) => (node.nodeName === "FIGURE" ? "" : node.textContent)).join(""),
    ),
  );
  const plain = make("table", {}, ...rows.map((row) => make("tr", {}, ...row.map((cell) => make("td", {}, cell)))));
  const forms = { "text/plain": rows.map((row) => row.join("\t")).join("\n"), "text/html": plain.outerHTML };
  const blobs = Object.entries(forms).map(([type, text]) => [type, new Blob([text], { type })]);
  await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
}

function addFitTable(block: HTMLElement): HTMLTableElement {
  const headings = ["Requirement", "Evidence", "Note"].map((heading) => make("th", { scope: "col" }, heading));
  const table = make("table", { className: "fit" }, make("thead", {}, make("tr", {}, ...headings)));
  const copier = button(
    "Copy the table",
    () => {
      // A page that embeds this one may keep the clipboard from it.
      void copy(table).then(
        () => copier.replaceChildren("Copied"),
        () => getSelection()?.selectAllChildren(table),
      );
    },
    "chip",
  );
  block.append(table, copier);
  return table;
}

/** One conversation on the screen. A speaker's consecutive lines make one block. */
export class Room {
  readonly log: HTMLElement;
  readonly tab: HTMLElement;
  /** Each room has its own, so that words meant for a private chat are never left ready to send in public. */
  draft = "";
  #actions: Actions;
  #atEnd = true;

  constructor(id: string, actions: Actions) {
    this.log = element(id);
    this.tab = element(`${id}-tab`);
    this.#actions = actions;
    const { log } = this;
    // So that a keyboard can scroll it.
    log.tabIndex = 0;
    log.onscroll = () => {
      this.#atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < FOLLOW_WITHIN_PX;
    };
    // A phone's keyboard and a growing question both shorten it.
    new ResizeObserver(() => this.#follow()).observe(log);
  }

  set shown(shown: boolean) {
    this.log.hidden = !shown;
    this.tab.ariaPressed = `${shown}`;
    if (shown) this.tab.classList.remove("unread");
  }

  add(entry: Entry): void {
    const { kind, text } = entry;
    if (entry.endsOffer) this.#endOffer();
    if (kind === "suggestion") {
      this.#block(entry).append(button(text, () => this.#actions.ask(text), "chip"));
    } else if (kind === "slot") {
      const [number = "", label = ""] = text.split(/\. (.*)/);
      this.#block(entry).append(button(text, () => this.#actions.choose(number, label), "chip"));
    } else {
      this.#write(entry);
    }
    if (this.log.hidden && kind !== "note") this.tab.classList.add("unread");
    if (this.log.children.length > MAX_BLOCKS) this.log.firstElementChild?.remove();
    this.#atEnd ||= kind === "visitor";
    this.#follow();
  }

  append(element: HTMLElement): void {
    this.log.append(element);
    this.#follow();
  }

  #write(entry: Entry): void {
    const { text, cites, joint, found } = entry;
    const block = this.#block(entry);
    const rich = (words: string): (Node | string)[] => richText(words, cites, this.#actions.fetchLines);
    const last = [...block.querySelectorAll(":scope > p, :scope > pre, tr > :last-child")].at(-1);
    if (joint !== undefined && last) {
      last.append(joint, ...rich(text));
    } else if (found) {
      const [requirement = "", finding = "", ...note] = text.split(ROW_JOINT);
      const cells = [
        make("td", { className: found }, finding),
        make("td", { dir: "auto" }, ...rich(note.join(ROW_JOINT))),
      ];
      const rows = last?.closest("tbody") ?? addFitTable(block).createTBody();
      rows.append(make("tr", {}, make("th", { scope: "row", dir: "auto" }, requirement), ...cells));
    } else if (entry.isCode) {
      if (last?.tagName === "PRE") last.append(`\n${text}`);
      else block.append(make("pre", { tabIndex: 0 }, text));
    } else if (rich(text).length > 0) {
      block.append(make("p", { dir: "auto" }, ...rich(text)));
    }
  }

  #follow(): void {
    // Not scrollIntoView, which would also scroll a page that embeds this one.
    const { log } = this;
    const answer = log.querySelector<HTMLElement>(".visitor:not(:has(~ .visitor)) + div");
    const start = (answer?.offsetTop ?? Infinity) - log.offsetTop - ABOVE_ANSWER_PX;
    // A long answer is shown from its start, until the reader has gone past that.
    if (this.#atEnd) log.scrollTop = log.scrollTop > start + 1 ? log.scrollHeight : Math.min(start, log.scrollHeight);
  }

  #endOffer(): void {
    for (const choice of this.log.querySelectorAll<HTMLButtonElement>(".slot button")) choice.disabled = true;
  }

  #block({ kind, nick }: Entry): HTMLElement {
    const last = this.log.lastElementChild as HTMLElement | null;
    const speaker = `${kind} ${nick}`;
    if (last?.dataset.speaker === speaker) return last;
    const block = make("div", { className: kind });
    block.dataset.speaker = speaker;
    if (kind === "slot") this.#endOffer();
    const headings: Partial<Record<Entry["kind"], string>> = { visitor: "You", doorman: "doorman" };
    const heading = nick ?? headings[kind];
    if (heading) block.append(make("span", { className: "heading" }, heading));
    return this.log.appendChild(block);
  }
}
