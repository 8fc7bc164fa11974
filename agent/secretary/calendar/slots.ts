import { Clock, midnight, overlaps, type Span } from "../../runtime/clock.ts";
import { DAY, HOUR, MINUTE } from "../../runtime/time.ts";

/** Sorted, and never overlapping. `day` 0 is Sunday; `from` and `to` are minutes after midnight. */
export type OfficeHours = { day: number; from: number; to: number }[];

export interface CallRules {
  zone: string;
  hours: OfficeHours;
  minutes: number;
  noticeHours: number;
  bufferMinutes: number;
  callsPerDay: number;
  daysAhead: number;
}

/** The end of the owner's last bookable day. */
export function lastBookable(rules: CallRules, now: number): number {
  return bookable(rules, Clock.of(rules.zone), now).end;
}

/** From the end of the notice to the end of the owner's last bookable day. */
function bookable(rules: CallRules, clock: Clock, now: number): Span {
  const end = clock.instant(midnight(clock.wall(now)) + (rules.daysAhead + 1) * DAY);
  return { start: Math.min(now + rules.noticeHours * HOUR, end), end };
}

function buffered({ start, end }: Span, rules: CallRules): Span {
  return { start: start - rules.bufferMinutes * MINUTE, end: end + rules.bufferMinutes * MINUTE };
}

/** The range whose busy time `freeSlots` needs. */
export function horizon(rules: CallRules, now: number): Span {
  return buffered(bookable(rules, Clock.of(rules.zone), now), rules);
}

function* slotsOn(day: number, rules: CallRules, clock: Clock): Generator<Span> {
  const length = rules.minutes * MINUTE;
  let start = -Infinity;
  for (const { from, to } of rules.hours.filter((hours) => hours.day === new Date(day).getUTCDay())) {
    const closing = clock.instant(day + to * MINUTE);
    // Across a skipped hour, one period can end after the next begins.
    start = Math.max(start, clock.instant(day + from * MINUTE));
    for (; start + length <= closing; start += length) yield { start, end: start + length };
  }
}

/** In order. `calls` are our own held and booked calls: they block time and count toward their day's limit. */
export function freeSlots(rules: CallRules, busy: Span[], calls: Span[], now: number): Span[] {
  const clock = Clock.of(rules.zone);
  const dayOf = (instant: number): number => midnight(clock.wall(instant));
  const open = bookable(rules, clock, now);
  const callDays = calls.map((call) => dayOf(call.start));
  const taken = [...busy, ...calls].map((span) => buffered(span, rules));
  const free: Span[] = [];
  for (let day = dayOf(open.start); clock.instant(day) < open.end; day += DAY) {
    if (callDays.filter((callDay) => callDay === day).length >= rules.callsPerDay) continue;
    for (const slot of slotsOn(day, rules, clock))
      if (slot.start >= open.start && !taken.some((span) => overlaps(span, slot))) free.push(slot);
  }
  return free;
}
