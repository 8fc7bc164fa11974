import { printable } from "../../irc/text.ts";
import { check } from "./check.ts";
import type { Cited, Evidence } from "./evidence.ts";
import { plain } from "./markdown.ts";
import { permalink } from "./permalink.ts";
import { resolveReferences } from "./references.ts";
import { type Piece, Sentences } from "./sentences.ts";
import type { Turn } from "./turn.ts";

const MAX_LINES = 15;

/** The only way from the model to a visitor: each sentence is checked, and then said, repaired or withheld. */
export class Speaker {
  /** How many of the model's sentences have been said. */
  spoken = 0;
  #turn: Turn;
  #evidence: Evidence;
  #sentences = new Sentences();
  #said: string[] = [];
  #cited: Cited[] = [];
  #withheld = 0;

  constructor(turn: Turn, evidence: Evidence) {
    this.#turn = turn;
    this.#evidence = evidence;
  }

  /** Takes the next piece of the model's reply. */
  hear(text: string): void {
    for (const piece of this.#sentences.push(text)) this.#consider(piece);
  }

  /** Ends a reply. The last words of one that was cut short are half a sentence, and are dropped. */
  endReply(isComplete: boolean): void {
    if (isComplete) for (const piece of this.#sentences.end()) this.#consider(piece);
    this.#sentences = new Sentences();
  }

  /** Says a line that code wrote. */
  state(line: string): void {
    this.#say(line, resolveReferences(line, this.#evidence).cited);
  }

  finish(): void {
    this.#turn.memory.remember(this.#turn.question, this.#said, this.#cited);
    if (this.#withheld > 0 && this.spoken > 0) this.#turn.say("I left out something that I could not verify.");
  }

  #consider({ text: raw, isCode }: Piece): void {
    const visible = printable(raw);
    const sentence = isCode ? visible : plain(visible);
    if (!sentence || this.spoken >= MAX_LINES) return;
    const { text, cited, repairs, unfounded } = check(sentence, this.#evidence);
    if (unfounded.length > 0) {
      if (this.#withheld++ < MAX_LINES)
        this.#turn.record({ kind: "withheld", text: sentence, outcome: unfounded.join(", ") });
      return;
    }
    if (repairs.length > 0) this.#turn.record({ kind: "repaired", text: sentence, outcome: repairs.join(", ") });
    this.spoken++;
    this.#say(text, cited);
  }

  #say(text: string, cited: Cited[]): void {
    this.#said.push(text);
    this.#cited.push(...cited);
    const line = [text, ...new Set(cited.flatMap((place) => permalink(place) ?? []))].join(" ");
    this.#turn.say(line, this.#turn.memory.citations.add(cited));
  }
}
