/** How the edge reaches the model: through the secretary, which holds the key and the caps. */
export interface GatewayAccess {
  url: string;
  token: string;
}

/** Names the visitor whom a call is for, by the cloak of their address. */
export const VISITOR_HEADER = "x-doorman-visitor";

/**
 * Refusals that trying again at once will not cure, as `error.details.error_code`. The last three come from the model's
 * API: it does not know that model, it refuses for another reason, or it is down and is not being called.
 */
export type Refusal = "no_key" | "budget_spent" | "visitor_budget_spent" | "model_retired" | "api_refused" | "api_down";

export interface Thinking {
  /** To spread into a request, for a reply or for a count. */
  fields: { thinking?: { type: "disabled" }; output_config?: { effort: "low" | "medium" } };
  /** To add to `max_tokens`, which thinking uses up. */
  tokens: number;
}

/** Room for thinking at low effort. */
export const THINKING_TOKENS = 2048;
const THINKING = new Map<string, Thinking>([
  ["claude-haiku-4-5", { fields: {}, tokens: 0 }],
  ["claude-haiku-5-5", { fields: { thinking: { type: "disabled" } }, tokens: 0 }],
  ["claude-sonnet-4-6", { fields: { output_config: { effort: "medium" } }, tokens: 0 }],
  ["claude-sonnet-5-5", { fields: { output_config: { effort: "low" } }, tokens: THINKING_TOKENS }],
  ["claude-sonnet-5-6", { fields: { output_config: { effort: "low" } }, tokens: THINKING_TOKENS }],
]);

/** A model's id without the date that pins a snapshot. */
export function undated(model: string): string {
  return model.replace(/-\d{8}$/, "");
}

/** How to have a model think little or not at all. One that we do not know may refuse either field, and may think. */
export function thinkingFor(model: string): Thinking {
  return THINKING.get(undated(model)) ?? { fields: {}, tokens: THINKING_TOKENS };
}
