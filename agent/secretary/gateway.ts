import type { IncomingMessage, ServerResponse } from "node:http";
import { VISITOR_HEADER } from "../contract/gateway.ts";
import { explain, log } from "../contract/log.ts";
import { HttpError, readJson, sendJson } from "./http.ts";
import type { Ledger } from "./ledger.ts";
import { usageOf } from "./meter.ts";
import { costOf, type Price, worstCase } from "./prices.ts";
import { CountRequest, MessageRequest, mostInputTokens } from "./request.ts";

export interface Upstream {
  url: string;
  apiKey?: string | undefined;
  prices: Record<string, Price>;
}

const API_VERSION = "2026-10-21";
const DEADLINE_MS = 120_000;
/** Failures that come before a request is sent, so that it cannot have been billed. */
const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$/;
const MEANINGS: Record<number, string> = { 401: "it rejects the API key", 404: "it does not know the model" };

/** The Messages API for the edge, with the key added and every call entered in the ledger. */
export class Gateway {
  #upstream: Upstream;
  #ledger: Ledger;

  constructor(upstream: Upstream, ledger: Ledger) {
    this.#upstream = upstream;
    this.#ledger = ledger;
  }

  async messages(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const message = await readJson(request, MessageRequest);
    const price = this.#admit(message.model);
    // Written afresh from what was checked, so the API cannot read something that we did not.
    const body = JSON.stringify(message);
    const visitor = String(request.headers[VISITOR_HEADER] ?? "unnamed").slice(0, 64);
    const worst = worstCase(mostInputTokens(message, Buffer.byteLength(body)), message.max_tokens, price);
    const call = this.#ledger.reserve(visitor, message.model, worst, new Date());
    if (typeof call === "string") throw new HttpError(402, "This call could pass a spending cap.", call);

    const reply = await this.#send("/v1/messages", body, () => this.#ledger.settle(call, 0));
    response.writeHead(200, { "content-type": message.stream ? "text/event-stream" : "application/json" });
    // Read to the end even if the edge hangs up: the call is billed anyway, and its usage comes last.
    const chunks: Uint8Array[] = [];
    for await (const chunk of reply.body ?? []) {
      chunks.push(chunk);
      response.write(chunk);
    }
    const usage = usageOf(Buffer.concat(chunks).toString(), message.stream === true);
    if (usage) this.#ledger.settle(call, costOf(usage, price));
    response.end();
  }

  /** Free, and so the way to prove the whole path, the key and the model's id. */
  async countTokens(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const message = await readJson(request, CountRequest);
    this.#admit(message.model);
    const reply = await this.#send("/v1/messages/count_tokens", JSON.stringify(message), () => {});
    sendJson(response, 200, await reply.json());
  }

  #admit(model: string): Price {
    const { apiKey, prices } = this.#upstream;
    if (!apiKey) throw new HttpError(402, "The secretary has no API key.", "no_key");
    if (!Object.hasOwn(prices, model)) throw new HttpError(400, "That model has no price, so it cannot be used.");
    return prices[model] as Price;
  }

  async #send(path: string, body: string, notBilled: () => void): Promise<Response> {
    const { url, apiKey } = this.#upstream;
    const reply = await fetch(url.replace(/\/+$/, "") + path, {
      method: "POST",
      headers: {
        authorization: `Bearer ${apiKey}`,
        "anthropic-version": API_VERSION,
        "content-type": "application/json",
      },
      body,
      redirect: "manual",
      signal: AbortSignal.timeout(DEADLINE_MS),
    }).catch((error) => {
      if (NEVER_SENT.test(error.cause?.code)) notBilled();
      throw new HttpError(502, `The model's API cannot be reached: ${explain(error)}`);
    });
    if (reply.ok) return reply;
    // A timeout on the way may hide a call that ran. Any other failure is free.
    if (reply.status !== 504) notBilled();
    // The API's own words may describe the owner's account, so they stay in the office.
    log(`The model's API answered ${reply.status}: ${(await reply.text()).slice(0, 500)}`);
    const meaning = MEANINGS[reply.status] ?? "the office's log has its words";
    throw new HttpError(502, `The model's API answered ${reply.status}: ${meaning}.`);
  }
}
