/** One request to the model's API, and what its refusals mean. */
import { request as http, type IncomingMessage } from "node:http";
import { request as https } from "node:https";
import * as z from "zod/mini";
import type { Alert } from "../owner/alerts.ts";
import type { Price } from "./prices.ts";

export interface Upstream {
  url: string;
  apiKey?: string | undefined;
  prices: Record<string, Price>;
  /** How long the doorman waits for a silent model. */
  patienceMs: number;
}

export const API_VERSION = "2026-10-21";
const CONNECT_MS = 10_000;

/**
 * Until `onConnected`, no byte of the request has left, so it cannot have been billed. `fetch` does not tell that:
 * a handshake can fail with the same errors as a call that ran.
 */
export function post(
  { url, apiKey }: Upstream,
  path: string,
  message: object,
  deadlineMs: number,
  onConnected?: () => void,
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const address = new URL(url + path);
    const isSecure = address.protocol === "https:";
    const headers = {
      authorization: `Bearer ${apiKey}`,
      "content-type": "application/json",
      "anthropic-version": API_VERSION,
      "user-agent": "doorman",
    };
    const options = { method: "POST", headers, signal: AbortSignal.timeout(deadlineMs) };
    const request = (isSecure ? https : http)(address, options, resolve).on("error", reject);
    const timer = setTimeout(() => request.destroy(new Error("No connection was made in time.")), CONNECT_MS).unref();
    const connected = (): void => {
      clearTimeout(timer);
      onConnected?.();
    };
    request.on("socket", (socket) =>
      socket.connecting ? socket.once(isSecure ? "secureConnect" : "connect", connected) : connected(),
    );
    // Written afresh from what was checked, so the API cannot read something that we did not.
    request.end(JSON.stringify(message));
  });
}

const Failure = z.object({
  error: z.object({
    type: z.string(),
    message: z.string(),
    details: z.nullish(z.object({ error_code: z.optional(z.string()) })),
  }),
});

const BY_CODE = new Map<string | undefined, Alert>([
  ["organization_on_hold", "account_on_hold"],
  ["enforced_spend_limit_reached", "tier_limit"],
  ["contract_spend_limit_reached", "tier_limit"],
]);
/** A complaint about a request's shape starts with the field at fault. */
const MISSHAPEN = /^\W?(messages|system|tools|max_tokens|thinking|output_config|cache_control|prompt is too long)\b/i;

function failureIn(body: string): Partial<z.infer<typeof Failure>["error"]> {
  try {
    return Failure.parse(JSON.parse(body)).error;
  } catch {
    return {};
  }
}

/** What the owner must be told of a failed call. Nothing if it will pass by itself, or was that request's own fault. */
export function alertFor(status: number, body: string): Alert | undefined {
  const { type, message = "", details } = failureIn(body);
  const coded = BY_CODE.get(details?.error_code);
  if (coded) return coded;
  if (status === 401 || status === 403) return "key_rejected";
  if (status === 402) return "credit_spent";
  if (status === 404) return type === "not_found_error" ? "model_retired" : "api_refuses";
  if (status !== 400 || MISSHAPEN.test(message)) return undefined;
  // These two have no code. If their words change, the owner is still told, and is sent the words.
  if (/credit balance/i.test(message)) return "credit_spent";
  return /usage limit/i.test(message) ? "own_limit" : "api_refuses";
}
