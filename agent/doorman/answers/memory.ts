import type { MessageParam } from "@anthropic-ai/sdk/resources/messages";
import { clip } from "../../irc/text.ts";
import type { Errand } from "../errands/errands.ts";
import { Citations } from "./citations.ts";
import type { Cited, Evidence } from "./evidence.ts";

interface Exchange {
  question: string;
  answer: string;
  cited: Cited[];
}

/** Every remembered character is paid for again with each question. */
const EXCHANGES = 3;
const CHARACTERS = 500;

/** What the doorman remembers of one conversation: only what was really said, never a line that was withheld. */
export class Memory {
  readonly citations: Citations = new Citations();
  toldOfNoModel = false;
  errand: Errand | undefined;
  #exchanges: Exchange[] = [];

  remember(question: string, said: string[], cited: Cited[]): void {
    const exchange = { question: clip(question, CHARACTERS), answer: clip(said.join(" "), CHARACTERS), cited };
    if (exchange.answer) this.#exchanges = [...this.#exchanges, exchange].slice(-EXCHANGES);
  }

  /** The visitor's recent words, for telling what "it" is. */
  get questions(): string {
    return this.#exchanges.map(({ question }) => question).join("\n");
  }

  /** The conversation for the model, which may then repeat what it has already said. */
  replay(evidence: Evidence): MessageParam[] {
    return this.#exchanges.flatMap(({ question, answer, cited }): MessageParam[] => {
      for (const place of cited) evidence.cite(place.mirror, place);
      return [
        { role: "user", content: evidence.fromVisitor(question) },
        { role: "assistant", content: evidence.fromCode(answer) },
      ];
    });
  }
}
