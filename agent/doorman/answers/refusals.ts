import type { Refusal } from "../../contract/gateway.ts";

const REFUSALS: Record<Refusal, string> = {
  no_key: "No AI model is set up here",
  budget_spent: "The budget for the AI model is spent for now",
  visitor_budget_spent: "You have had your share of today's budget for the AI model",
};

/** In words for the visitor, if the error is one of the gateway's own refusals. */
export function refusalIn(error: unknown): string | undefined {
  return REFUSALS[(error as { errorCode: Refusal }).errorCode];
}
