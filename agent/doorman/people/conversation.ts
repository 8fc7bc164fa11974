import { randomUUID } from "node:crypto";
import { QUESTION_CHARACTERS } from "../../contract/chat.ts";
import type { Party } from "../../contract/records.ts";
import { Memory } from "../answers/memory.ts";
import type { Visitor } from "./visitor.ts";

export interface Question {
  text: string;
  useModel: boolean;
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
    const waiting = this.#waiting.reduce((sum, { text }) => sum + text.length + 1, question.text.length);
    const fits = this.#waiting.length < MAX_WAITING_LINES && waiting <= QUESTION_CHARACTERS;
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
      const lines = this.#waiting.splice(0);
      this.#refusedOne = false;
      await answer({
        text: lines.map(({ text }) => text).join("\n"),
        useModel: lines.every(({ useModel }) => useModel),
      });
    }
    clearInterval(stillTyping);
    this.visitor.showTyping(this.inLobby, "done");
    this.busy = false;
  }
}
