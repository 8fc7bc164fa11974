import { json, text } from "node:stream/consumers";
import { type Order, type Orders, withOrder } from "../../contract/backoffice.ts";
import type { GatewayAccess } from "../../contract/gateway.ts";
import { explain, log } from "../../contract/log.ts";
import { post } from "../../contract/post.ts";
import { type Exchanges, RECORDS_PATH } from "../../contract/records.ts";
import { assertSafe } from "./a2a.ts";

const DEADLINE_MS = 10_000;
/** How long a visitor waits to learn that an office which was unreachable still is. */
const PROBE_DEADLINE_MS = 3000;
const HEARTBEAT_EVERY_MS = 15_000;
/** Sooner after a failure, so that an office that starts late does not take the doorman for absent. */
const HEARTBEAT_RETRY_MS = 500;

/** The secretary's records route, and whether it can be reached. */
export class Office {
  #access: GatewayAccess;
  #inLobby: () => boolean;
  #reachable = true;
  #kept: Orders = { paused: false, banned: [] };
  /** In force already, but not yet kept by the office. */
  #unsent: Order[] = [];
  #beats = 0;
  #nextBeat: NodeJS.Timeout | undefined;

  constructor(access: GatewayAccess, inLobby: () => boolean) {
    assertSafe(access.url);
    this.#access = access;
    this.#inLobby = inLobby;
  }

  get orders(): Orders {
    return this.#unsent.reduce(withOrder, this.#kept);
  }

  order(order: Order): void {
    this.#unsent.push(order);
    void this.heartbeat();
  }

  async ask<Type extends keyof Exchanges>(
    type: Type,
    body: Exchanges[Type][0],
    deadlineMs: number = DEADLINE_MS,
  ): Promise<Exchanges[Type][1]> {
    const { url, token } = this.#access;
    const sent = post(
      url + RECORDS_PATH,
      { authorization: `Bearer ${token}` },
      JSON.stringify({ type, ...body }),
      deadlineMs,
    );
    const response = await sent.catch((error) => {
      if (this.#reachable) log(`The office cannot be reached: ${explain(error)}`);
      this.#reachable = false;
      throw error;
    });
    this.#reachable = true;
    if (response.statusCode !== 200)
      throw new Error(`The office answered ${response.statusCode}: ${await text(response)}`);
    return (await json(response)) as Exchanges[Type][1];
  }

  /** Each beat sets the time of the next. */
  async heartbeat(deadlineMs: number = DEADLINE_MS): Promise<void> {
    const [beat, orders] = [++this.#beats, [...this.#unsent]];
    // A failure has been noted, and the next beat tries again.
    const reply = await this.ask("heartbeat", { inLobby: this.#inLobby(), orders }, deadlineMs).catch(() => {});
    if (beat !== this.#beats) return;
    clearTimeout(this.#nextBeat);
    this.#nextBeat = setTimeout(() => this.heartbeat(), reply ? HEARTBEAT_EVERY_MS : HEARTBEAT_RETRY_MS);
    if (!reply) return;
    this.#kept = reply.orders;
    this.#unsent.splice(0, orders.length);
  }

  /** Spares a visitor the model's whole timeout when the tailnet drops packets in silence. */
  async isReachable(): Promise<boolean> {
    if (!this.#reachable) await this.heartbeat(PROBE_DEADLINE_MS);
    return this.#reachable;
  }
}
