import type { ContentBlockParam, MessageParam, ToolUseBlock } from "@anthropic-ai/sdk/resources/messages";
import { explain } from "../../contract/log.ts";
import type { Work } from "../answers/answer.ts";
import { startAudit } from "../answers/audit.ts";
import { STYLE } from "../answers/briefing.ts";
import { referenceTo } from "../answers/evidence.ts";
import { refusalIn } from "../answers/refusals.ts";
import { Allowance } from "./allowance.ts";
import { facts } from "./facts.ts";
import { list } from "./list.ts";
import { read } from "./read.ts";
import { search } from "./search.ts";
import { MAX_OUTPUT_BYTES, Refused } from "./tool.ts";

const TOOLS = [list, search, read, facts];
const DEFINITIONS = TOOLS.map(({ definition }) => definition);
const ANSWER_NOW = "You can use no more tools. Answer now from what you have seen.";
const POINTERS = 3;

function prompt({ knowledge: { profile, mirrors }, evidence }: Work): string {
  const names = evidence.fromCode(mirrors.map(({ name }) => name).join(", "));
  return `You answer a visitor's question about ${profile.name}'s code, from these repositories: ${names}.
Read as little as will do, and answer as soon as you can. When you use a tool, write nothing.
${STYLE}`;
}

async function useTool(
  call: Pick<ToolUseBlock, "name" | "input">,
  work: Work,
  mayRun: boolean,
): Promise<{ content: string; is_error: boolean }> {
  const finishAudit = startAudit(work.turn, call);
  try {
    if (!mayRun) throw new Refused("There is no room for this call.");
    const tool = TOOLS.find(({ definition }) => definition.name === call.name);
    if (!tool) throw new Refused("There is no such tool.");
    const content = await tool.run(call.input, work);
    finishAudit(`gave ${Buffer.byteLength(content)} bytes`);
    return { content, is_error: false };
  } catch (error) {
    finishAudit(`${error instanceof Refused ? "refused" : "failed"}: ${explain(error)}`);
    return { content: error instanceof Refused ? error.message : "The repository could not be read.", is_error: true };
  }
}

/** Gives why it stopped, unless it ended in an answer. It only ever appends to the messages, as newer models demand. */
async function converse(question: string, work: Work): Promise<string | undefined> {
  const { turn, evidence, speaker, model } = work;
  const deadline = model.deadline();
  const allowance = new Allowance();
  const system = prompt(work);
  // Most questions start with this search, and it costs a whole call to have the model ask for it.
  const found = await useTool({ name: "search", input: { query: question } }, work, allowance.takeToolCall(0));
  const asked = question === turn.question ? question : `${question}\nIn the visitor's words: ${turn.question}`;
  const opening = `<search_results>\n${found.content}\n</search_results>\n${asked}`;
  const messages: MessageParam[] = [{ role: "user", content: opening }];
  evidence.fromVisitor(turn.question);
  allowance.add(system + JSON.stringify(DEFINITIONS) + opening);

  for (let wasLast = false; allowance.allowsCall && performance.now() < deadline && !turn.isAbandoned(); ) {
    const spoken = speaker.spoken;
    const call = {
      system,
      tools: DEFINITIONS,
      messages,
      maxTokens: allowance.maxTokens,
      visitor: turn.visitor,
      deadline,
    };
    const reply = await model.call({ role: "investigationModel", ...call }, speaker);
    allowance.spend(reply.usage);
    if (reply.stop_reason !== "tool_use")
      return speaker.spoken > spoken ? undefined : "it said nothing that could be verified";

    const results: ContentBlockParam[] = [];
    for (const block of reply.content.filter((block) => block.type === "tool_use")) {
      const result = await useTool(block, work, !wasLast && allowance.takeToolCall(MAX_OUTPUT_BYTES));
      allowance.add(result.content);
      results.push({ type: "tool_result", tool_use_id: block.id, ...result });
    }
    if (wasLast) break;
    wasLast = allowance.isLastCall;
    if (wasLast) results.push({ type: "text", text: ANSWER_NOW });
    messages.push({ role: "assistant", content: reply.content }, { role: "user", content: results });
  }
  return turn.isAbandoned() ? "the visitor left" : "it reached its limits";
}

/** Has the second model read the code and answer. Failing that, it points at what was found. Gives the outcome. */
export async function investigate(question: string, work: Work): Promise<string> {
  const { turn, evidence, speaker } = work;
  const before = evidence.places.length;
  const stopped = await converse(question, work).catch((error) => {
    if (refusalIn(error)) turn.say(`${refusalIn(error)}, so I cannot read on.`);
    return explain(error);
  });
  if (!stopped) return "answered";
  // Later lines were chosen with more knowledge, but within one search the first are the best.
  const seen = evidence.places.slice(before);
  const references = [...new Set([...seen.slice(-1), ...seen].map(referenceTo))].slice(0, POINTERS);
  speaker.state(
    references.length > 0
      ? `I could not get to a full answer. The closest lines that I found are ${references.join(", ")}.`
      : "I could not find that in the code.",
  );
  turn.record({ kind: "unanswered", text: turn.question });
  return `stopped: ${stopped}`;
}
