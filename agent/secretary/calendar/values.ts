/** iCalendar's dates, durations and periods, as written. */
import { DAY, HOUR, MINUTE, SECOND } from "./clock.ts";
import { invalid, type Property } from "./components.ts";

export interface Time {
  wall: number;
  kind: "date" | "local" | "utc";
  property: Property;
}

/** Days follow the wall clock across a clock change. The rest is elapsed time. */
export interface Length {
  days: number;
  elapsed: number;
}

export function parseTime(property: Property, text: string = property.value): Time {
  const [, year, month, day, hour, minute = "00", second = "00", utc] =
    /^(\d{4})-?(\d\d)-?(\d\d)(?:T(\d\d):?(\d\d):?(\d\d)?)?(Z)?$/i.exec(text.trim()) ?? [];
  const date = Date.parse(`${year}-${month}-${day}T00:00Z`);
  const wall = Date.parse(`${year}-${month}-${day}T${hour ?? "00"}:${minute}:${second === "60" ? "59" : second}Z`);
  if (Number.isNaN(wall) || new Date(date).getUTCDate() !== Number(day)) throw invalid(property, "has no valid date");
  return { wall, kind: hour === undefined ? "date" : utc ? "utc" : "local", property };
}

export function parseLength(property: Property, text: string = property.value): Length {
  const match = /^([+-]?)P(?=T?\d)(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$/i.exec(text.trim());
  if (!match) throw invalid(property, "has no valid duration");
  const part = (index: number): number => Number(match[1] + (match[index] ?? "0"));
  const length = { days: part(2) * 7 + part(3), elapsed: part(4) * HOUR + part(5) * MINUTE + part(6) * SECOND };
  if (Math.abs(length.days + length.elapsed / DAY) > 4e6) throw invalid(property, "has no valid duration");
  return length;
}

/** The values of RDATE, EXDATE or FREEBUSY. Only periods have an end. */
export function parseList(property: Property): { start: Time; end?: Time | Length }[] {
  const values = property.value.split(",").filter((value) => value.trim());
  return values.map((value) => {
    const [first, second] = value.split("/");
    const start = parseTime(property, first);
    if (second === undefined) return { start };
    return { start, end: /p/i.test(second) ? parseLength(property, second) : parseTime(property, second) };
  });
}
