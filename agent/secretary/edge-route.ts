import * as z from "zod/mini";
import { log } from "../contract/log.ts";
import type { Exchanges } from "../contract/records.ts";
import { type Route, readJson, sendJson } from "./http.ts";
import type { Quota } from "./quota.ts";
import { Entries, name, type Records } from "./records.ts";

const Request = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("entries"), entries: Entries }),
  z.strictObject({ type: z.literal("action"), visitor: name }),
  z.strictObject({ type: z.literal("heartbeat"), inLobby: z.boolean() }),
]);

/** Three missed beats. */
const STALE_MS = 45_000;

/** Takes the doorman's records, its claims on the quota and its heartbeat. */
export class EdgeRoute {
  #records: Records;
  #quota: Quota;
  #inLobbyAt = -Infinity;

  constructor(records: Records, quota: Quota) {
    this.#records = records;
    this.#quota = quota;
  }

  get doormanInLobby(): boolean {
    return performance.now() - this.#inLobbyAt < STALE_MS;
  }

  serve: Route = async (request, response) => sendJson(response, 200, this.#reply(await readJson(request, Request)));

  #reply(request: z.infer<typeof Request>): Exchanges[keyof Exchanges][1] {
    if (request.type === "action") return { verdict: this.#quota.claim(request.visitor, new Date()) };
    if (request.type === "entries") {
      const { stored, dropped } = this.#records.add(request.entries, new Date());
      if (dropped > 0) log(`Dropped ${dropped} records, which were past the day's allowance.`);
      return { stored };
    }
    this.#inLobbyAt = request.inLobby ? performance.now() : -Infinity;
    return {};
  }
}
