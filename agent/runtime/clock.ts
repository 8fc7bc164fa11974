/** A "wall" time is what a clock shows, counted in milliseconds as if it were UTC. No host zone enters into it. */
import { DAY, HOUR, MINUTE, SECOND } from "./time.ts";

export function midnight(wall: number): number {
  return Math.floor(wall / DAY) * DAY;
}

/** A format takes far longer to make than to use, and one zone is asked for many times running. */
let last: { timeZone: string; format: Intl.DateTimeFormat } | undefined;

/** Converts between instants and one zone's wall times. */
export class Clock {
  readonly #offsetAt: (instant: number) => number;
  readonly #midnightOffsets = new Map<number, number>();

  constructor(offsetAt: (instant: number) => number) {
    this.#offsetAt = offsetAt;
  }

  /** Throws a RangeError unless the runtime knows the zone. */
  static of(timeZone: string): Clock {
    if (last?.timeZone !== timeZone)
      last = { timeZone, format: new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" }) };
    const { format } = last;
    return new Clock((instant) => parseOffset(format.format(instant).split("GMT")[1] ?? "") ?? 0);
  }

  wall(instant: number): number {
    return instant + this.#offsetAt(instant);
  }

  /** As RFC 5545 has it: a time that occurs twice is the first, and a skipped one keeps the earlier offset. */
  instant(wall: number): number {
    const before = this.#midnightOffset(wall - DAY);
    const after = this.#midnightOffset(wall + 2 * DAY);
    if (before === after || this.#offsetAt(wall - before) === before) return wall - before;
    return this.#offsetAt(wall - after) === after ? wall - after : wall - before;
  }

  #midnightOffset(time: number): number {
    const day = midnight(time);
    const known = this.#midnightOffsets.get(day);
    if (known !== undefined) return known;
    const offset = this.#offsetAt(day);
    this.#midnightOffsets.set(day, offset);
    return offset;
  }
}

export const UTC = new Clock(() => 0);

/** Reads +0530, +05:30 or -045602. */
export function parseOffset(text: string): number | undefined {
  const [, sign, hours, minutes = 0, seconds = 0] = /^([+-])(\d\d):?(\d\d)?:?(\d\d)?$/.exec(text) ?? [];
  if (!sign) return undefined;
  return (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND);
}

/** From `start` up to but not including `end`, in epoch milliseconds. */
export interface Span {
  start: number;
  end: number;
}

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

/** The parts of the spans that lie in the range, sorted, with those that touch joined. */
export function mergeWithin(range: Span, spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const start = Math.max(span.start, range.start);
    const end = Math.min(span.end, range.end);
    if (start >= end) continue;
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

/** Runtimes and browsers still call these by their former names. */
export const RENAMED: Record<string, string> = {
  "Europe/Kiev": "Europe/Kyiv",
  "Asia/Calcutta": "Asia/Kolkata",
  "Asia/Saigon": "Asia/Ho_Chi_Minh",
  "Asia/Katmandu": "Asia/Kathmandu",
  "Asia/Rangoon": "Asia/Yangon",
};

/** An IANA zone in its proper spelling, or undefined if the runtime does not know it. */
export function knownZone(name: string | undefined): string | undefined {
  try {
    const { timeZone } = new Intl.DateTimeFormat("en", { timeZone: name ?? "" }).resolvedOptions();
    return /^[a-z]/i.test(timeZone) ? (RENAMED[timeZone] ?? timeZone) : undefined;
  } catch {
    return undefined;
  }
}

/** Such as "Mon 4 Jan 2027". */
export function describeDay(wall: number): string {
  const [weekday, day, month, year] = new Date(wall).toUTCString().split(/,? /);
  return `${weekday} ${Number(day)} ${month} ${year}`;
}

export function timeOfDay(wall: number): string {
  return new Date(wall).toISOString().slice(11, 16);
}

/** Such as "Europe/Berlin (UTC+01:00)". The sign in a name such as Etc/GMT-8 is the wrong way round, so it is left out. */
export function describeZone(zone: string, at: number): string {
  const offset = Clock.of(zone).wall(at) - at;
  const utc = `UTC${offset < 0 ? "-" : "+"}${timeOfDay(Math.abs(offset))}`;
  return zone.startsWith("Etc/") ? utc : `${zone} (${utc})`;
}

/** Such as "Mon 4 Jan 2027, 09:00 to 09:30 Europe/Berlin (UTC+01:00)". The offset tells a repeated hour apart. */
export function describeSlot({ start, end }: Span, zone: string): string {
  const clock = Clock.of(zone);
  const [from, to] = [clock.wall(start), clock.wall(end)];
  return `${describeDay(from)}, ${timeOfDay(from)} to ${timeOfDay(to)} ${describeZone(zone, start)}`;
}
