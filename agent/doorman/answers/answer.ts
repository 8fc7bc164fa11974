import type { ToolUseBlock } from "@anthropic-ai/sdk/resources/messages";
import { explain } from "../../contract/log.ts";
import type { Errands } from "../errands/errands.ts";
import { investigate } from "../investigation/investigate.ts";
import { textArgument } from "../investigation/tool.ts";
import type { Knowledge } from "../knowledge.ts";
import type { Journal } from "../office/journal.ts";
import type { Office } from "../office/office.ts";
import { startAudit } from "./audit.ts";
import { briefedQuestion } from "./briefing.ts";
import { Evidence } from "./evidence.ts";
import { ordersSecretary } from "./intents.ts";
import type { Model } from "./model.ts";
import { RECEPTION_TOOLS, receptionPrompt } from "./reception.ts";
import { refusalIn } from "./refusals.ts";
import { Speaker } from "./speaker.ts";
import { contactStatement, declineStatement } from "./statements.ts";
import type { Turn } from "./turn.ts";
import { answerWithoutModel } from "./without-model.ts";

/** One answer in the making. */
export interface Work {
  turn: Turn;
  knowledge: Knowledge;
  evidence: Evidence;
  speaker: Speaker;
  model: Model;
}

interface Parts {
  model: Model;
  office: Office;
  errands: Errands;
  journal: Journal;
  knowledge: () => Knowledge;
}

const MAX_TOKENS = 600;

const NOT_ANSWERING = "The AI model is not answering";
const LIMITS = {
  visitor_limit: "I have read as much code for you as I may in one hour. I can still answer from what I know.",
  site_limit: "I have read as much code as I may in one hour. I can still answer from what I know.",
};

export class Answerer {
  #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async answer(turn: Turn): Promise<void> {
    const knowledge = this.#parts.knowledge();
    if (this.#parts.office.orders.paused) {
      turn.say(`${knowledge.profile.name} has paused me for now.`);
      return turn.say(contactStatement(knowledge.profile));
    }
    if (ordersSecretary(turn.question)) return turn.say(declineStatement(knowledge.profile));
    if (await this.#parts.errands.hear(turn)) return;
    const evidence = new Evidence(knowledge.mirrors);
    const work = { turn, knowledge, evidence, speaker: new Speaker(turn, evidence), model: this.#parts.model };
    const excuse = await this.#tryModel(work);
    if (excuse) await this.#withoutModel(work, excuse);
    else turn.memory.toldOfNoModel = false;
    work.speaker.finish();
  }

  /** Gives the reason, if the visitor has no answer from it. */
  async #tryModel(work: Work): Promise<string | undefined> {
    if (!work.turn.useModel) return "You asked me not to use the AI model";
    if (!(await this.#parts.office.isReachable())) return NOT_ANSWERING;
    try {
      return (await this.#withModel(work)) ? undefined : "The AI model gave no answer that I could verify";
    } catch (error) {
      const refusal = refusalIn(error);
      if (!refusal) this.#parts.journal.alert(`The model failed: ${explain(error)}`);
      return refusal ?? NOT_ANSWERING;
    }
  }

  async #withModel(work: Work): Promise<boolean> {
    const { turn, knowledge, evidence, speaker, model } = work;
    const content = briefedQuestion(turn.question, turn.memory.questions, knowledge, evidence);
    const reply = await model.call(
      {
        role: "model",
        system: receptionPrompt(knowledge, evidence),
        tools: RECEPTION_TOOLS,
        messages: [...turn.memory.replay(evidence), { role: "user", content }],
        maxTokens: MAX_TOKENS,
        visitor: turn.visitor,
        deadline: model.deadline(),
      },
      speaker,
    );
    if (reply.stop_reason === "refusal") {
      speaker.state(declineStatement(knowledge.profile));
      return true;
    }
    const [first, ...others] = reply.content.filter((block) => block.type === "tool_use");
    if (!first || reply.stop_reason !== "tool_use") return speaker.spoken > 0;
    for (const extra of others) startAudit(turn, extra)("refused: only one tool is used for a question");
    const finishAudit = startAudit(turn, first);
    try {
      const outcome = await this.#act(first, work);
      finishAudit(outcome ?? "refused: there is no such tool");
      return outcome !== undefined;
    } catch (error) {
      finishAudit(`failed: ${explain(error)}`);
      throw error;
    }
  }

  /** Gives the outcome, or undefined for a tool that the model made up. */
  async #act({ name, input }: ToolUseBlock, work: Work): Promise<string | undefined> {
    const { turn, knowledge, speaker } = work;
    if (name === "decline") {
      speaker.state(declineStatement(knowledge.profile));
      return "declined";
    }
    if (name === "arrange_call" || name === "take_message") {
      await this.#parts.errands.start(name === "arrange_call" ? "call" : "message", turn);
      return "started";
    }
    if (name !== "investigate") return undefined;
    const { verdict } = await this.#parts.office.ask("action", { visitor: turn.visitor });
    if (verdict === "granted") return investigate(textArgument(input, "question") ?? turn.question, work);
    turn.say(LIMITS[verdict]);
    return `refused: ${verdict.replace("_", " ")}`;
  }

  async #withoutModel({ turn, knowledge, evidence, speaker }: Work, excuse: string): Promise<void> {
    if (!turn.memory.toldOfNoModel) turn.say(`${excuse}, so I am answering from computed facts and search.`);
    turn.memory.toldOfNoModel = true;
    const { lines, isAnswer } = await answerWithoutModel(turn.question, knowledge, evidence);
    for (const line of lines) speaker.state(line);
    if (!isAnswer) turn.record({ kind: "unanswered", text: turn.question });
  }
}
