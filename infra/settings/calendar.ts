/** The settings for calls. Their hours are read as people type them: "Mon-Fri 9am-5pm", "mon-thu 09:00-12:00; fri 9-12". */
import { z } from "zod";
import type { OfficeHours } from "../../agent/secretary/calendar/slots.ts";
import { flag, json, text, whole } from "./values.ts";

const DAYS = ["sundays", "mondays", "tuesdays", "wednesdays", "thursdays", "fridays", "saturdays"];
const WEEKDAYS = [1, 2, 3, 4, 5];
const NOON = 12 * 60;
const TIME = String.raw`\d{1,2}(?:[:.h]?\d\d|h)?(?: ?[ap]m?\b)?`;
const PART = new RegExp(`(${TIME})-(${TIME})|([a-z]+)(?:-([a-z]+))?|[^\\s,;:&/.]+`, "g");

function normalise(typed: string): string {
  return typed
    .toLowerCase()
    .replace(/([ap])\.m\.?/g, "$1m")
    .replace(/\bnoon\b/g, "12pm")
    .replace(/\bmidnight\b/g, "12am")
    .replace(/\b(from|and|on)\b/g, " ")
    .replace(/\s+/g, " ")
    .replace(/\.? ?(\p{Pd}|\b(to|until|through|thru)\b) ?/gu, "-")
    .replace(/\bweekdays?\b/g, "mon-fri")
    .replace(/\bweekends?\b/g, "sat-sun")
    .replace(/\b(daily|every ?day)\b/g, "mon-sun");
}

function day(name: string): number {
  const [only, other] = DAYS.filter((full) => full.startsWith(name.replace(/^weds$/, "wed")));
  if (!only || other) throw new Error(`has "${name}", which names no one day`);
  return DAYS.indexOf(only);
}

function days(first: string, last: string): number[] {
  return Array.from({ length: ((day(last) - day(first) + 7) % 7) + 1 }, (_, index) => (day(first) + index) % 7);
}

function time(typed: string): { minutes: number; exact: boolean } {
  const [, hours = "", minutes = "0", half] = /^(\d{1,2}?)[:.h]?(\d\d)? ?(?:([ap])m?)?$/.exec(typed) ?? [];
  const hour = half ? (Number(hours) % 12) + (half === "p" ? 12 : 0) : Number(hours);
  const total = hour * 60 + Number(minutes);
  if (Number(minutes) > 59 || total > 2 * NOON || (half && Number(hours) > 12))
    throw new Error(`has "${typed}", which is no time of day`);
  return { minutes: total, exact: half !== undefined || hours.startsWith("0") || hour > 12 };
}

function period(opening: string, closing: string): { from: number; to: number } {
  const start = time(opening);
  const end = time(closing);
  let from = start.minutes;
  let to = end.minutes || 2 * NOON;
  // "9-5" ends in the afternoon, and "1-5pm" starts in it.
  if (!end.exact && to <= from && from < NOON + 60) to += NOON;
  if (!start.exact && /p/.test(closing) && from + NOON < to) from += NOON;
  if (!start.exact && !end.exact && from >= 60 && from < 6 * 60)
    throw new Error(`has "${opening}-${closing}", which needs am or pm`);
  if (to <= from) throw new Error(`has "${opening}-${closing}", which does not end later on the same day`);
  return { from, to };
}

function joinOverlapping(hours: OfficeHours): OfficeHours {
  const joined: OfficeHours = [];
  for (const next of hours.toSorted((a, b) => a.day - b.day || a.from - b.from)) {
    const last = joined.at(-1);
    if (last?.day === next.day && next.from <= last.to) last.to = Math.max(last.to, next.to);
    else joined.push(next);
  }
  return joined;
}

/** An error's message follows the setting's name. */
export function parseOfficeHours(typed: string): OfficeHours {
  const groups: { days: number[]; periods: { from: number; to: number }[] }[] = [];
  let leading: "days" | "periods" | undefined;
  let previous: typeof leading;
  for (const [part, opening, closing, first, last] of normalise(typed).matchAll(PART)) {
    if (!opening && !first) throw new Error(`has "${part}", which is neither days nor a range of times`);
    // Days may come before their times or after them, as long as the order stays the same.
    const kind = first ? "days" : "periods";
    leading ??= kind;
    if (kind === leading && kind !== previous) groups.push({ days: [], periods: [] });
    previous = kind;
    if (first) groups.at(-1)?.days.push(...days(first, last ?? first));
    if (opening && closing) groups.at(-1)?.periods.push(period(opening, closing));
  }
  if (groups.length === 0 || groups.some(({ periods }) => periods.length === 0)) throw new Error("lacks times");
  if (groups.length > 1 && groups.some(({ days }) => days.length === 0))
    throw new Error("must put the days first in every part, or last in every part");
  return joinOverlapping(
    groups.flatMap(({ days, periods }) =>
      (days.length > 0 ? days : WEEKDAYS).flatMap((day) => periods.map((period) => ({ day, ...period }))),
    ),
  );
}

const source = z
  .strictObject(
    {
      url: text.refine(
        (url) => /^(https?|webcals?|file):\/\/\S+$/i.test(url) && URL.canParse(url),
        "must be one https: or webcal: address",
      ),
      username: text.min(1, "is empty").optional(),
      password: z.string("must be text").optional(),
      write: flag.optional(),
    },
    "must be an address, or an object with url and any of username, password and write",
  )
  .refine(({ username, password }) => !username === !password, "needs both a username and a password, or neither")
  .refine(({ username, write }) => username || !write, "needs a CalDAV username and password to be written to");

const calendars = json(
  z.preprocess(
    (given: string | z.input<typeof source> | (string | z.input<typeof source>)[]) =>
      (typeof given === "string"
        ? (given.match(/\S+/g) ?? []).map((url) => url.replace(/,$/, ""))
        : [given].flat()
      ).map((entry) => (typeof entry === "string" ? { url: entry } : entry)),
    z
      .array(source)
      .max(10, "must be at most 10 calendars")
      .refine((sources) => sources.filter(({ write }) => write).length <= 1, "may have write on only one calendar"),
  ),
);

const officeHours = text.transform((typed, context) => {
  try {
    return parseOfficeHours(typed);
  } catch (error) {
    context.addIssue(`${(error as Error).message}; write it like Mon-Fri 9am-5pm`);
    return z.NEVER;
  }
});

export const CalendarSettings = z.strictObject({
  calendars: calendars
    .default([])
    .describe("The owner's [calendars](booking.md): an address, or a list of addresses and CalDAV logins."),
  officeHours: officeHours.prefault("Mon-Fri 9am-5pm").describe("When calls may take place, in the owner's zone."),
  callMinutes: whole(5, 480).default(30).describe("The length of a call."),
  noticeHours: whole(0, 720).default(24).describe("How soon a call may start."),
  bufferMinutes: whole(0, 240).default(15).describe("Free time kept before and after a call."),
  callsPerDay: whole(0, 50).default(3).describe("The most calls on one of the owner's days. 0 means none."),
  daysAhead: whole(1, 90).default(14).describe("How many days after today can be booked."),
});

export type CalendarSettings = z.output<typeof CalendarSettings>;
