import { readFileSync } from "node:fs";
import { type Order, type Orders, withOrder } from "../../protocol/backoffice.ts";
import type { GatewayAccess } from "../../protocol/gateway.ts";
import { type ActionVerdict, type Exchanges, RECORDS_PATH } from "../../protocol/records.ts";
import { explain, log } from "../../runtime/program.ts";
import { assertSafe } from "./a2a.ts";
import { Rejected, replaceFile } from "./spool.ts";

const DEADLINE_MS = 10_000;
/** How long a visitor waits to learn that an office which was unreachable still is. */
const PROBE_DEADLINE_MS = 3000;
const HEARTBEAT_EVERY_MS = 15_000;
/** Sooner after a failure, so that an office that starts late does not take the doorman for absent. */
const HEARTBEAT_RETRY_MS = 500;

interface Saved {
  kept: Orders;
  /** In force already, but not yet kept by the office. */
  unsent: Order[];
}

function readOrders(file: string): Saved {
  try {
    const { kept, unsent } = JSON.parse(readFileSync(file, "utf8"));
    return { kept: { paused: kept.paused, banned: [...kept.banned] }, unsent: [...unsent] };
  } catch {
    // The first heartbeat brings the office's.
    return { kept: { paused: false, banned: [] }, unsent: [] };
  }
}

/** The secretary's records route, and whether it can be reached. */
export class Office {
  #access: GatewayAccess;
  #inLobby: () => boolean;
  #reachable = true;
  #ordersFile: string;
  #saved: Saved;
  #beats = 0;
  #nextBeat: NodeJS.Timeout | undefined;

  constructor(access: GatewayAccess, inLobby: () => boolean, ordersFile: string) {
    assertSafe(access.url);
    this.#access = access;
    this.#inLobby = inLobby;
    this.#ordersFile = ordersFile;
    this.#saved = readOrders(ordersFile);
  }

  get orders(): Orders {
    return this.#saved.unsent.reduce(withOrder, this.#saved.kept);
  }

  order(order: Order): void {
    this.#save({ ...this.#saved, unsent: [...this.#saved.unsent, order] });
    void this.heartbeat();
  }

  /** On disk, so that they hold after a restart while the office is down. */
  #save(saved: Saved): void {
    const text = JSON.stringify(saved);
    if (text !== JSON.stringify(this.#saved)) replaceFile(this.#ordersFile, text);
    this.#saved = saved;
  }

  async ask<Type extends keyof Exchanges>(
    type: Type,
    body: Exchanges[Type][0],
    deadlineMs: number = DEADLINE_MS,
  ): Promise<Exchanges[Type][1]> {
    const { url, token } = this.#access;
    const sent = fetch(url + RECORDS_PATH, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify({ type, ...body }),
      redirect: "error",
      signal: AbortSignal.timeout(deadlineMs),
    });
    const response = await sent.catch((error) => {
      if (this.#reachable) log(`The office cannot be reached: ${explain(error)}`);
      this.#reachable = false;
      throw error;
    });
    this.#reachable = true;
    const Failure = [400, 413].includes(response.status) ? Rejected : Error;
    if (!response.ok) throw new Failure(`The office answered ${response.status}: ${await response.text()}`);
    return (await response.json()) as Exchanges[Type][1];
  }

  /** Asks for one of the visitor's actions, to spend on an investigation. */
  async claim(visitor: string): Promise<ActionVerdict> {
    return (await this.ask("action", { visitor })).verdict;
  }

  /** Each beat sets the time of the next. */
  async heartbeat(deadlineMs: number = DEADLINE_MS): Promise<void> {
    const [beat, orders] = [++this.#beats, this.#saved.unsent];
    // A failure has been noted, and the next beat tries again.
    const reply = await this.ask("heartbeat", { inLobby: this.#inLobby(), orders }, deadlineMs).catch(() => {});
    if (beat !== this.#beats) return;
    clearTimeout(this.#nextBeat);
    this.#nextBeat = setTimeout(() => this.heartbeat(), reply ? HEARTBEAT_EVERY_MS : HEARTBEAT_RETRY_MS);
    if (reply) this.#save({ kept: reply.orders, unsent: this.#saved.unsent.slice(orders.length) });
  }

  /** Spares a visitor the model's whole timeout when the tailnet drops packets in silence. */
  async isReachable(): Promise<boolean> {
    if (!this.#reachable) await this.heartbeat(PROBE_DEADLINE_MS);
    return this.#reachable;
  }
}
