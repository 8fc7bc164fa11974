import {
  BUTTONS,
  CHANNEL_CONTEXT_TAG,
  CITES_TAG,
  CODE_LINE_TAG,
  CODE_TAG,
  FROM_TAG,
  GOES_ON_TAG,
  GREETING_TAG,
  HELLO_TAG,
  inParts,
  JOB_TAG,
  LINES_TAG,
  LOBBY,
  NUMBER_TAG,
  QUESTION_CHARACTERS,
  ROW_TAG,
  SLOT_TAG,
  STATUS_TAG,
  SUGGESTION_TAG,
  TYPING_TAG,
  takePart,
  ZONE_TAG,
} from "../../agent/protocol/chat.ts";
import { CALL_LINK, FORM_TAG, type Submission, type View } from "../../agent/protocol/form.ts";
import { Composer } from "./composer.ts";
import { Connection } from "./connection.ts";
import { element, make } from "./dom.ts";
import { Fields } from "./form.ts";
import { CONTINUES_TAG, type Line, message, tagged } from "./lines.ts";
import { type Actions, type Entry, Room } from "./room.ts";
import { loadVisit, saveVisit } from "./visit.ts";

const LINES_DEADLINE_MS = 15_000;
const PROBE_DEADLINE_MS = 4000;
const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
const WORKING = "The doorman is looking";
const OFFLINE = "You seem to be offline. The chat will reconnect by itself";
const FORGOTTEN = "The doorman no longer remembers what was said above. What you had sent to the owner is not lost.";

/** A private conversation with the doorman, and #lobby beside it. */
export class Chat {
  #doorman: string;
  #visit = loadVisit();
  #composer = new Composer((text) => this.#say(this.#room, text));
  #connection = new Connection(
    (line) => this.#receive(line),
    (failures) => this.#lose(failures),
  );
  #private: Room;
  #lobby: Room;
  #room: Room;
  #state: "connecting" | "ready" | "away" | "offline" = "connecting";
  #work = "";
  #online = false;
  #wantsLobby = false;
  #inLobby = false;
  #topic = "";
  #unconfirmedInLobby: string[] = [];
  #fields: Fields | undefined;
  #isFormUnheard = false;
  #parts: string[] = [];
  /** What to do once the doorman has answered the hello. */
  #whenReady: (() => void)[] = [];
  #awaitedLines = new Map<string, (code: string | undefined) => void>();

  constructor(doorman: string) {
    this.#doorman = doorman;
    const actions: Actions = {
      ask: (question) => this.#say(this.#private, question),
      choose: (number, text) => this.#say(this.#private, number, { text, endsOffer: true }),
      fetchLines: (reference) => this.#fetchLines(reference),
    };
    this.#private = new Room("private", actions);
    this.#lobby = new Room("lobby", actions);
    this.#room = this.#private;
    for (const room of [this.#private, this.#lobby]) room.tab.onclick = () => this.#enter(room);
    for (const entry of this.#visit.entries) this.#private.add(entry);
    this.#composer.text = this.#visit.draft;
    this.#enter(this.#private);
    this.#showForm(this.#visit.form);
    // The doorman may not have heard of what was typed into it before the reload.
    this.#isFormUnheard = true;
    this.#markUnconfirmed();
    this.#followLink();
    addEventListener("hashchange", () => this.#followLink());
    addEventListener("pagehide", () => this.#save());
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) return this.#save();
      this.#connection.wake();
      // A copy of this tab has the same token, and may have taken the conversation over.
      if (this.#state === "ready") this.#hello();
    });
  }

  draft(text: string): void {
    this.#enter(this.#private);
    this.#composer.text = text;
  }

  /** Sends it as soon as the doorman is there. */
  ask(text: string): void {
    this.#enter(this.#private);
    if (!this.#say(this.#private, text)) this.#whenReady = [() => this.#say(this.#private, text)];
  }

  /** A mailed link only shows its call. */
  #followLink(): void {
    const [, token] = (location.pathname + location.hash).split(CALL_LINK);
    if (!token) return;
    const open = (): void => {
      this.#submit({ action: "link", token });
      history.replaceState(null, "", location.pathname);
    };
    if (this.#state === "ready") open();
    else this.#whenReady.push(open);
  }

  #enter(room: Room): void {
    const { field } = this.#composer;
    this.#room.draft = field.value;
    this.#room.shown = false;
    this.#room = room;
    room.shown = true;
    this.#composer.takesJobs = room === this.#private;
    this.#composer.text = room.draft;
    field.placeholder = room === this.#lobby ? "Write in public" : "Ask a question";
    field.ariaLabel = room === this.#lobby ? "Public message" : "Question";
    this.#wantsLobby ||= room === this.#lobby;
    if (room === this.#lobby) this.#join();
    this.#showState();
  }

  #join(): void {
    if (this.#online && this.#wantsLobby && !this.#inLobby) this.#connection.send(`JOIN ${LOBBY}`);
  }

  #hello(): void {
    const { token, label } = this.#visit;
    const tags = { [HELLO_TAG]: token, ...(label && { [FROM_TAG]: label }), ...this.#usualTags };
    this.#connection.send(tagged(tags, `TAGMSG ${this.#doorman}`));
  }

  get #usualTags(): Record<string, string> {
    return { [ZONE_TAG]: ZONE, [NUMBER_TAG]: this.#visit.seen };
  }

  #sendTag(tag: string, ...values: string[]): void {
    for (const value of values)
      this.#connection.send(tagged({ [tag]: value, ...this.#usualTags }, `TAGMSG ${this.#doorman}`));
  }

  /** False if it cannot be sent now. The status or the notice already says why. */
  #say(room: Room, text: string, shown: Partial<Entry> = {}): boolean {
    const inPrivate = room === this.#private;
    if (inPrivate ? this.#state !== "ready" : !this.#online) return false;
    if (inPrivate) this.#sendEdits();
    const [first, ...rest] = message(inPrivate ? this.#doorman : LOBBY, text);
    if (text.length > QUESTION_CHARACTERS) this.#sendTag(JOB_TAG, ...inParts(text));
    else this.#connection.send(inPrivate ? tagged(this.#usualTags, first) : first, ...rest);
    this.#connection.ping(inPrivate ? "said" : "posted");
    (inPrivate ? this.#visit.unconfirmed : this.#unconfirmedInLobby).push(text);
    this.#add(room, { kind: "visitor", text, ...shown });
    if (inPrivate) this.#showWork(WORKING);
    return true;
  }

  #sendEdits(): void {
    if (!this.#fields) return;
    const { kind, values } = this.#fields.view;
    const edits = { ...(this.#isFormUnheard && values), ...this.#fields.takeEdits() };
    this.#isFormUnheard = false;
    if (Object.keys(edits).length > 0) this.#submit({ action: "fill", kind, values: edits });
  }

  #submit(submission: Submission): boolean {
    if (this.#state !== "ready") return false;
    this.#sendTag(FORM_TAG, ...inParts(JSON.stringify(submission)));
    this.#connection.ping();
    this.#showWork(WORKING);
    return true;
  }

  /** The form stays until the doorman puts it away, so what was typed outlasts a lost connection. */
  #showForm(view: View | undefined): void {
    const edits = view?.kind === this.#fields?.view.kind ? this.#fields?.takeEdits() : {};
    const block = this.#fields?.element.parentElement;
    if (block?.contains(document.activeElement)) this.#private.log.focus({ preventScroll: true });
    block?.remove();
    this.#fields = undefined;
    if (!view) return;
    const send = (text: string): void => {
      const { kind, values, onlyTime } = fields.view;
      if (!this.#work && this.#submit({ action: "send", kind, values, onlyTime }))
        this.#add(this.#private, { kind: "visitor", text, endsOffer: true });
    };
    const fields = new Fields(view, edits ?? {}, send, () => this.#say(this.#private, "cancel"));
    this.#fields = fields;
    this.#private.append(make("div", { className: "fields" }, fields.element));
  }

  #fetchLines(reference: string): Promise<string | undefined> {
    return new Promise((resolve) => {
      if (this.#state !== "ready") return resolve(undefined);
      const earlier = this.#awaitedLines.get(reference);
      this.#awaitedLines.set(reference, (code) => {
        earlier?.(code);
        resolve(code);
      });
      this.#sendTag(LINES_TAG, reference);
      setTimeout(resolve, LINES_DEADLINE_MS);
    });
  }

  #add(room: Room, entry: Entry): void {
    room.add(entry);
    if (room !== this.#private) return;
    this.#visit.entries.push(entry);
    this.#save();
  }

  #save(): void {
    const draft = this.#room === this.#private ? this.#composer.text : this.#private.draft;
    saveVisit({ ...this.#visit, draft, form: this.#fields?.view });
  }

  #showWork(work: string): void {
    this.#work = work;
    this.#showState();
  }

  #showState(): void {
    const status = { connecting: "Connecting", offline: OFFLINE, ready: this.#work, away: "" }[this.#state];
    // Written again, the same words would be read out again.
    if (element("status").textContent !== status) element("status").textContent = status;
    element("away").hidden = this.#state !== "away";
    element("chat").dataset.state = this.#state;
  }

  #lose(failures: number): void {
    this.#online = false;
    this.#inLobby = false;
    // One dropped socket is usual on a phone, and is over in a second.
    if (this.#state === "ready") this.#state = "connecting";
    if (failures > 1) void this.#findWhoIsAway();
    this.#markUnconfirmed();
    this.#isFormUnheard = true;
    this.#showWork("");
  }

  /** If the page itself cannot be had, the outage is not the doorman's. */
  async #findWhoIsAway(): Promise<void> {
    const signal = AbortSignal.timeout(PROBE_DEADLINE_MS);
    const page = await fetch(location.pathname, { method: "HEAD", cache: "no-store", signal }).catch(() => {});
    if (!this.#online) this.#state = page ? "away" : "offline";
    this.#showState();
  }

  #markUnconfirmed(): void {
    for (const room of [this.#private, this.#lobby]) {
      for (const text of (room === this.#lobby ? this.#unconfirmedInLobby : this.#visit.unconfirmed).splice(0)) {
        const start = text.length > 40 ? `${text.slice(0, 40)}…` : text;
        this.#add(room, { kind: "note", text: `The connection dropped, so “${start}” may not have arrived.` });
        if (room !== this.#room) room.draft ||= text;
        else this.#composer.text ||= text;
      }
    }
  }

  #receive(line: Line): void {
    const { command, nick, params } = line;
    const text = params.at(-1) ?? "";
    if (command === "001") {
      this.#online = true;
      // Ergo then answers 730 whenever the doorman comes, and 731 whenever it goes.
      this.#connection.send(`MONITOR + ${this.#doorman}`);
      this.#join();
    } else if (command === "730" || command === "731") {
      this.#state = command === "730" ? "ready" : "away";
      if (this.#state === "ready") this.#hello();
      this.#showWork("");
    } else if (command === "PONG") {
      if (text === "said") this.#visit.unconfirmed.shift();
      if (text === "posted") this.#unconfirmedInLobby.shift();
    } else if (command === "JOIN" && params[0] === LOBBY && nick === this.#connection.nick) {
      this.#inLobby = true;
    } else if (command === "KICK" && params[0] === LOBBY && params[1] === this.#connection.nick) {
      this.#inLobby = false;
      this.#lobby.add({ kind: "note", text: `You were removed from ${LOBBY}.` });
    } else if ((command === "332" || command === "TOPIC") && text !== this.#topic) {
      this.#topic = text;
      this.#lobby.add({ kind: "note", text });
    } else if (/^(4\d\d|FAIL)$/.test(command) && this.#online) {
      this.#room.add({ kind: "note", text: `The server refused that: ${text}` });
      this.#showWork("");
    } else if (nick === this.#doorman && /^(PRIVMSG|NOTICE|TAGMSG)$/.test(command)) {
      this.#hearDoorman(line, text);
      // The greeting ends with this button, and catching up with the sign of typing.
      if (text === BUTTONS.call || TYPING_TAG in line.tags) for (const step of this.#whenReady.splice(0)) step();
    } else if (command === "PRIVMSG" && params[0] === LOBBY) {
      // Another guest's tags are not believed, and their private messages are not shown.
      const said = text.replace(/^\p{Cc}ACTION/u, nick).replace(/[\p{Cc}\p{Bidi_Control}]/gu, "");
      this.#lobby.add({ kind: "guest", nick, text: said, joint: CONTINUES_TAG in line.tags ? "" : undefined });
    }
  }

  #hearDoorman({ command, tags, params: [target] }: Line, text: string): void {
    const room = target === LOBBY || CHANNEL_CONTEXT_TAG in tags ? this.#lobby : this.#private;
    const { [LINES_TAG]: reference, [TYPING_TAG]: typing, [NUMBER_TAG]: number, [FORM_TAG]: part } = tags;
    const { seen } = this.#visit;
    if (number && !this.#isNew(number)) return;
    if (part) {
      const json = takePart(this.#parts, part);
      // A form counts as seen only once it is whole.
      if (json === undefined) this.#visit.seen = seen;
      if (json) this.#showForm(JSON.parse(json) ?? undefined);
    } else if (reference) {
      this.#awaitedLines.get(reference)?.(tags[CODE_TAG]);
      this.#awaitedLines.delete(reference);
    } else if (command === "TAGMSG") {
      // It has taken a question from the lobby to answer in private.
      if (typing === "active" && !this.#work && room === this.#private && !this.#composer.text) this.#enter(room);
      if (room === this.#private || room === this.#room || typing === "done")
        this.#showWork(typing === "active" ? this.#work || WORKING : "");
    } else if (STATUS_TAG in tags) {
      this.#showWork(text);
    } else if (SUGGESTION_TAG in tags) {
      this.#add(this.#private, { kind: "suggestion", text });
    } else {
      if (GREETING_TAG in tags) this.#startAgain();
      const kind = command === "NOTICE" ? "note" : SLOT_TAG in tags ? "slot" : "doorman";
      const said = target === LOBBY ? this.#addressed(text) : { text };
      const cites = JSON.parse(tags[CITES_TAG] ?? "{}");
      const joint = { space: " ", none: "" }[tags[GOES_ON_TAG] ?? ""];
      this.#add(room, { kind, cites, joint, found: tags[ROW_TAG], isCode: CODE_LINE_TAG in tags, ...said });
      this.#showWork(kind === "note" ? "" : this.#work && WORKING);
    }
  }

  /** After a hello, the doorman says again all that it does not know to have arrived. */
  #isNew(number: string): boolean {
    const [[series, count], [lastSeries, lastCount]] = [number.split("/"), this.#visit.seen.split("/")];
    if (series === lastSeries && Number(count) <= Number(lastCount)) return false;
    this.#visit.seen = number;
    return true;
  }

  /** In the lobby, each of the doorman's lines starts with the nick of whoever asked. */
  #addressed(line: string): Pick<Entry, "text" | "nick"> {
    const [, asker, text = line] = /^(\S+): (.*)/.exec(line) ?? [];
    const forAnother = asker !== this.#connection.nick;
    return { text, nick: asker ? `${this.#doorman}, to ${forAnother ? asker : "you"}` : this.#doorman };
  }

  /** A second greeting means that the doorman did not know the token. */
  #startAgain(): void {
    const { entries } = this.#visit;
    if (!entries.some(({ kind }) => kind === "doorman")) return;
    if (entries.some(({ kind }) => kind === "visitor")) {
      this.#add(this.#private, { kind: "note", text: FORGOTTEN, endsOffer: true });
    } else {
      this.#visit.entries = [];
      this.#private.log.replaceChildren(...this.#private.log.querySelectorAll(".fields"));
    }
  }
}
