import { button, element, make } from "./dom.ts";
import { type Cites, type FetchLines, richText } from "./references.ts";

export interface Entry {
  kind: "visitor" | "doorman" | "guest" | "note" | "suggestion" | "slot";
  text: string;
  /** Who said it, in the lobby. */
  nick?: string;
  cites?: Cites;
  /** The doorman shows cited lines only to the visitor who asked. */
  forAnother?: boolean;
  /** A slot's "START/END". */
  slot?: string;
  /** On a visitor's line: it chose a slot. On a note: the offered slots are void. */
  endsOffer?: boolean;
  /** The rest of the line before. */
  continues?: boolean;
}

export interface Actions {
  ask(question: string): void;
  choose(number: string, label: string): void;
  fetchLines: FetchLines;
}

const MAX_BLOCKS = 400;
/** A reader who has scrolled back further than this is left where they are. */
const FOLLOW_WITHIN_PX = 120;

export const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

function slotLabel(slot: string): [day: string, time: string] {
  const [start = new Date(), end = start] = slot.split("/").map((time) => new Date(time));
  const clock = (time: Date): string => time.toLocaleTimeString([], { timeStyle: "short" });
  return [
    start.toLocaleDateString([], { weekday: "short", day: "numeric", month: "short" }),
    `${clock(start)} – ${clock(end)}`,
  ];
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
    const { kind, text, slot = "" } = entry;
    if (entry.endsOffer) this.#endOffer();
    if (kind === "suggestion") {
      this.#block(entry).append(button(text, () => this.#actions.ask(text), "chip"));
    } else if (kind === "slot") {
      const [day, time] = slotLabel(slot);
      const number = `${/\d+/.exec(text)}`;
      const choice = button("", () => this.#actions.choose(number, `${day}, ${time}`), "chip");
      choice.append(make("small", {}, number), " ", make("b", {}, day), " ", time);
      this.#block(entry).append(choice);
    } else {
      const parts = richText(text, entry.cites, entry.forAnother ? undefined : this.#actions.fetchLines);
      if (entry.continues) this.#block(entry).lastElementChild?.append(...parts);
      else if (parts.length > 0) this.#block(entry).append(make("p", { dir: "auto" }, ...parts));
    }
    if (this.log.hidden && kind !== "note") this.tab.classList.add("unread");
    if (this.log.children.length > MAX_BLOCKS) this.log.firstElementChild?.remove();
    this.#atEnd ||= kind === "visitor";
    this.#follow();
  }

  #follow(): void {
    // Not scrollIntoView, which would also scroll a page that embeds this one.
    if (this.#atEnd) this.log.scrollTop = this.log.scrollHeight;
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
    const headings: Partial<Record<Entry["kind"], string>> = {
      visitor: "You",
      doorman: "doorman",
      slot: `Times in your zone, ${ZONE.replaceAll("_", " ")}`,
    };
    const heading = nick ?? headings[kind];
    if (heading) block.append(make("span", { className: "heading" }, heading));
    return this.log.appendChild(block);
  }
}
