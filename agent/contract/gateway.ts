/** How the edge reaches the model: through the secretary, which holds the key and the caps. */
export interface GatewayAccess {
  url: string;
  token: string;
}

/** Names the visitor whom a call is for, by the cloak of their address. */
export const VISITOR_HEADER = "x-doorman-visitor";

/** The gateway's own refusals, as `error.details.error_code`. */
export type Refusal = "no_key" | "budget_spent" | "visitor_budget_spent";
