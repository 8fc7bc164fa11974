import * as z from "zod/mini";
import { type Order, type Orders, withOrder } from "../../protocol/backoffice.ts";
import type { Exchanges } from "../../protocol/records.ts";
import { type Route, readJson, sendJson } from "../http.ts";
import type { Raise } from "../owner/alerts.ts";
import type { Quota } from "./quota.ts";
import { Entries, name, type Records } from "./records.ts";
import type { Store } from "./store.ts";

const Request = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("entries"), entries: Entries }),
  z.strictObject({ type: z.literal("action"), visitor: name }),
  z.strictObject({
    type: z.literal("heartbeat"),
    inLobby: z.boolean(),
    orders: z.array(
      z.union([
        z.strictObject({ kind: z.enum(["pause", "resume"]) }),
        z.strictObject({ kind: z.enum(["ban", "unban"]), address: name }),
      ]),
    ),
  }),
]);

/** Three missed beats. */
const STALE_MS = 45_000;

interface Parts {
  store: Store;
  records: Records;
  quota: Quota;
  raise: Raise;
}

/** Takes the doorman's records, its claims on the quota and its heartbeat. */
export class EdgeRoute {
  #parts: Parts;
  #inLobbyAt = -Infinity;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get doormanInLobby(): boolean {
    return performance.now() - this.#inLobbyAt < STALE_MS;
  }

  serve: Route = async (request, response) => sendJson(response, 200, this.#reply(await readJson(request, Request)));

  #reply(request: z.infer<typeof Request>): Exchanges[keyof Exchanges][1] {
    const { records, quota, raise } = this.#parts;
    if (request.type === "action") return { verdict: quota.claim(request.visitor, "investigation", new Date()) };
    if (request.type === "entries") {
      const { stored, spare } = records.add(request.entries, new Date());
      if (spare > 0) raise("records_dropped", "Either the site is very busy, or somebody is flooding it.");
      return { stored };
    }
    this.#inLobbyAt = request.inLobby ? performance.now() : -Infinity;
    return { orders: this.#keep(request.orders) };
  }

  #keep(news: Order[]): Orders {
    const { store } = this.#parts;
    const orders = news.reduce(withOrder, JSON.parse(store.prepare("SELECT orders FROM orders").get().orders));
    if (news.length > 0) store.prepare("UPDATE orders SET orders = ?").run(JSON.stringify(orders));
    return orders;
  }
}
