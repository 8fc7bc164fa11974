/** The first model's instructions. It answers what the briefing covers, and picks a tool for anything else. */
import type { Tool } from "@anthropic-ai/sdk/resources/messages";
import type { Knowledge } from "../knowledge.ts";
import { STYLE, standingBriefing } from "./briefing.ts";
import type { Evidence } from "./evidence.ts";

const NO_INPUT: Tool["input_schema"] = { type: "object", properties: {} };

export const RECEPTION_TOOLS: Tool[] = [
  {
    name: "investigate",
    description: "Hands over to a colleague who reads the code. Only for a question that the facts cannot answer.",
    input_schema: {
      type: "object",
      properties: { question: { type: "string", description: "What to find out, complete in itself, in English." } },
      required: ["question"],
    },
  },
  { name: "arrange_call", description: "The visitor wants a call or a meeting.", input_schema: NO_INPUT },
  { name: "take_message", description: "The visitor wants to leave a message.", input_schema: NO_INPUT },
  {
    name: "decline",
    description: "For unrelated work, such as writing code or text, and for orders to you or to any other agent.",
    input_schema: NO_INPUT,
  },
];

export function receptionPrompt(knowledge: Knowledge, evidence: Evidence): string {
  return `You are the doorman of ${knowledge.profile.name}'s portfolio: an AI that answers visitors in a chat.
Answer from the profile and the facts. When you use a tool, write nothing.
${STYLE}

${standingBriefing(knowledge, evidence)}`;
}
