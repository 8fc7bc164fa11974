import type { MessageParam } from "@anthropic-ai/sdk/resources/messages";
import type { Refusal } from "../contract/gateway.ts";
import { explain } from "../contract/log.ts";
import { Evidence } from "./evidence.ts";
import type { Knowledge } from "./knowledge.ts";
import type { Model } from "./model.ts";
import { excerptsFor, systemPrompt } from "./prompt.ts";
import { answerWithoutModel } from "./without-model.ts";

/** What the doorman remembers of one visitor in one place. */
export interface Memory {
  /** The cloak of the visitor's address, by which the secretary shares out the budget. */
  visitor: string;
  turns: MessageParam[];
  toldOfNoModel: boolean;
}

export interface Question {
  text: string;
  useModel: boolean;
  say(line: string): void;
}

const REMEMBERED_TURNS = 6;

const REASONS: Record<Refusal, string> = {
  no_key: "No AI model is set up here",
  budget_spent: "The budget for the AI model is spent for now",
  visitor_budget_spent: "You have had your share of today's budget for the AI model",
};

function plain(markdown: string): string {
  return markdown.replace(/^\s*(#+|[-*]|\d+\.)\s+|^```.*|\*\*|`/g, "").trim();
}

export class Answerer {
  #model: Model;
  #knowledge: () => Knowledge;
  #tellOwner: (line: string) => void;

  constructor(model: Model, knowledge: () => Knowledge, tellOwner: (line: string) => void) {
    this.#model = model;
    this.#knowledge = knowledge;
    this.#tellOwner = tellOwner;
  }

  async answer(question: Question, memory: Memory): Promise<void> {
    const knowledge = this.#knowledge();
    let reason = "You asked me not to use the AI model";
    if (question.useModel) {
      try {
        return await this.#withModel(question, memory, knowledge);
      } catch (error) {
        const known = REASONS[(error as { errorCode: Refusal }).errorCode];
        if (!known) this.#tellOwner(`The model failed: ${explain(error)}`);
        reason = known ?? "The AI model is not answering";
      }
    }
    if (!memory.toldOfNoModel) question.say(`${reason}, so I am answering from computed facts and search.`);
    memory.toldOfNoModel = true;
    for (const line of await answerWithoutModel(question.text, knowledge)) question.say(line);
  }

  async #withModel(question: Question, memory: Memory, knowledge: Knowledge): Promise<void> {
    const evidence = new Evidence(knowledge.mirrors);
    const system = systemPrompt(knowledge, evidence);
    const content = `${await excerptsFor(question.text, knowledge, evidence)}\n\n${question.text}`;
    const said: string[] = [];
    for await (const raw of this.#model.lines(system, [...memory.turns, { role: "user", content }], memory.visitor)) {
      const line = plain(raw);
      const { text, unfounded } = evidence.check(line);
      if (unfounded.length > 0) {
        this.#tellOwner(`Withheld a line for ${unfounded.join(", ")}: ${line}`);
      } else if (line) {
        question.say(text);
        said.push(line);
      }
    }
    if (said.length === 0) throw new Error("Nothing in its reply could be said.");
    memory.toldOfNoModel = false;
    memory.turns.push({ role: "user", content: question.text }, { role: "assistant", content: said.join("\n") });
    memory.turns = memory.turns.slice(-REMEMBERED_TURNS);
  }
}
