import type { ActionVerdict } from "../../contract/records.ts";
import { HOUR } from "../calendar/clock.ts";
import { type Store, transaction } from "../store.ts";

export interface ActionLimits {
  visitor: number;
  site: number;
}

/** Counts investigations and hand-offs over the last hour. The site's limit also bounds the table. */
export class Quota {
  #store: Store;
  #limits: ActionLimits;

  constructor(store: Store, limits: ActionLimits) {
    this.#store = store;
    this.#limits = limits;
  }

  claim(visitor: string, now: Date): ActionVerdict {
    return transaction(this.#store, () => {
      // After a clock is set back, these would otherwise count for longer than an hour.
      this.#store.prepare("UPDATE actions SET at_ms = ?1 WHERE at_ms > ?1").run(now.getTime());
      this.#store.prepare("DELETE FROM actions WHERE at_ms <= ?").run(now.getTime() - HOUR);
      const used = this.#store
        .prepare("SELECT count(*) AS site, total(visitor = ?) AS theirs FROM actions")
        .get(visitor);
      if (used.theirs >= this.#limits.visitor) return "visitor_limit";
      if (used.site >= this.#limits.site) return "site_limit";
      this.#store.prepare("INSERT INTO actions VALUES (?, ?)").run(now.getTime(), visitor);
      return "granted";
    });
  }
}
