import { EventEmitter, once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { json, text } from "node:stream/consumers";
import { VISITOR_HEADER } from "../../contract/gateway.ts";
import { explain, log } from "../../contract/log.ts";
import { post } from "../../contract/post.ts";
import { HttpError, readJson, sendJson } from "../http.ts";
import type { Raise } from "../owner/alerts.ts";
import type { Ledger } from "./ledger.ts";
import { usageOf } from "./meter.ts";
import { costOf, dollars, type Nanos, type Price, worstCase } from "./prices.ts";
import { CountRequest, MessageRequest, mostInputTokens } from "./request.ts";

export interface Upstream {
  url: string;
  apiKey?: string | undefined;
  prices: Record<string, Price>;
}

/** Where a reply goes as it arrives. */
interface Sink {
  start(): void;
  write(chunk: Uint8Array): void;
}

export const API_VERSION = "2026-10-21";
const DEADLINE_MS = 120_000;
/** Some models charge more for each token of a longer prompt. */
const MAX_INPUT_TOKENS = 100_000;
/** How long a call waits for those under way to give back what they reserved and did not need. */
const WAIT_FOR_REFUNDS_MS = 8000;
const WARN_AT = 0.8;
/** Failures that come before a request is sent, so that it cannot have been billed. */
const BEFORE_SENDING = ["getaddrinfo", "connect"];
const FAULTS: Record<number, { alert: Parameters<Raise>[0]; meaning: string }> = {
  401: { alert: "key_rejected", meaning: "it rejects the API key" },
  402: { alert: "key_rejected", meaning: "it rejects the API key" },
  403: { alert: "key_rejected", meaning: "it rejects the API key" },
  404: { alert: "model_retired", meaning: "it does not know the model" },
};

/** The Messages API for both agents, with the key added and every call entered in the ledger. */
export class Gateway {
  #upstream: Upstream;
  #ledger: Ledger;
  #raise: Raise;
  /** What is reserved for the calls under way. */
  #underWay: Nanos = 0;
  #events = new EventEmitter().setMaxListeners(0);

  constructor(upstream: Upstream, ledger: Ledger, raise: Raise) {
    this.#upstream = upstream;
    this.#ledger = ledger;
    this.#raise = raise;
  }

  async messages(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const message = await readJson(request, MessageRequest);
    await this.call(message, String(request.headers[VISITOR_HEADER] ?? "unnamed").slice(0, 64), {
      start: () =>
        response.writeHead(200, { "content-type": message.stream ? "text/event-stream" : "application/json" }),
      write: (chunk) => response.write(chunk),
    });
    response.end();
  }

  /** Free, and so the way to prove the whole path, the key and the model's id. */
  async countTokens(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const message = await readJson(request, CountRequest);
    this.#admit(message.model);
    const reply = await this.#send("/v1/messages/count_tokens", message, () => {});
    sendJson(response, 200, await json(reply));
  }

  /** Gives the reply's body. */
  async call(message: MessageRequest, visitor: string, sink?: Sink): Promise<string> {
    const price = this.#admit(message.model);
    const inputTokens = mostInputTokens(message, Buffer.byteLength(JSON.stringify(message)));
    if (inputTokens > MAX_INPUT_TOKENS)
      throw new HttpError(413, `A request may hold at most ${MAX_INPUT_TOKENS} tokens.`);
    const worst = worstCase(inputTokens, message.max_tokens, price);
    const call = await this.#reserve(visitor, message.model, worst);
    try {
      const reply = await this.#send("/v1/messages", message, () => this.#settle(call, 0));
      sink?.start();
      // Read to the end even if the edge hangs up: the call is billed anyway, and its usage comes last.
      const chunks: Uint8Array[] = [];
      for await (const chunk of reply) {
        chunks.push(chunk);
        sink?.write(chunk);
      }
      const body = Buffer.concat(chunks).toString();
      const usage = usageOf(body, message.stream === true);
      if (usage) this.#settle(call, costOf(usage, price));
      return body;
    } finally {
      this.#underWay -= worst;
      this.#events.emit("ended");
      this.#warnOfSpending(0);
    }
  }

  #admit(model: string): Price {
    const { apiKey, prices } = this.#upstream;
    if (!apiKey) throw new HttpError(402, "The secretary has no API key.", "no_key");
    if (!Object.hasOwn(prices, model)) throw new HttpError(400, "That model has no price, so it cannot be used.");
    return prices[model] as Price;
  }

  async #reserve(visitor: string, model: string, amount: Nanos): Promise<number> {
    for (let signal: AbortSignal | undefined; ; ) {
      const call = this.#ledger.reserve(visitor, model, amount, new Date());
      if (typeof call === "number") {
        this.#underWay += amount;
        return call;
      }
      signal ??= AbortSignal.timeout(WAIT_FOR_REFUNDS_MS);
      if (this.#underWay === 0 || signal.aborted) {
        if (call === "budget_spent") this.#warnOfSpending(amount);
        throw new HttpError(402, "This call could pass a spending cap.", call);
      }
      await once(this.#events, "ended", { signal }).catch(() => {});
    }
  }

  /** If this cannot be written, the call stays charged in full. */
  #settle(call: number, cost: Nanos): void {
    try {
      this.#ledger.settle(call, cost);
    } catch (error) {
      log(`Could not settle a call: ${explain(error)}`);
    }
  }

  /** A cap is reached once a call is refused, since nothing can spend its very last cent. */
  #warnOfSpending(refused: Nanos): void {
    for (const { period, name, spent, cap } of this.#ledger.standing(new Date())) {
      const settled = spent - this.#underWay;
      if (cap === 0 || settled < cap * WARN_AT) continue;
      const details = `${dollars(settled)} of the ${dollars(cap)} for ${name} is spent.`;
      this.#raise(`${period}_nearly_spent`, details, `${name} ${cap}`);
      if (settled + refused >= cap) this.#raise(`${period}_spent`, details, `${name} ${cap}`);
    }
  }

  async #send(path: string, message: { model: string }, notBilled: () => void): Promise<IncomingMessage> {
    const { url, apiKey } = this.#upstream;
    const headers = { authorization: `Bearer ${apiKey}`, "anthropic-version": API_VERSION };
    // Written afresh from what was checked, so the API cannot read something that we did not.
    const body = JSON.stringify(message);
    const reply = await post(url + path, headers, body, DEADLINE_MS).catch((error) => {
      if ((error.errors ?? [error]).every(({ syscall = "" }) => BEFORE_SENDING.includes(syscall))) notBilled();
      // An error may name the address, so its words stay in the office.
      log(`The model's API cannot be reached: ${explain(error)}`);
      throw new HttpError(502, "The model's API cannot be reached: the office's log has the cause.");
    });
    const status = reply.statusCode ?? 0;
    if (status === 200) return reply;
    // A timeout on the way may hide a call that ran. Any other failure is free.
    if (status !== 504) notBilled();
    // The API's own words may describe the owner's account, so they stay in the office.
    const words = `For ${message.model}, the model's API answered ${status}: ${(await text(reply)).slice(0, 500)}`;
    log(words);
    const fault = FAULTS[status];
    if (fault) this.#raise(fault.alert, words);
    throw new HttpError(
      502,
      `The model's API answered ${status}: ${fault?.meaning ?? "the office's log has its words"}.`,
    );
  }
}
