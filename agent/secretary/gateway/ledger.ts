import type { Refusal } from "../../protocol/gateway.ts";
import { DAY, dayOf } from "../../runtime/time.ts";
import { type Store, transaction, unsyncedTransaction } from "../store/store.ts";
import type { Nanos } from "./prices.ts";
import type { Shares, Standing } from "./shares.ts";

export interface Caps {
  day: Nanos;
  month: Nanos;
}

/** One visitor gets this fraction of a day, and can pass it by one call at most. */
const VISITOR_SHARES = 5;

/** Every call is charged its worst case before it is made, and refunded once its real cost is known. Days are UTC. */
export class Ledger {
  #store: Store;
  readonly caps: Caps;

  #shares: Shares | undefined;

  /** Without `shares`, it is first come, first served. */
  constructor(store: Store, caps: Caps, shares?: Shares) {
    this.#shares = shares;
    this.#store = store;
    this.caps = caps;
  }

  standing(now: Date): Standing[] {
    const day = this.#dayOf(now);
    return (["day", "month"] as const).map((period) => {
      const name = period === "day" ? day : day.slice(0, 7);
      const spent = this.#value<Nanos>(
        "SELECT coalesce(sum(spent_nanos), 0) FROM days WHERE day BETWEEN ?1 AND ?1 || '~'",
        name,
      );
      return { period, name, spent, cap: this.caps[period] };
    });
  }

  /** Gives the call's id, or the reason that it cannot be afforded. */
  reserve(visitor: string, model: string, amount: Nanos, now: Date): number | Refusal | "rationed" {
    return transaction(this.#store, () => {
      const at = now.toISOString();
      const day = this.#dayOf(now);
      const standing = this.standing(now);
      if (standing.some(({ spent, cap }) => spent + amount > cap)) return "budget_spent";
      // A worst case can be larger than a whole share, so this call's is left out. Those of their unsettled calls
      // count, or many calls at once would all be let through.
      const theirs = this.#value<Nanos>(
        "SELECT total(coalesce(settled_nanos, reserved_nanos)) FROM calls WHERE day = ? AND visitor = ?",
        day,
        visitor,
      );
      if (theirs * VISITOR_SHARES >= this.caps.day) return "visitor_budget_spent";
      if (this.#shares && !this.#shares.admits(visitor, model, theirs, standing, now)) return "rationed";
      this.#charge(day, amount);
      const insert = "INSERT INTO calls (at, day, visitor, model, reserved_nanos) VALUES (?, ?, ?, ?, ?)";
      return Number(this.#store.prepare(insert).run(at, day, visitor, model, amount).lastInsertRowid);
    });
  }

  /** A call that is never settled stays charged in full. */
  settle(id: number, cost: Nanos): void {
    // Not synced: lost in a power cut, it leaves the call charged in full.
    unsyncedTransaction(this.#store, () => {
      const call = this.#store.prepare("SELECT * FROM calls WHERE id = ? AND settled_nanos IS NULL").get(id);
      if (!call) return;
      this.#charge(call.day, cost - call.reserved_nanos);
      // A free call leaves no row, or an edge could fill the disk with calls that fail.
      if (cost === 0) this.#store.prepare("DELETE FROM calls WHERE id = ?").run(id);
      else this.#store.prepare("UPDATE calls SET settled_nanos = ? WHERE id = ?").run(cost, id);
    });
  }

  /** A clock that is set back over midnight must not reopen yesterday. A day further ahead was a wrong reading. */
  #dayOf(now: Date): string {
    const tomorrow = dayOf(now.getTime() + DAY);
    return this.#value<number>("SELECT count(*) FROM days WHERE day = ?", tomorrow) ? tomorrow : dayOf(now);
  }

  #charge(day: string, amount: Nanos): void {
    const add =
      "INSERT INTO days VALUES (?, ?) ON CONFLICT DO UPDATE SET spent_nanos = spent_nanos + excluded.spent_nanos";
    this.#store.prepare(add).run(day, amount);
  }

  #value<T>(query: string, ...values: string[]): T {
    return Object.values(this.#store.prepare(query).get(...values))[0] as T;
  }
}
