import { randomUUID } from "node:crypto";
import * as z from "zod/mini";
import {
  AUDIT_KINDS,
  type Entry,
  isTalk,
  MAX_DETAIL_CHARACTERS,
  MAX_ENTRIES,
  MAX_ENTRY_CHARACTERS,
  TALK_KINDS,
} from "../../protocol/records.ts";
import { asLabel } from "../../runtime/text.ts";
import { dayOf } from "../../runtime/time.ts";
import { type Store, transaction } from "./store.ts";

export const name = z.string().check(z.maxLength(64));
const detail = z.optional(z.string().check(z.maxLength(MAX_DETAIL_CHARACTERS)));

export const Entries = z
  .array(
    z.strictObject({
      id: z.uuid(),
      at: z.iso.datetime({ precision: 3 }),
      visitor: name,
      nick: name,
      conversation: name,
      kind: z.enum([...TALK_KINDS, ...AUDIT_KINDS]),
      text: z.string().check(z.maxLength(MAX_ENTRY_CHARACTERS)),
      tool: detail,
      outcome: detail,
      ms: z.optional(z.int().check(z.nonnegative())),
    }),
  )
  .check(z.maxLength(MAX_ENTRIES));

/**
 * In all, and for one address. Each has its own, so that talk, which is free to make, cannot crowd out the audit trail,
 * and neither can crowd out the conversations behind requests.
 */
const DAILY_BYTES = {
  talk: { all: 16_000_000, each: 400_000 },
  audit: { all: 6_000_000, each: 150_000 },
  leads: { all: 16_000_000, each: 400_000 },
};
/** Past those, so many of the latest rows are kept as spares, since their conversation may yet lead to a request. */
const SPARE_ROWS = { all: 10_000, each: 200 };
/** What a row's index entries take. */
const ROW_BYTES = 250;
const TALK_LINES = 30;
/** As a condition in SQL. */
export const IS_TALK = `kind IN (${TALK_KINDS.map((kind) => `'${kind}'`)})`;

/** Transcripts and the audit trail. The edge writes them, so it can fill only a bounded part of the disk. */
export class Records {
  #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Gives how many were new, and how many of those were past the day's allowance. */
  add(entries: Entry[], now: Date): { stored: number; spare: number } {
    // By our own clock, because the edge could date a row so that it never expires.
    const day = dayOf(now);
    const isKnown = this.#store.prepare("SELECT 1 FROM records WHERE id = ?");
    const isLead = this.#store.prepare("SELECT 1 FROM requests WHERE conversation = ? AND conversation != ''");
    const insert = this.#store.prepare(
      `INSERT INTO records (id, day, at, visitor, nick, conversation, kind, text, tool, outcome, ms, spare)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    );
    return transaction(this.#store, () => {
      const result = { stored: 0, spare: 0 };
      const overflowing = new Set<string>();
      for (const entry of entries) {
        const { id, at, visitor, nick, conversation, kind, text, tool = null, outcome = null, ms = null } = entry;
        if (isKnown.get(id)) continue;
        const fits =
          this.#charge(isTalk(kind) ? "talk" : "audit", entry, day) ||
          (isLead.get(conversation) && this.#charge("leads", entry, day));
        insert.run(id, day, at, visitor, nick, conversation, kind, text, tool, outcome, ms, fits ? 0 : 1);
        result.stored++;
        if (fits) continue;
        result.spare++;
        overflowing.add(visitor);
      }
      this.#trimSpares(overflowing);
      return result;
    });
  }

  /** These have led to a request, so their spare rows stay. */
  keep(conversations: string[], now: Date): void {
    const condition = "spare AND conversation IN (SELECT value FROM json_each(?))";
    for (const entry of this.#latest(condition, JSON.stringify(conversations), SPARE_ROWS.each).reverse())
      if (this.#charge("leads", entry, dayOf(now)))
        this.#store.prepare("UPDATE records SET spare = 0 WHERE id = ?").run(entry.id);
  }

  /** False if it does not fit. Our own lines, which have no visitor, count only towards the whole. */
  #charge(share: keyof typeof DAILY_BYTES, entry: Entry, day: string): boolean {
    const bytes = Buffer.byteLength(JSON.stringify(entry)) + ROW_BYTES;
    const { all, each } = DAILY_BYTES[share];
    const limits = Object.entries({ [share]: all, ...(entry.visitor && { [`${share} ${entry.visitor}`]: each }) });
    const used = this.#store.prepare("SELECT total(bytes) AS bytes FROM record_bytes WHERE day = ? AND share = ?");
    if (limits.some(([name, limit]) => used.get(day, name).bytes + bytes > limit)) return false;
    const use = "INSERT INTO record_bytes VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET bytes = bytes + excluded.bytes";
    for (const [name] of limits) this.#store.prepare(use).run(day, name, bytes);
    return true;
  }

  #trimSpares(visitors: Set<string>): void {
    const trim = (condition: string, ...values: (string | number)[]): void => {
      const oldest = `SELECT number FROM records INDEXED BY spare_records WHERE ${condition} ORDER BY number DESC LIMIT -1 OFFSET ?`;
      this.#store.prepare(`DELETE FROM records WHERE number IN (${oldest})`).run(...values);
    };
    for (const visitor of visitors) trim("spare AND visitor = ?", visitor, SPARE_ROWS.each);
    if (visitors.size > 0) trim("spare", SPARE_ROWS.all);
  }

  /** Keeps one of the secretary's own lines in #backoffice. */
  note(text: string, now: Date): void {
    this.add(
      [{ id: randomUUID(), at: now.toISOString(), visitor: "", nick: "", conversation: "", kind: "alert", text }],
      now,
    );
  }

  /** The end of some conversations, oldest first. */
  talk(conversations: string[]): Entry[] {
    const condition = "conversation IN (SELECT value FROM json_each(?)) AND kind IN ('heard', 'said', 'job')";
    return this.#latest(condition, JSON.stringify(conversations), TALK_LINES);
  }

  /** Of the last link that led to the conversation, or empty. */
  label(conversation: string): string {
    return asLabel(this.#latest("conversation = ? AND kind = 'from'", conversation, 1)[0]?.text ?? "");
  }

  /** What #backoffice has shown, oldest first. */
  recentlyDone(sinceDay: string, count: number): Entry[] {
    return this.#latest(`day >= ? AND NOT ${IS_TALK}`, sinceDay, count);
  }

  #latest(condition: string, value: string, count: number): Entry[] {
    return this.#store
      .prepare(`SELECT * FROM records WHERE ${condition} ORDER BY number DESC LIMIT ?`)
      .all(value, count)
      .reverse();
  }
}
