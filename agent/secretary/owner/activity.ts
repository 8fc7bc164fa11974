/** What happened over some days, for the report and the digest. */
import { FINDINGS, ROW_JOINT } from "../../protocol/chat.ts";
import type { Entry } from "../../protocol/records.ts";
import { asLabel, clip, printable } from "../../runtime/text.ts";
import { DAY, dayOf } from "../../runtime/time.ts";
import type { Request } from "../bookings/requests.ts";
import { dollars, type Nanos } from "../gateway/prices.ts";
import type { Email } from "../mail/email.ts";
import { IS_TALK, Records } from "../store/records.ts";
import type { Store } from "../store/store.ts";

export interface Day {
  day: string;
  spent: Nanos;
  visitors: number;
  questions: number;
}

/** The latest few, newest first, and how many there are in all. */
export interface Listed<Item> {
  count: number;
  latest: Item[];
}

/** With the label of the link that led to its conversation, or an empty one. */
export type Labelled = Entry & { label: string };

/** An advertisement, and the rows of the table that the doorman made for it, if it made one. */
export type Job = Labelled & { met: string[]; gaps: string[] };

/** A conversation's first question, its lines from the start, and how many it has in all. */
export type Transcript = Labelled & { lines: Pick<Entry, "kind" | "text">[]; length: number };

export interface Activity {
  days: Day[];
  /** Distinct addresses. */
  visitors: number;
  /** A question that was asked again is listed once. */
  unanswered: Listed<Labelled & { times: number }>;
  jobs: Listed<Job>;
  /** Those who opened the chat count, whether or not they asked anything. */
  links: Listed<{ label: string; at: string; visitors: number; questions: number }>;
  withheld: Listed<Labelled>;
  conversations: Listed<Transcript>;
}

export interface AuditFilter {
  days: number;
  who?: string | undefined;
  /** With the transcripts. */
  talk: boolean;
  limit: number;
}

/** Talk is free to make, and the office has little memory. Each line counts for some more than its text. */
const TRANSCRIPT = { characters: 200_000, line: 100 };
const COLUMNS = "id, at, visitor, nick, conversation, kind, text, tool, outcome, ms";
const ASKED = "kind IN ('heard', 'job')";
const IS_MET = `kind = 'said' AND (${[FINDINGS.code, FINDINGS.cv].map((found) => `instr(text, '${ROW_JOINT}${found}${ROW_JOINT}')`).join(" OR ")})`;
const WITHIN = "FROM records AS this WHERE day BETWEEN ?1 AND ?2";
const BESIDE = "FROM records WHERE conversation = this.conversation";

/** Each gives the `number` of a record to list, and its `place` in the list. */
const LISTS = {
  unanswered: `SELECT max(number) AS number, max(number) AS place, count(*) AS times ${WITHIN} AND kind = 'unanswered'
    GROUP BY lower(rtrim(text, ' ?'))`,
  // A short advertisement comes as a question, and shows what it was by the rows of its answer.
  jobs: `SELECT number, number AS place FROM records WHERE number IN (
    SELECT (SELECT max(number) ${BESIDE} AND number <= this.number AND ${ASKED})
    ${WITHIN} AND (kind IN ('job', 'gap') OR ${IS_MET}))`,
  withheld: `SELECT number, number AS place ${WITHIN} AND kind = 'withheld'`,
  conversations: `SELECT min(number) AS number, max(number) AS place ${WITHIN} AND ${ASKED} GROUP BY conversation`,
};

const LINKS = `
  WITH came AS (SELECT text, conversation, visitor, at, max(number) AS place ${WITHIN} AND kind = 'from' GROUP BY 1, 2)
  SELECT text AS label, max(at) AS at, count(DISTINCT visitor) AS visitors, count(*) OVER () AS count,
    sum((SELECT count(*) ${BESIDE} AND ${ASKED})) AS questions
  FROM came AS this GROUP BY text ORDER BY max(place) DESC LIMIT ?3`;

const ROWS_OF_JOB = `
  SELECT kind, text FROM records WHERE conversation = ?1 AND (kind = 'gap' OR ${IS_MET}) AND number > ?2
    AND number < coalesce((SELECT min(number) FROM records WHERE conversation = ?1 AND number > ?2 AND ${ASKED}), 9e99)
  ORDER BY number`;

const LINES = `
  SELECT kind, text, length FROM records JOIN (
    SELECT number, count(*) OVER () AS length, sum(length(text) + ${TRANSCRIPT.line}) OVER (ORDER BY number) AS size
    FROM records WHERE conversation = ? AND (${ASKED} OR kind = 'said')) USING (number)
  WHERE size <= ${TRANSCRIPT.characters} ORDER BY number`;

/** The UTC days that end with the one that holds `last`. */
export function activity(store: Store, last: number, length: number, limit: number): Activity {
  const names = Array.from({ length }, (_, index) => dayOf(last - (length - 1 - index) * DAY));
  const range = [names[0], names.at(-1)];
  const records = new Records(store);
  const asked = store.prepare(
    `SELECT count(DISTINCT visitor) AS visitors, count(*) AS questions ${WITHIN} AND ${ASKED}`,
  );
  const spent = store.prepare("SELECT coalesce(sum(spent_nanos), 0) AS spent FROM days WHERE day = ?");
  const list = <More>(
    numbers: string,
    more: (row: Entry & { number: number; times: number }) => More,
  ): Listed<Labelled & More> => {
    const rows = store
      .prepare(
        `SELECT * FROM (SELECT *, count(*) OVER () AS count FROM (${numbers}) ORDER BY place DESC LIMIT ?3)
         JOIN records USING (number) ORDER BY place DESC`,
      )
      .all(...range, limit);
    const latest = rows.map((row) => ({ ...row, label: records.label(row.conversation), ...more(row) }));
    return { count: rows[0]?.count ?? 0, latest };
  };
  const links = store.prepare(LINKS).all(...range, limit);
  return {
    days: names.map((day) => ({ day, spent: spent.get(day).spent, ...asked.get(day, day) })),
    visitors: asked.get(...range).visitors,
    unanswered: list(LISTS.unanswered, ({ times }) => ({ times })),
    jobs: list(LISTS.jobs, ({ conversation, number }) => {
      const rows = store.prepare(ROWS_OF_JOB).all(conversation, number);
      const ofKind = (wanted: Entry["kind"]): string[] =>
        rows.flatMap(({ kind, text }) => (kind === wanted ? text : []));
      return { met: ofKind("said"), gaps: ofKind("gap") };
    }),
    links: { count: links[0]?.count ?? 0, latest: links.map((link) => ({ ...link, label: asLabel(link.label) })) },
    withheld: list(LISTS.withheld, () => ({})),
    conversations: list(LISTS.conversations, ({ conversation }) => {
      const lines = store.prepare(LINES).all(conversation);
      return { lines: lines.map(({ kind, text }) => ({ kind, text })), length: lines[0].length };
    }),
  };
}

/** The latest entries, oldest first. */
export function auditTrail(store: Store, { days, who, talk, limit }: AuditFilter, now: number): Entry[] {
  return store
    .prepare(
      `SELECT ${COLUMNS} FROM records
       WHERE day >= ?1 AND (?2 IS NULL OR ?2 IN (visitor, conversation) OR nick = ?2 COLLATE NOCASE) AND (?3 OR NOT ${IS_TALK})
       ORDER BY number DESC LIMIT ?4`,
    )
    .all(dayOf(now - (days - 1) * DAY), who ?? null, Number(talk), limit)
    .reverse();
}

export const DIGEST_KEY = "digest ";
/** An office that was down still sends the digests that it missed, if they are not too old to matter. */
const CATCH_UP_DAYS = [3, 2, 1];
const IN_A_DIGEST = 10;

function section(heading: string, lines: string[]): string[] {
  return lines.length > 0
    ? ["", heading, ...lines.slice(0, IN_A_DIGEST).map((line) => `| ${clip(printable(line), 200)}`)]
    : [];
}

/** An email for each recent UTC day on which something happened. The outbox sends each key once. */
export function digests(store: Store, requests: Request[], cap: Nanos, keepDays: number, now: number): Email[] {
  // Past keepDays a day's records are gone, and so is the outbox's memory of having sent its digest.
  return CATCH_UP_DAYS.filter((ago) => ago <= keepDays).flatMap((ago): Email[] => {
    const day = dayOf(now - ago * DAY);
    const { days, visitors, conversations, unanswered, withheld } = activity(store, now - ago * DAY, 1, IN_A_DIGEST);
    const { spent = 0, questions = 0 } = days[0] ?? {};
    const filed = requests.filter(({ createdAt }) => dayOf(createdAt) === day);
    if (spent + questions + filed.length === 0) return [];
    const text = [
      `Visitors: ${visitors}. Conversations: ${conversations.count}. Questions: ${questions}.`,
      `Spent: ${dollars(spent)} of ${dollars(cap)}. Lines withheld: ${withheld.count}.`,
      ...section(
        "Requests:",
        filed.map(({ id, state, name, label }) => `${id}, ${state}: ${name}${label && `, by the link ${label}`}`),
      ),
      ...section(
        "Conversations began with:",
        conversations.latest.map(({ text }) => text),
      ),
      ...section(
        `Questions without an answer: ${unanswered.count}`,
        unanswered.latest.map(({ text }) => text),
      ),
      "\nFor all of it, run: doorman report\n",
    ].join("\n");
    return [{ key: DIGEST_KEY + day, to: "owner", subject: `Doorman: the digest for ${day}`, text }];
  });
}
