import { DAY, dayOf } from "../../runtime/time.ts";
import type { Request } from "../bookings/requests.ts";
import type { Outbox } from "../mail/outbox.ts";
import { DIGEST_KEY } from "../owner/activity.ts";
import { type Store, transaction } from "./store.ts";

export interface Erased {
  requests: Pick<Request, "id" | "state" | "name" | "email">[];
  conversations: { nick: string; visitor: string; day: string; records: number }[];
}

const among = (column: string): string => `${column} IN (SELECT value FROM json_each(?))`;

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

  /** `now` must not be later than the true time. */
  expire(now: Date): void {
    const ago = (days: number): number => now.getTime() - days * DAY;
    const before = dayOf(ago(this.#keepDays));
    for (const table of ["records", "record_bytes", "calls"]) this.#run(`DELETE FROM ${table} WHERE day < ?`, before);
    this.#run("DELETE FROM requests WHERE coalesce(end_ms, created_ms) < ?", ago(this.#keepDays));
    this.#run("DELETE FROM cancellations WHERE at_ms < ?", ago(this.#keepDays));
    this.#run("DELETE FROM tasks WHERE at_ms < ?", ago(1));
    this.#run("DELETE FROM alerts WHERE day < ?", dayOf(ago(ALERT_DAYS)));
    this.#outbox?.expire(before);
  }

  /** `who` is a mail address or a nick, which is one person, or a cloak, which is a whole network. */
  forget(who: string, really: boolean): Erased {
    const { numbers, ids } = this.#dataOf(who);
    const requests = this.#all(`SELECT * FROM requests WHERE ${among("id")} ORDER BY id`, ids);
    const conversations = this.#all(
      `SELECT nick, visitor, min(day) AS day, count(*) AS records FROM records WHERE ${among("number")}
       GROUP BY conversation ORDER BY min(number)`,
      numbers,
    );
    const erased = {
      requests: requests.map(({ id, state, name, email }) => ({ id, state, name, email })),
      conversations,
    };
    if (!really) return erased;
    const cloaks = new Set<string>([who, ...[...requests, ...conversations].map(({ visitor }) => visitor)]);
    transaction(this.#store, () => {
      this.#run(`DELETE FROM records WHERE ${among("number")}`, JSON.stringify(numbers));
      this.#run(`DELETE FROM requests WHERE ${among("id")}`, JSON.stringify(ids));
      for (const { id, request_id, visitor } of requests) this.#outbox?.forget(visitor, `${id} ${request_id} `);
      for (const cloak of cloaks) this.#forgetUnlessShared(cloak);
      // A digest quotes visitors. It is written again within the hour, from what is left.
      if (numbers.length + ids.length > 0) this.#outbox?.withdraw(DIGEST_KEY);
    });
    // The write-ahead log still holds the old pages.
    this.#store.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    return erased;
  }

  /** A person is a nick on a network, with what they sent. Of anyone else's talk, only lines with their address go. */
  #dataOf(who: string): { numbers: number[]; ids: number[] } {
    const word = who.toLowerCase();
    const isNamed = ({ text }: { text: string }): boolean =>
      (text.toLowerCase().match(/[\w.'+-]+@[\p{L}\p{N}.-]*[\p{L}\p{N}]/gu) ?? []).some((found) => found === word);
    const naming = word.includes("@")
      ? this.#all("SELECT number, text FROM records WHERE instr(lower(text), ?)", word).filter(isNamed)
      : [];
    // The audit trail says who sent what, also of requests that do not know their conversation.
    const sendings = `SELECT request_id, email, records.visitor, nick FROM requests JOIN records USING (visitor)
      WHERE (records.conversation = requests.conversation AND requests.conversation != '')
        OR iif(tool IN ('booking', 'contact'), instr(records.text, '"email":' || json_quote(email)), 0)`;
    const people = this.#all(
      `SELECT visitor, nick FROM records WHERE visitor != '' AND (visitor = ?1 OR lower(nick) = ?1)
       UNION SELECT visitor, nick FROM (${sendings}) WHERE lower(email) = ?1`,
      word,
    ).map(({ visitor, nick }) => `${visitor} ${nick}`);
    const theirs = among("visitor || ' ' || nick");
    const talk = this.#all(
      `SELECT number FROM records WHERE conversation IN (SELECT conversation FROM records WHERE ${theirs})`,
      people,
    );
    const sent = this.#all(
      `SELECT id FROM requests WHERE request_id IN (
         SELECT request_id FROM (${sendings}) WHERE ${theirs}
         UNION SELECT request_id FROM requests WHERE ? IN (visitor, lower(email)))`,
      people,
      word,
    );
    return { numbers: [...new Set([...talk, ...naming].map(({ number }) => number))], ids: sent.map(({ id }) => id) };
  }

  #forgetUnlessShared(cloak: string): void {
    const others =
      "SELECT 1 FROM records WHERE visitor = ?1 UNION ALL SELECT 1 FROM requests WHERE visitor = ?1 LIMIT 1";
    if (this.#all(others, cloak).length > 0) return;
    for (const table of ["calls", "actions"])
      this.#run(`UPDATE ${table} SET visitor = 'forgotten' WHERE visitor = ?`, cloak);
    this.#run("DELETE FROM record_bytes WHERE substr(share, instr(share, ' ')) = ' ' || ?", cloak);
    this.#outbox?.forget(cloak);
  }

  #all(sql: string, ...values: (string | unknown[])[]): ReturnType<ReturnType<Store["prepare"]>["all"]> {
    return this.#store
      .prepare(sql)
      .all(...values.map((value) => (Array.isArray(value) ? JSON.stringify(value) : value)));
  }

  #run(sql: string, value: string | number): void {
    this.#store.prepare(sql).run(value);
  }
}
