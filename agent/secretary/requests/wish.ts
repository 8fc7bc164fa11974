/** What code can make of "some afternoon next week" without a model. */
import { timesIn } from "../../contract/times.ts";
import { Clock, DAY, HOUR, midnight } from "../calendar/clock.ts";
import type { Span } from "../calendar/span.ts";

const WAKING_HOURS = { from: 8, to: 21 };
const WEEKDAYS = [
  /\bsun(day)?s?\b/i,
  /\bmon(day)?s?\b/i,
  /\btue(s|sday)?s?\b/i,
  /\bwed(nesday)?s?\b/i,
  /\bthu(rs?|rsday)?s?\b/i,
  /\bfri(day)?s?\b/i,
  /\bsat(urday)?s?\b/i,
];
const PARTS_OF_DAY: [RegExp, number, number][] = [
  [/(?<!good )\bmornings?\b/i, 0, 12],
  [/(?<!good )\bafternoons?\b/i, 12, 18],
  [/(?<!good )\bevenings?\b/i, 17, 24],
];
const RULES_OUT = /\b(not|no|never|except|cannot|busy|bad)\b|n['’]t\b/i;
/** A clause also starts at "not" in "Tuesday not Monday", but not in "Monday is not good". */
const BETWEEN_CLAUSES = /[,;!?\n]|\.(?= |$)|\bbut\b|(?=\bexcept\b)|(?<!\b(?:is|are|does|do|will|can|am) )(?=\bnot\b)/i;
const ALL_BUT = /\b(any ?\w*|every ?\w+) but\b(?! not)/gi;
const FROM_TO = /\b([a-z]+)(?: ?[-–] ?| (?:to|through|thru|till|until) )(?=([a-z]+))/gi;
const IN_WEEKS = /\b(?:in (\d|two|three) weeks|(\d|two|three) weeks from)\b/i;

/** Of a time on the visitor's wall clock. */
type Test = (wall: number) => boolean;

function hourTests(text: string): Test[] {
  const times = timesIn(text).map(({ minutes, relation }) => ({ at: (minutes * HOUR) / 60, relation }));
  const from = times.find(({ relation }) => relation === "after")?.at;
  const to = times.find(({ relation }) => relation === "before")?.at;
  const spans = [
    ...PARTS_OF_DAY.filter(([name]) => name.test(text)).map(([, start, end]) => [start * HOUR, end * HOUR]),
    ...times.filter(({ relation }) => relation === "at").map(({ at }) => [at, at + HOUR]),
  ];
  if (spans.length === 0 && times.length > 0) spans.push([0, DAY]);
  return spans.map(([start = 0, end = DAY]) => (wall) => {
    return wall % DAY >= Math.max(start, from ?? 0) && wall % DAY < Math.min(end, to ?? DAY);
  });
}

function dateTests(text: string, today: number): Test[] {
  const monday = today - ((new Date(today).getUTCDay() + 6) % 7) * DAY;
  const [, ahead = "", aheadToo = ""] = IN_WEEKS.exec(text.toLowerCase()) ?? [];
  const weeks = { two: 2, three: 3 }[ahead + aheadToo] ?? Number(ahead + aheadToo);
  const spans: [RegExp, start: number, days: number][] = [
    [/\btoday\b/i, today, 1],
    [/(?<!day after )\btomorrow\b/i, today + DAY, 1],
    [/\bday after tomorrow\b/i, today + 2 * DAY, 1],
    [/\bthis week\b/i, monday, 7],
    [/\bnext week\b/i, monday + 7 * DAY, 7],
    [IN_WEEKS, monday + weeks * 7 * DAY, 7],
  ];
  return spans
    .filter(([words]) => words.test(text))
    .map(
      ([, start, days]) =>
        (wall) =>
          wall >= start && wall < start + days * DAY,
    );
}

/** With the days between the ends of "Monday to Wednesday". */
function weekdaysIn(text: string): number[] {
  const dayOf = (word = ""): number => WEEKDAYS.findIndex((name) => name.test(word));
  const days = WEEKDAYS.flatMap((name, day) => (name.test(text) ? day : []));
  for (const [, first, last] of text.matchAll(FROM_TO)) {
    const [from, to] = [dayOf(first), dayOf(last)];
    if (from >= 0 && to >= 0) for (let day = from; day !== to; day = (day + 1) % 7) days.push(day);
  }
  return days;
}

/** The tests for each way in which a text narrows the time: by weekday, by hour and by date. */
function testsIn(text: string, today: number): Test[][] {
  const weekdays = weekdaysIn(text).map((day) => (wall: number) => new Date(wall).getUTCDay() === day);
  return [weekdays, hourTests(text), dateTests(text, today)].filter((tests) => tests.length > 0);
}

/** The slots on the days and at the times of day that the wish names. All of them, if it names none. */
export function fitting(slots: Span[], wish: string, zone: string, now: number): Span[] {
  const clock = Clock.of(zone);
  const today = midnight(clock.wall(now));
  const clauses = wish.replace(ALL_BUT, "except").split(BETWEEN_CLAUSES);
  const wanted = testsIn(clauses.filter((clause) => !RULES_OUT.test(clause)).join(","), today);
  const ruledOut = clauses
    .filter((clause) => RULES_OUT.test(clause))
    .map((clause) => testsIn(clause, today))
    .filter((ways) => ways.length > 0);
  return slots.filter(({ start }) => {
    const wall = clock.wall(start);
    const meets = (ways: Test[][]): boolean => ways.every((tests) => tests.some((test) => test(wall)));
    return meets(wanted) && !ruledOut.some(meets);
  });
}

/** The next few, at most two a day and those hours apart, so that they are a real choice. */
export function nextFew(all: Span[], count: number, zone: string): Span[] {
  const clock = Clock.of(zone);
  const hourOf = ({ start }: Span): number => (clock.wall(start) % DAY) / HOUR;
  // Nobody wants 3 in the morning, unless there is nothing else.
  const awake = all.filter((slot) => hourOf(slot) >= WAKING_HOURS.from && hourOf(slot) < WAKING_HOURS.to);
  const slots = awake.length > 0 ? awake : all;
  const chosen: Span[] = [];
  for (const slot of slots) {
    const [last, before] = [chosen.at(-1), chosen.at(-2)];
    const isApart =
      (!last || slot.start - last.start >= 3 * HOUR) && (!before || slot.start - before.start >= 12 * HOUR);
    if (isApart && chosen.length < count) chosen.push(slot);
  }
  const rest = slots.filter((slot) => !chosen.includes(slot)).slice(0, count - chosen.length);
  return [...chosen, ...rest].sort((a, b) => a.start - b.start);
}
