/** The second call, which checks what a draft means. */
import type { Message } from "@anthropic-ai/sdk/resources/messages";
import type { Caller, Model } from "../model.ts";
import { NUDGES, tagged, VERDICT } from "../prompts.ts";
import type { Exchange } from "../turn.ts";

export interface Verdict {
  faults: string[];
  answered: boolean;
}

export interface Case {
  exchanges: Exchange[];
  toolResults: string[];
  question: string;
  draft: string;
}

const MAX_TOKENS = 700;

/** Several verdicts in one reply count as their worst. */
function verdictIn({ content, stop_reason }: Message): Verdict | undefined {
  const given = content.flatMap((block) =>
    block.type === "tool_use" && block.name === VERDICT.name ? [block.input as Partial<Verdict> | null] : [],
  );
  const isWellFormed = (verdict: Partial<Verdict> | null): verdict is Verdict =>
    Array.isArray(verdict?.faults) &&
    verdict.faults.every((fault) => typeof fault === "string") &&
    typeof verdict.answered === "boolean";
  if (stop_reason !== "tool_use" || given.length === 0 || !given.every(isWellFormed)) return undefined;
  return { faults: given.flatMap(({ faults }) => faults), answered: given.every(({ answered }) => answered) };
}

/** Undefined if two replies hold none. Throws if a call fails. */
export async function askForVerdict(
  model: Model,
  caller: Caller,
  { exchanges, toolResults, question, draft }: Case,
): Promise<Verdict | undefined> {
  // As JSON, so that a visitor cannot write a line of the doorman's.
  const earlier = exchanges.map(({ question, answer }) => JSON.stringify({ visitor: question, doorman: answer }));
  const parts = { conversation: earlier.join("\n"), tool_results: toolResults.join("\n\n"), question, draft };
  const text = Object.entries(parts).flatMap(([tag, part]) => (part ? [tagged(tag, part)] : []));
  const ask = async (parts: string[]): Promise<Verdict | undefined> =>
    verdictIn(await model.call("check", caller, [{ role: "user", content: parts.join("\n") }], MAX_TOKENS));
  return (await ask(text)) ?? (await ask([...text, NUDGES.verdict]));
}
