/** A "wall" time is what a clock shows, counted in milliseconds as if it were UTC. No host zone enters into it. */
export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The UTC day, as 2027-01-31. */
export function dayOf(time: number | Date): string {
  return new Date(time).toISOString().slice(0, 10);
}

export function midnight(wall: number): number {
  return Math.floor(wall / DAY) * DAY;
}

/** Converts between instants and one zone's wall times. */
export class Clock {
  readonly #offsetAt: (instant: number) => number;
  readonly #midnightOffsets = new Map<number, number>();

  constructor(offsetAt: (instant: number) => number) {
    this.#offsetAt = offsetAt;
  }

  /** Throws a RangeError unless the runtime knows the zone. */
  static of(timeZone: string): Clock {
    const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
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
