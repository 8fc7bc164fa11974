import {
  CHANNEL_CONTEXT_TAG,
  CITES_TAG,
  CODE_TAG,
  HELLO_TAG,
  LINES_TAG,
  LOBBY,
  SLOT_TAG,
  STATUS_TAG,
  SUGGESTION_TAG,
  TYPING_TAG,
  ZONE_TAG,
} from "../../agent/contract/chat.ts";
import { Composer } from "./composer.ts";
import { Connection } from "./connection.ts";
import { element } from "./dom.ts";
import { CONTINUES_TAG, type Line, message, tagged } from "./lines.ts";
import { type Actions, type Entry, Room, ZONE } from "./room.ts";
import { loadVisit, saveVisit } from "./visit.ts";

const LINES_DEADLINE_MS = 15_000;
const WORKING = "The doorman is looking";
const FORGOTTEN = "The doorman no longer remembers what was said above. Please ask again, or start a booking afresh.";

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
  #state: "connecting" | "ready" | "away" = "connecting";
  #work = "";
  #online = false;
  #wantsLobby = false;
  #inLobby = false;
  #topic = "";
  /** Sent, but not yet known to have reached the server. */
  #unconfirmed: [Room, string][] = [];
  #awaitedLines = new Map<string, (code: string | undefined) => void>();

  constructor(doorman: string) {
    this.#doorman = doorman;
    const actions: Actions = {
      ask: (question) => this.#say(this.#private, question),
      choose: (number, text) => {
        if (this.#say(this.#private, number, { text, endsOffer: true })) this.#composer.field.focus();
      },
      fetchLines: (reference) => this.#fetchLines(reference),
    };
    this.#private = new Room("private", actions);
    this.#lobby = new Room("lobby", actions);
    this.#room = this.#private;
    for (const room of [this.#private, this.#lobby]) room.tab.onclick = () => this.#enter(room);
    for (const entry of this.#visit.entries) this.#private.add(entry);
    this.#composer.text = this.#visit.draft;
    this.#enter(this.#private);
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

  #enter(room: Room): void {
    const { field } = this.#composer;
    this.#room.draft = field.value;
    this.#room.shown = false;
    this.#room = room;
    room.shown = true;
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
    this.#connection.send(tagged(HELLO_TAG, this.#visit.token, `TAGMSG ${this.#doorman}`));
  }

  /** False if it cannot be sent now. The status or the notice already says why. */
  #say(room: Room, text: string, shown: Partial<Entry> = {}): boolean {
    const inPrivate = room === this.#private;
    if (inPrivate ? this.#state !== "ready" : !this.#online) return false;
    const [first, ...rest] = message(inPrivate ? this.#doorman : LOBBY, text);
    this.#connection.send(tagged(ZONE_TAG, ZONE, first), ...rest);
    this.#connection.ping("said");
    this.#unconfirmed.push([room, text]);
    this.#add(room, { kind: "visitor", text, ...shown });
    if (inPrivate) this.#showWork(WORKING);
    return true;
  }

  #fetchLines(reference: string): Promise<string | undefined> {
    return new Promise((resolve) => {
      if (this.#state !== "ready") return resolve(undefined);
      const earlier = this.#awaitedLines.get(reference);
      this.#awaitedLines.set(reference, (code) => {
        earlier?.(code);
        resolve(code);
      });
      this.#connection.send(tagged(LINES_TAG, reference, `TAGMSG ${this.#doorman}`));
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
    saveVisit({ ...this.#visit, draft: this.#room === this.#private ? this.#composer.text : this.#private.draft });
  }

  #showWork(work: string): void {
    this.#work = work;
    this.#showState();
  }

  #showState(): void {
    const status = { connecting: "Connecting", ready: this.#work, away: "" }[this.#state];
    // Written again, the same words would be read out again.
    if (element("status").textContent !== status) element("status").textContent = status;
    element("away").hidden = this.#state !== "away";
    element("chat").dataset.state = this.#state;
  }

  #lose(failures: number): void {
    this.#online = false;
    this.#inLobby = false;
    // One dropped socket is usual on a phone, and is over in a second.
    if (this.#state !== "away") this.#state = failures > 1 ? "away" : "connecting";
    for (const [room, text] of this.#unconfirmed.splice(0)) {
      this.#add(room, { kind: "note", text: "The connection dropped, so that may not have arrived." });
      if (room !== this.#room) room.draft ||= text;
      else this.#composer.text ||= text;
    }
    this.#showWork("");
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
    } else if (command === "PONG" && text === "said") {
      this.#unconfirmed.shift();
    } else if (command === "JOIN" && nick === this.#connection.nick) {
      this.#inLobby = true;
    } else if (command === "KICK" && params[1] === this.#connection.nick) {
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
    } else if (command === "PRIVMSG" && params[0] === LOBBY) {
      // Another guest's tags are not believed, and their private messages are not shown.
      const said = text.replace(/^\p{Cc}ACTION/u, nick).replace(/[\p{Cc}\p{Bidi_Control}]/gu, "");
      this.#lobby.add({ kind: "guest", nick, text: said, continues: CONTINUES_TAG in line.tags });
    }
  }

  #hearDoorman({ command, tags, params: [target] }: Line, text: string): void {
    const room = target === LOBBY || CHANNEL_CONTEXT_TAG in tags ? this.#lobby : this.#private;
    const { [LINES_TAG]: reference, [TYPING_TAG]: typing, [SLOT_TAG]: slot } = tags;
    if (reference) {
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
      this.#suggest(text);
    } else {
      const kind = command === "NOTICE" ? "note" : slot ? "slot" : "doorman";
      const said = target === LOBBY ? this.#addressed(text) : { text };
      this.#add(room, { kind, slot, cites: JSON.parse(tags[CITES_TAG] ?? "{}"), ...said });
      this.#showWork(kind === "note" ? "" : this.#work && WORKING);
    }
  }

  /** In the lobby, each of the doorman's lines starts with the nick of whoever asked. */
  #addressed(line: string): Pick<Entry, "text" | "nick" | "forAnother"> {
    const [, asker, text = line] = /^(\S+): (.*)/.exec(line) ?? [];
    const forAnother = asker !== this.#connection.nick;
    return { text, forAnother, nick: asker ? `${this.#doorman}, to ${forAnother ? asker : "you"}` : this.#doorman };
  }

  /** Suggestions follow a greeting. A second greeting means that the doorman did not know the token. */
  #suggest(text: string): void {
    const { entries } = this.#visit;
    const greeting = entries.at(-1);
    if (entries.length > 1 && greeting?.kind === "doorman") {
      const hasAsked = entries.some(({ kind }) => kind === "visitor");
      const note: Entry = { kind: "note", text: FORGOTTEN, endsOffer: true };
      this.#visit.entries = hasAsked ? [...entries.slice(0, -1), note, greeting] : [greeting];
      this.#private.log.replaceChildren();
      for (const entry of this.#visit.entries) this.#private.add(entry);
    }
    this.#add(this.#private, { kind: "suggestion", text });
  }
}
