import { DAY, HOUR } from "../../runtime/time.ts";
import { type Store, unsyncedTransaction } from "./store.ts";

/** A restart, or a clock that is nudged. */
const SLACK_MS = HOUR;
/** A long outage looks like a jump ahead, so a clock that has kept to its story for this long is believed. */
const BELIEVED_AFTER_MS = 7 * DAY;

/** Tells how old things surely are, by holding the machine's clock against the time that the secretary has run. */
export class Ages {
  #store: Store;
  #keptMs: number;
  #uptime = 0;

  constructor(store: Store, keepDays: number) {
    this.#store = store;
    this.#keptMs = keepDays * DAY;
  }

  /** The moment from which to count ages. `uptime` is by a clock that is never set. */
  sureNow(wall: number, uptime: number): number {
    const elapsed = Math.round(uptime - this.#uptime);
    this.#uptime = uptime;
    const last = this.#store.prepare("SELECT * FROM clock").get() ?? this.#first(wall);
    const expected = last.trusted_ms + elapsed;
    const doubted = Math.abs(wall - expected) > SLACK_MS ? last.doubted_ms + elapsed : 0;
    const isBelieved = Math.abs(wall - expected) <= SLACK_MS || doubted >= BELIEVED_AFTER_MS;
    const trusted = isBelieved ? wall : expected;
    // What is written while the clock is behind bears too early a date, and must outlast its true time.
    const [isBehind, isRemembered] = [wall < expected - SLACK_MS, expected < last.earliest_until_ms];
    const earliest = Math.min(isRemembered ? last.earliest_ms : Infinity, isBehind ? wall : Infinity);
    const until = isBehind ? expected + this.#keptMs + DAY : last.earliest_until_ms;
    unsyncedTransaction(this.#store, () => {
      this.#store
        .prepare("INSERT OR REPLACE INTO clock VALUES ('office', ?, ?, ?, ?)")
        .run(trusted, isBelieved ? 0 : doubted, Math.min(earliest, Number.MAX_SAFE_INTEGER), until);
    });
    return Math.min(wall, trusted, earliest + this.#keptMs - DAY);
  }

  /** A database that has no reading yet was last known to run when it was last written to. */
  #first(wall: number): Record<string, number> {
    const { written } = this.#store
      .prepare(
        `SELECT max(at) AS written FROM (
           SELECT unixepoch(max(day), '+1 day') * 1000 AS at FROM records UNION SELECT max(created_ms) FROM requests)`,
      )
      .get();
    const isFar = written !== null && Math.abs(wall - written) > DAY;
    return { trusted_ms: isFar ? written : wall, doubted_ms: 0, earliest_ms: 0, earliest_until_ms: 0 };
  }
}
