import type { ActionVerdict } from "../../protocol/records.ts";
import { HOUR } from "../../runtime/time.ts";
import type { Raise } from "../owner/alerts.ts";
import type { Store } from "./store.ts";

export interface ActionLimits {
  visitor: number;
  site: number;
}

/**
 * Investigations and hand-offs each have the site's limit to themselves. A newcomer's first message is counted, but
 * only their own limit can refuse it: the limit on messages bounds those.
 */
export type Action = "investigation" | "hand-off" | "first message";

/** Counts actions over the last hour. */
export class Quota {
  #store: Store;
  #limits: ActionLimits;
  #raise: Raise;

  constructor(store: Store, limits: ActionLimits, raise: Raise) {
    this.#store = store;
    this.#limits = limits;
    this.#raise = raise;
  }

  /** What claiming so many would give. */
  peek(visitor: string, action: Action, now: Date, count = 1): ActionVerdict {
    // After a clock is set back, these would otherwise count for longer than an hour.
    this.#store.prepare("UPDATE actions SET at_ms = ?1 WHERE at_ms > ?1").run(now.getTime());
    this.#store.prepare("DELETE FROM actions WHERE at_ms <= ?").run(now.getTime() - HOUR);
    const used = this.#store
      .prepare("SELECT total(kind = ?) AS site, total(visitor = ?) AS theirs FROM actions")
      .get(action, visitor);
    if (used.theirs + count > this.#limits.visitor) return "visitor_limit";
    const { site } = this.#limits;
    if (site === 0) return "site_limit";
    if (action === "first message" || used.site + count <= site) return "granted";
    this.#raise(action === "investigation" ? "investigations_limited" : "requests_limited", `It is ${site} an hour.`);
    return "site_limit";
  }

  claim(visitor: string, action: Action, now: Date): ActionVerdict {
    const verdict = this.peek(visitor, action, now);
    if (verdict === "granted")
      this.#store.prepare("INSERT INTO actions VALUES (?, ?, ?)").run(now.getTime(), visitor, action);
    return verdict;
  }
}
