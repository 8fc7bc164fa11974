import { randomUUID } from "node:crypto";
import * as z from "zod/mini";
import {
  AUDIT_KINDS,
  type Entry,
  MAX_DETAIL_CHARACTERS,
  MAX_ENTRIES,
  MAX_ENTRY_CHARACTERS,
  TALK_KINDS,
} from "../../contract/records.ts";
import { dayOf } from "../calendar/clock.ts";
import { type Store, transaction } from "../store.ts";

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

/** Each has its own, so that talk, which is free to make, cannot crowd the audit trail out. */
const DAILY_BYTES = { talk: 8_000_000, audit: 4_000_000 };
/** What a row's index entries take. */
const ROW_BYTES = 250;
/** With the longest lines, this still fits in a letter. */
const TALK_LINES = 30;

/** Transcripts and the audit trail. The edge writes them, so it can fill only a bounded part of the disk. */
export class Records {
  #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** Gives how many were new, and how many were past the day's allowance and so are dropped. */
  add(entries: Entry[], now: Date): { stored: number; dropped: number } {
    // By our own clock, because the edge could date a row so that it never expires.
    const day = dayOf(now);
    const used = this.#store.prepare("SELECT total(bytes) AS bytes FROM record_bytes WHERE day = ? AND share = ?");
    const use = this.#store.prepare(
      "INSERT INTO record_bytes VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET bytes = bytes + excluded.bytes",
    );
    const insert = this.#store.prepare(
      `INSERT OR IGNORE INTO records (id, day, at, visitor, nick, conversation, kind, text, tool, outcome, ms)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    );
    return transaction(this.#store, () => {
      const result = { stored: 0, dropped: 0 };
      for (const entry of entries) {
        const { id, at, visitor, nick, conversation, kind, text, tool = null, outcome = null, ms = null } = entry;
        const share = TALK_KINDS.some((talk) => talk === kind) ? "talk" : "audit";
        const bytes = Buffer.byteLength(JSON.stringify(entry)) + ROW_BYTES;
        if (used.get(day, share).bytes + bytes > DAILY_BYTES[share]) result.dropped++;
        else if (insert.run(id, day, at, visitor, nick, conversation, kind, text, tool, outcome, ms).changes) {
          use.run(day, share, bytes);
          result.stored++;
        }
      }
      return result;
    });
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
    const condition = "conversation IN (SELECT value FROM json_each(?)) AND kind IN ('heard', 'said')";
    return this.#latest(condition, JSON.stringify(conversations), TALK_LINES);
  }

  /** What #backoffice has shown, oldest first. */
  recentlyDone(sinceDay: string, count: number): Entry[] {
    return this.#latest("day >= ? AND kind NOT IN ('heard', 'said')", sinceDay, count);
  }

  #latest(condition: string, value: string, count: number): Entry[] {
    return this.#store
      .prepare(`SELECT * FROM records WHERE ${condition} ORDER BY number DESC LIMIT ?`)
      .all(value, count)
      .reverse();
  }
}
