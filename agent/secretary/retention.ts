import { DIGEST_KEY } from "./activity/digest.ts";
import { DAY, dayOf } from "./calendar/clock.ts";
import type { Outbox } from "./mail/outbox.ts";
import { type Store, transaction } from "./store.ts";

export interface Erased {
  /** Cloaks. */
  addresses: string[];
  records: number;
  requests: number;
}

/** An alert about a month must be remembered for as long as that month lasts. */
const ALERT_DAYS = 32;

/** Takes visitors' data out of the store: when it is old, and when the owner asks. What was spent stays. */
export class Retention {
  #store: Store;
  #outbox: Outbox | undefined;
  #keepDays: number;

  constructor(store: Store, outbox: Outbox | undefined, keepDays: number) {
    this.#store = store;
    this.#outbox = outbox;
    this.#keepDays = keepDays;
  }

  expire(now: Date): void {
    const ago = (days: number): number => now.getTime() - days * DAY;
    const before = dayOf(ago(this.#keepDays));
    for (const table of ["records", "record_bytes", "calls"]) this.#run(`DELETE FROM ${table} WHERE day < ?`, before);
    this.#run("DELETE FROM requests WHERE coalesce(end_ms, created_ms) < ?", ago(this.#keepDays));
    this.#run("DELETE FROM tasks WHERE at_ms < ?", ago(1));
    this.#run("DELETE FROM alerts WHERE day < ?", dayOf(ago(ALERT_DAYS)));
    this.#outbox?.expire(before);
  }

  /** `who` is a mail address, a nick or a cloak. All that came from the same network addresses goes with it. */
  forget(who: string, really: boolean): Erased {
    const addresses: string[] = this.#store
      .prepare(
        `SELECT visitor FROM records WHERE visitor != '' AND (visitor = ?1 OR nick = ?1 COLLATE NOCASE)
         UNION SELECT visitor FROM requests WHERE visitor = ?1 OR email = ?1 COLLATE NOCASE`,
      )
      .all(who)
      .map(({ visitor }) => visitor);
    const list = JSON.stringify(addresses);
    const theirs = "visitor IN (SELECT value FROM json_each(?))";
    const count = (table: string): number =>
      this.#store.prepare(`SELECT count(*) AS n FROM ${table} WHERE ${theirs}`).get(list).n;
    const erased = { addresses, records: count("records"), requests: count("requests") };
    if (!really) return erased;
    transaction(this.#store, () => {
      for (const table of ["records", "requests"]) this.#run(`DELETE FROM ${table} WHERE ${theirs}`, list);
      for (const table of ["calls", "actions"])
        this.#run(`UPDATE ${table} SET visitor = 'forgotten' WHERE ${theirs}`, list);
      for (const address of addresses) this.#outbox?.forget(address);
      // A digest quotes visitors. It is written again within the hour, from what is left.
      if (addresses.length > 0) this.#outbox?.withdraw(DIGEST_KEY);
    });
    // The write-ahead log still holds the old pages.
    this.#store.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    return erased;
  }

  #run(sql: string, value: string | number): void {
    this.#store.prepare(sql).run(value);
  }
}
