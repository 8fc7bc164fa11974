import { randomUUID } from "node:crypto";
import {
  CHANNEL_CONTEXT_TAG,
  inParts,
  JOB_CHARACTERS,
  LINE_BYTES,
  LOBBY,
  NUMBER_TAG,
  QUESTION_CHARACTERS,
  STATUS_TAG,
  SUGGESTION_TAG,
  TYPING_TAG,
} from "../../protocol/chat.ts";
import { FORM_TAG, type Submission, type View } from "../../protocol/form.ts";
import type { Party } from "../../protocol/records.ts";
import type { Link, Tags } from "../../runtime/irc.ts";
import { indentOf, wrap } from "../../runtime/text.ts";
import { Memory } from "../turn.ts";
import type { Room } from "./rooms.ts";

export interface Question {
  text: string;
  useModel: boolean;
  /** It was pasted as a job advertisement. */
  isJob: boolean;
  submission?: Submission | undefined;
  heardAt: number;
}

const MAX_WAITING_LINES = 10;
const TYPING_EVERY_MS = 3000;

/** One visitor in one place. It gets one answer at a time, and what it says meanwhile becomes one follow-up. */
export class Conversation {
  readonly id: string = randomUUID();
  readonly visitor: Visitor;
  readonly inLobby: boolean;
  readonly memory: Memory = new Memory();
  busy = false;
  /** The visitor's label, once it is recorded on this conversation. */
  label = "";
  #waiting: Question[] = [];
  #refusedOne = false;

  constructor(visitor: Visitor, inLobby: boolean) {
    this.visitor = visitor;
    this.inLobby = inLobby;
  }

  get party(): Party {
    return { visitor: this.visitor.address, nick: this.visitor.nick, conversation: this.id };
  }

  /** `answer` must not throw. */
  ask(question: Question, answer: (question: Question) => Promise<void>): void {
    const alike = this.#waiting.filter(({ isJob }) => isJob === question.isJob);
    const waiting = alike.reduce((sum, { text }) => sum + text.length + 1, question.text.length);
    const fits = alike.length < MAX_WAITING_LINES && waiting <= (question.isJob ? JOB_CHARACTERS : QUESTION_CHARACTERS);
    if (fits) this.#waiting.push(question);
    else if (!this.#refusedOne) {
      this.visitor.notice(this.inLobby, "That is more than I can take at once. Please send the rest after my answer.");
    }
    this.#refusedOne ||= !fits;
    if (!this.busy) void this.#serve(answer);
  }

  async #serve(answer: (question: Question) => Promise<void>): Promise<void> {
    this.busy = true;
    this.visitor.showTyping(this.inLobby, "active");
    const stillTyping = setInterval(() => this.visitor.showTyping(this.inLobby, "active"), TYPING_EVERY_MS);
    while (this.#waiting.length > 0 && this.visitor.presence !== "gone") {
      // An advertisement is answered by itself, and so is what came with the page's form.
      const end = this.#waiting.findIndex(({ isJob, submission }) => isJob || submission);
      const lines = this.#waiting.splice(0, end < 0 ? Infinity : end || 1);
      this.#refusedOne = false;
      await answer({
        ...(lines[0] as Question),
        text: lines.map(({ text }) => text).join("\n"),
        useModel: lines.every(({ useModel }) => useModel),
      });
    }
    clearInterval(stillTyping);
    this.visitor.showTyping(this.inLobby, "done");
    this.busy = false;
  }
}

const MAX_UNSEEN_LINES = 200;

/** One person, for as long as their connection lasts, or they can show the token of their visit. */
export class Visitor {
  room: Room;
  presence: "here" | "away" | "gone" = "here";
  token: string | undefined;
  zone: string | undefined;
  /** Of the link that brought them. */
  label = "";
  greeted = false;
  /** Their client is our page, which shows buttons and opens references. */
  inBrowser = false;
  activeAt = 0;
  /** Kept apart, so that nothing said in private can surface in the lobby. */
  readonly inPrivate: Conversation = new Conversation(this, false);
  readonly inLobby: Conversation = new Conversation(this, true);
  /** The parts of a long text that is on its way. */
  readonly parts: string[] = [];
  /** Edits of the page's form, which wait for the line that they were sent ahead of. */
  edits: Submission | undefined;
  #link: Link;
  #said = 0;
  /** The channel that they were last told of. */
  #shown: string | undefined;
  /** The lines that the page has not yet said it has, each as the way to say it. */
  #unseen: (() => void)[] = [];

  constructor(link: Link, room: Room) {
    this.#link = link;
    this.room = room;
  }

  get nick(): string {
    return this.room.nick;
  }

  /** The cloak of their address, by which the secretary shares out the budget and the actions. */
  get address(): string {
    return this.room.address;
  }

  get busy(): boolean {
    return this.inPrivate.busy || this.inLobby.busy;
  }

  say(inLobby: boolean, line: string, tags: Tags = {}): void {
    if (inLobby && this.presence === "here") this.#link.say(LOBBY, line, tags, `${this.nick}: `);
    // Each line of the wire needs a number of its own.
    for (const piece of inLobby ? [] : wrap(line, LINE_BYTES - indentOf(line).length))
      this.#deliver(tags, (to, all) => this.#link.say(to, indentOf(line) + piece, all));
  }

  #deliver(tags: Tags, write: (target: string, tags: Tags) => void): void {
    const all = this.token ? { ...tags, [NUMBER_TAG]: `${this.#series}/${++this.#said}` } : tags;
    const send = (): void => this.#send(CHANNEL_CONTEXT_TAG in tags, (target) => write(target, all));
    if (this.token && this.#unseen.push(send) > MAX_UNSEEN_LINES) this.#unseen.shift();
    send();
  }

  /** Only what concerns the public channel is ever sent to a nick. The page's lines must keep their order. */
  #send(isPublic: boolean, write: (target: string) => void): void {
    if (this.presence !== "here") return;
    if (isPublic && !this.inBrowser) write(this.nick);
    else
      this.room.send((channel) => {
        if (!this.inBrowser && this.#shown !== channel)
          this.#link.notice(
            this.nick,
            `I answer you in ${channel}, which no other visitor can see or enter. You can write there too.`,
          );
        this.#shown = channel;
        write(channel);
      });
  }

  get #series(): string {
    return this.inPrivate.id.slice(0, 8);
  }

  /** The page has every line up to this one. */
  acknowledge(last = ""): void {
    const [series, number] = last.split("/");
    if (series === this.#series) this.#unseen.splice(0, this.#unseen.length - (this.#said - Number(number)));
  }

  offer(inLobby: boolean, labels: string[]): void {
    if (this.inBrowser && !inLobby) for (const label of labels) this.say(false, label, { [SUGGESTION_TAG]: "1" });
    else if (labels.length > 0) this.say(inLobby, `You could say: ${labels.map((label) => `"${label}"`).join(", ")}`);
  }

  showForm(view: View | null): void {
    for (const part of this.inBrowser ? inParts(JSON.stringify(view)) : [])
      this.#deliver({ [FORM_TAG]: part }, (to, tags) => this.#link.send("TAGMSG", [to], tags));
  }

  /** For them alone, wherever they asked. */
  notice(inLobby: boolean, line: string): void {
    this.#deliver(inLobby ? { [CHANNEL_CONTEXT_TAG]: LOBBY } : {}, (to, tags) => this.#link.notice(to, line, tags));
  }

  showWork(inLobby: boolean, status: string): void {
    const tags = { [STATUS_TAG]: "1", ...(inLobby && { [CHANNEL_CONTEXT_TAG]: LOBBY }) };
    this.#send(inLobby, (to) => this.#link.notice(to, status, tags));
  }

  showTyping(inLobby: boolean, state: "active" | "done"): void {
    const write = (to: string): void => this.#link.send("TAGMSG", [to], { [TYPING_TAG]: state });
    if (!inLobby) this.#send(false, write);
    else if (this.presence === "here") write(LOBBY);
  }

  /** Delivers what was said while their socket was down. */
  catchUp(): void {
    for (const sayAgain of this.#unseen) sayAgain();
    this.showTyping(false, this.inPrivate.busy ? "active" : "done");
  }
}
