import { EventEmitter, once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { finished } from "node:stream/promises";
import { VISITOR_HEADER } from "../../protocol/gateway.ts";
import { explain, log } from "../../runtime/program.ts";
import { dayOf } from "../../runtime/time.ts";
import { HttpError, readJson, sendJson } from "../http.ts";
import type { Alert, Raise } from "../owner/alerts.ts";
import { Breaker } from "./breaker.ts";
import type { Ledger } from "./ledger.ts";
import { costOf, dollars, type Nanos, type Price, usageOf, worstCase } from "./prices.ts";
import { CountRequest, MessageRequest, mostInputTokens } from "./request.ts";
import { alertFor, post, type Upstream } from "./upstream.ts";

interface Reservation {
  id: number;
  visitor: string;
  amount: Nanos;
  /** Tells the model's breaker how the call went. */
  note(answered: boolean): void;
}

/** Where a reply goes as it arrives. */
interface Sink {
  start(): void;
  write(chunk: Uint8Array): void;
}

const COUNT_PATH = "/v1/messages/count_tokens";
const DEADLINE_MS = 120_000;
/** The smallest context of any model whose price is built in. */
const MAX_INPUT_TOKENS = 200_000;
/** How long a call waits for those under way to give back what they reserved and did not need. */
const WAIT_FOR_REFUNDS_MS = 8000;
const WARN_AT = 0.8;
const MEANINGS: Partial<Record<Alert, string>> = {
  key_rejected: "it rejects the API key",
  model_retired: "it does not know the model",
};

/** The Messages API for both agents, with the key added and every call entered in the ledger. */
export class Gateway {
  #upstream: Upstream;
  #ledger: Ledger;
  #raise: Raise;
  #underWay = new Set<Reservation>();
  /** One for each model, since one can be overloaded while another is not. */
  #breakers = new Map<string, Breaker>();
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
    const reply = await this.#send(COUNT_PATH, message);
    if (reply.statusCode !== 200) throw await this.#refusal(message.model, reply);
    sendJson(response, 200, JSON.parse(await text(reply)));
  }

  /** Gives the reply's body. */
  async call(message: MessageRequest, visitor: string, sink?: Sink): Promise<string> {
    const price = this.#admit(message.model);
    const inputTokens = mostInputTokens(message, Buffer.byteLength(JSON.stringify(message)));
    if (inputTokens > MAX_INPUT_TOKENS)
      throw new HttpError(413, `A request may hold at most ${MAX_INPUT_TOKENS} tokens.`);
    const worst = worstCase(inputTokens, message.max_tokens, price);
    const reservation = await this.#reserve(visitor, message.model, worst);
    const { note } = reservation;
    // A silent call has failed its visitor, but is still read to the end: it is billed anyway, and its usage comes last.
    const silence = setTimeout(note, this.#upstream.patienceMs, false);
    let cost: Nanos | undefined = 0;
    try {
      const reply = await this.#send("/v1/messages", message, () => {
        cost = undefined;
      });
      const { statusCode: status = 500 } = reply;
      if (status !== 200) {
        // A timeout on the way may hide a call that ran. Any other failure is free.
        if (status !== 504) cost = 0;
        note(status < 500);
        throw await this.#refusal(message.model, reply);
      }
      sink?.start();
      const chunks: Uint8Array[] = [];
      const broken = await finished(
        reply.on("data", (chunk) => {
          silence.refresh();
          chunks.push(chunk);
          sink?.write(chunk);
        }),
      ).catch((error: Error) => error);
      const body = Buffer.concat(chunks).toString();
      const { usage, isWhole } = usageOf(body, message);
      cost = usage && costOf(usage, price);
      note(isWhole);
      if (broken) throw broken;
      return body;
    } finally {
      clearTimeout(silence);
      note(false);
      if (cost !== undefined) this.#settle(reservation.id, cost);
      this.#underWay.delete(reservation);
      this.#events.emit("ended");
      this.#warnOfSpending(0);
    }
  }

  #breakerOf(model: string): Breaker {
    const probe = async (): Promise<boolean> => {
      const hello = { model, messages: [{ role: "user", content: "Hello" }] };
      const { statusCode = 500 } = (await post(this.#upstream, COUNT_PATH, hello, this.#upstream.patienceMs)).resume();
      return statusCode < 500;
    };
    const alert = (): void => this.#raise("api_down", `Calls to ${model} fail. The office's log has the cause.`);
    const breaker = this.#breakers.get(model) ?? new Breaker(probe, alert);
    this.#breakers.set(model, breaker);
    return breaker;
  }

  #admit(model: string): Price {
    const { apiKey, prices } = this.#upstream;
    if (!apiKey) throw new HttpError(402, "The secretary has no API key.", "no_key");
    if (!Object.hasOwn(prices, model)) throw new HttpError(400, "That model has no price, so it cannot be used.");
    return prices[model] as Price;
  }

  async #reserve(visitor: string, model: string, amount: Nanos): Promise<Reservation> {
    const breaker = this.#breakerOf(model);
    for (let signal: AbortSignal | undefined; ; ) {
      if (breaker.isStopped) throw new HttpError(503, "The model's API is down.", "api_down");
      const call = this.#ledger.reserve(visitor, model, amount, new Date());
      if (typeof call === "number") {
        const reservation = { id: call, visitor, amount, note: breaker.begin() };
        this.#underWay.add(reservation);
        return reservation;
      }
      signal ??= AbortSignal.timeout(WAIT_FOR_REFUNDS_MS);
      const mayFit = [...this.#underWay].some((other) => call !== "visitor_budget_spent" || other.visitor === visitor);
      if (!mayFit || signal.aborted) {
        if (call === "budget_spent") this.#warnOfSpending(amount);
        if (call === "rationed") this.#raise("budget_rationed", "See what was asked with: doorman report");
        throw new HttpError(402, "This call could pass a spending cap.", call === "rationed" ? "budget_spent" : call);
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
    const reserved = [...this.#underWay].reduce((sum, { amount }) => sum + amount, 0);
    for (const { period, name, spent, cap } of this.#ledger.standing(new Date())) {
      const settled = spent - reserved;
      if (cap === 0 || settled < cap * WARN_AT) continue;
      const details = `${dollars(settled)} of the ${dollars(cap)} for ${name} is spent.`;
      this.#raise(`${period}_nearly_spent`, details, `${name} ${cap}`);
      if (settled + refused >= cap) this.#raise(`${period}_spent`, details, `${name} ${cap}`);
    }
  }

  #send(path: string, message: object, onConnected?: () => void): Promise<IncomingMessage> {
    return post(this.#upstream, path, message, DEADLINE_MS, onConnected).catch((error) => {
      // An error may name the address, so its words stay in the office.
      log(`The model's API cannot be reached: ${explain(error)}`);
      throw new HttpError(502, "The model's API cannot be reached: the office's log has the cause.");
    });
  }

  async #refusal(model: string, reply: IncomingMessage): Promise<HttpError> {
    const { statusCode: status = 500 } = reply;
    const body = await text(reply);
    // The API's own words may describe the owner's account, so they stay in the office.
    const words = `For ${model}, the model's API answered ${status}: ${body.slice(0, 500)}`;
    log(words);
    const alert = alertFor(status, body);
    const isRetired = alert === "model_retired";
    if (alert) this.#raise(alert, words, isRetired ? `${model} ${dayOf(Date.now())}` : undefined);
    const isLasting = alert || (status >= 400 && status < 408);
    return new HttpError(
      502,
      `The model's API answered ${status}: ${(alert && MEANINGS[alert]) ?? "the office's log has its words"}.`,
      isRetired ? "model_retired" : isLasting ? "api_refused" : undefined,
    );
  }
}
