/** What happened over some days, for the report and the digest. */

import type { Entry } from "../../contract/records.ts";
import { DAY, dayOf } from "../calendar/clock.ts";
import type { Nanos } from "../gateway/prices.ts";
import type { Store } from "../store.ts";

export interface Day {
  day: string;
  spent: Nanos;
  visitors: number;
  questions: number;
}

export interface Activity {
  days: Day[];
  /** Distinct addresses. */
  visitors: number;
  conversations: number;
  /** Each is the latest few, newest first, and how many there are in all. */
  unanswered: { count: number; latest: Entry[] };
  withheld: { count: number; latest: Entry[] };
  /** The latest conversations, newest first, each from its start. */
  transcripts: Entry[][];
}

export interface AuditFilter {
  days: number;
  who?: string | undefined;
  /** With the transcripts. */
  talk: boolean;
  limit: number;
}

const LISTED = 50;
const TRANSCRIPT_LINES = 60;
const COLUMNS = "id, at, visitor, nick, conversation, kind, text, tool, outcome, ms";

/** The UTC days that end with the one that holds `last`. */
export function activity(store: Store, last: number, length: number): Activity {
  const names = Array.from({ length }, (_, index) => dayOf(last - (length - 1 - index) * DAY));
  const range = [names[0], names.at(-1)];
  const within = "FROM records WHERE day BETWEEN ? AND ?";
  const heard =
    "count(DISTINCT visitor) AS visitors, count(DISTINCT conversation) AS conversations, count(*) AS questions";
  const asked = store.prepare(`SELECT ${heard} ${within} AND kind = 'heard'`);
  const spent = store.prepare("SELECT coalesce(sum(spent_nanos), 0) AS spent FROM days WHERE day = ?");
  const ofKind = (kind: Entry["kind"]): Activity["withheld"] => ({
    count: store.prepare(`SELECT count(*) AS n ${within} AND kind = ?`).get(...range, kind).n,
    latest: store
      .prepare(`SELECT ${COLUMNS} ${within} AND kind = ? ORDER BY number DESC LIMIT ${LISTED}`)
      .all(...range, kind),
  });
  const transcript = store.prepare(
    `SELECT ${COLUMNS} FROM records WHERE conversation = ? AND kind IN ('heard', 'said') ORDER BY number LIMIT ${TRANSCRIPT_LINES}`,
  );
  const { visitors, conversations } = asked.get(...range);
  return {
    days: names.map((day) => {
      const { visitors, questions } = asked.get(day, day);
      return { day, spent: spent.get(day).spent, visitors, questions };
    }),
    visitors,
    conversations,
    unanswered: ofKind("unanswered"),
    withheld: ofKind("withheld"),
    transcripts: store
      .prepare(
        `SELECT conversation ${within} AND kind = 'heard' GROUP BY conversation ORDER BY max(number) DESC LIMIT ${LISTED}`,
      )
      .all(...range)
      .map(({ conversation }) => transcript.all(conversation)),
  };
}

/** The latest entries, oldest first. */
export function auditTrail(store: Store, { days, who, talk, limit }: AuditFilter, now: number): Entry[] {
  return store
    .prepare(
      `SELECT ${COLUMNS} FROM records
       WHERE day >= ?1 AND (?2 IS NULL OR visitor = ?2 OR nick = ?2 COLLATE NOCASE) AND (?3 OR kind NOT IN ('heard', 'said'))
       ORDER BY number DESC LIMIT ?4`,
    )
    .all(dayOf(now - (days - 1) * DAY), who ?? null, Number(talk), limit)
    .reverse();
}
