/**
 * RFC 5545's recurrence rules, in wall time. ical.js's iterator can neither skip ahead nor be interrupted while it
 * looks for a date that never comes. rrule-temporal finds the right dates, but it neither pauses nor tells what work it
 * did, so one budget cannot bound a whole calendar and a dense rule stalls every visitor for seconds.
 *
 * The loops here may turn two million times with no optimising compiler, so all that a rule's periods have in common
 * is worked out once.
 */

import { midnight, type Span } from "../../runtime/clock.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../../runtime/time.ts";
import type { Property } from "./components.ts";
import { type Effort, STEPS_BETWEEN_RESTS } from "./limits.ts";
import { dayFilter, FIXED, type Rule, ruleOf, startOfWeek, WEEK } from "./rule.ts";

const ALWAYS = { start: -Infinity, end: Infinity };

/** BYHOUR, BYMINUTE or BYSECOND. */
interface TimePart {
  wanted: number[] | undefined;
  unit: number;
  within: number;
}

function timeParts(rule: Rule): TimePart[] {
  return [
    { wanted: rule.BYHOUR, unit: HOUR, within: DAY },
    { wanted: rule.BYMINUTE, unit: MINUTE, within: HOUR },
    { wanted: rule.BYSECOND, unit: SECOND, within: MINUTE },
  ];
}

function valueAt(wall: number, { unit, within }: TimePart): number {
  return Math.floor((wall - Math.floor(wall / within) * within) / unit);
}

/** Numbers the rule's years, months, weeks and so on. */
function periodsOf(rule: Rule, first: number): { startOf(index: number): number; indexOf(wall: number): number } {
  const length = FIXED[rule.frequency];
  if (length) {
    const origin = length === WEEK ? startOfWeek(first, rule) : 0;
    return { startOf: (index) => origin + index * length, indexOf: (wall) => Math.floor((wall - origin) / length) };
  }
  const months = rule.frequency === "YEARLY" ? 12 : 1;
  return {
    startOf: (index) => Date.UTC(1970, index * months),
    indexOf: (wall) =>
      Math.floor(((new Date(wall).getUTCFullYear() - 1970) * 12 + new Date(wall).getUTCMonth()) / months),
  };
}

/** The days that the rule allows in a week, a month or a year, of those that are `wanted`. */
function daysIn(period: Span, wanted: Span, rule: Rule, allows: (day: number) => boolean, effort: Effort): number[] {
  const year = new Date(period.start).getUTCFullYear();
  const months = rule.frequency === "YEARLY" ? rule.BYMONTH : undefined;
  const spans = months?.map((month) => ({ start: Date.UTC(year, month - 1), end: Date.UTC(year, month) })) ?? [period];
  const days: number[] = [];
  for (const span of spans) {
    const [start, end] = [Math.max(span.start, wanted.start), Math.min(span.end, wanted.end)];
    effort.spend(Math.max(1, (end - start) / DAY));
    for (let day = start; day < end; day += DAY) if (allows(day)) days.push(day);
  }
  return days;
}

/** Whether a period of a day or less is in an hour, a minute and a second that the rule allows. */
function allowsTime(start: number, filters: TimePart[], effort: Effort): boolean {
  const failed = filters.findIndex((part) => part.wanted && !part.wanted.includes(valueAt(start, part)));
  effort.spend(failed < 0 ? filters.length : failed);
  return failed < 0;
}

/** How far into each of its days, or of its shorter periods, a rule's instances lie, and the steps for one of those. */
function offsetsOf(parts: TimePart[], first: number): { offsets: number[]; steps: number } {
  let [offsets, steps] = [[0], 0];
  for (const part of parts) {
    const values = part.wanted ?? [valueAt(first, part)];
    const finer: number[] = [];
    for (const offset of offsets) for (const value of values) finer.push(offset + value * part.unit);
    offsets = finer;
    steps += offsets.length;
  }
  return { offsets, steps };
}

/** BYSETPOS's choice among every offset from every start, which may be too many to list. */
function atPositions(positions: number[], starts: number[], offsets: number[]): number[] {
  const count = starts.length * offsets.length;
  const chosen = new Set<number>();
  for (const position of positions) {
    const index = position > 0 ? position - 1 : count + position;
    if (0 <= index && index < count)
      chosen.add((starts[Math.floor(index / offsets.length)] as number) + (offsets[index % offsets.length] as number));
  }
  return [...chosen].sort((a, b) => a - b);
}

/** The rule's wall times in the window. `instant` places one in time, to compare it with an UNTIL in UTC. */
export async function recurrences(
  property: Property,
  first: number,
  window: Span,
  instant: (wall: number) => number,
  effort: Effort,
): Promise<number[]> {
  const rule = ruleOf(property, first);
  await effort.take(5);
  const { until, BYSETPOS: positions } = rule;
  const end = Math.min(window.end, (until?.wall ?? Infinity) + DAY);
  if (end < window.start) return [];
  const ended = (wall: number): boolean => {
    if (!until || wall < until.wall - DAY) return false;
    return (until.kind === "utc" ? instant(wall) : until.kind === "date" ? midnight(wall) : wall) > until.wall;
  };
  // The first instance counts toward an RRULE's COUNT whether or not the rule yields it.
  const implied = property.name === "RRULE" ? 1 : 0;
  let left = (rule.COUNT?.[0] ?? Infinity) - implied;
  const found: number[] = [];
  const note = (wall: number): void => {
    if (wall >= first + implied && left-- > 0 && window.start <= wall && wall <= end && !ended(wall)) found.push(wall);
  };

  const length = FIXED[rule.frequency] ?? Infinity;
  const interval = rule.INTERVAL?.[0] ?? 1;
  const { startOf, indexOf } = periodsOf(rule, first);
  const allowsDay = dayFilter(rule);
  // A part finer than the frequency adds instances. Any other only filters them.
  const filters = timeParts(rule).filter(({ unit }) => unit >= length);
  let times: ReturnType<typeof offsetsOf> | undefined;
  const skipped = rule.COUNT ? 0 : Math.max(0, Math.floor((indexOf(window.start) - indexOf(first)) / interval));
  // Days outside the window matter only to a rule that counts them.
  const wanted = rule.COUNT || positions ? ALWAYS : { start: midnight(window.start), end: midnight(end) + DAY };
  let index = indexOf(first) + skipped * interval;
  if (!rule.COUNT) effort.foresee((indexOf(end) - index) / interval);

  for (; left > 0 && startOf(index) <= end; index += interval) {
    if (effort.tired) await effort.rest();
    const start = startOf(index);
    let starts: number[];
    if (length > DAY) starts = daysIn({ start, end: startOf(index + 1) }, wanted, rule, allowsDay, effort);
    else if (allowsDay(midnight(start))) {
      effort.spend(1);
      starts = allowsTime(start, filters, effort) ? [start] : [];
    } else {
      const restOfDay = Math.floor((Math.min(midnight(start) + DAY - 1, end) - start) / (length * interval));
      effort.spend((1 + restOfDay) * (1 + (positions?.length ?? 0)));
      index += restOfDay * interval;
      continue;
    }
    if (positions) effort.spend(positions.length);
    if (starts.length === 0) continue;
    times ??= offsetsOf(timeParts(rule).slice(filters.length), first);
    effort.spend(starts.length * times.steps);
    if (positions) atPositions(positions, starts, times.offsets).forEach(note);
    else
      for (const start of starts) {
        for (const offset of times.offsets) note(start + offset);
        if (times.steps > STEPS_BETWEEN_RESTS) await effort.rest();
      }
  }
  return found;
}
