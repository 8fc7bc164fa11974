/** An RRULE or an EXRULE, and the days that it allows. */

import { midnight, type Span } from "../../runtime/clock.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../../runtime/time.ts";
import { invalid, type Property, parseTime, type Time } from "./components.ts";

export const WEEK = 7 * DAY;
const WEEKDAYS = ["SU", "MO", "TU", "WE", "TH", "FR", "SA"];
/** The frequencies whose periods all have one length. */
export const FIXED: Record<string, number> = {
  SECONDLY: SECOND,
  MINUTELY: MINUTE,
  HOURLY: HOUR,
  DAILY: DAY,
  WEEKLY: WEEK,
};
const BOUNDS = {
  BYSECOND: [0, 60],
  BYMINUTE: [0, 59],
  BYHOUR: [0, 23],
  BYMONTHDAY: [-31, 31],
  BYYEARDAY: [-366, 366],
  BYWEEKNO: [-53, 53],
  BYMONTH: [1, 12],
  BYSETPOS: [-366, 366],
  INTERVAL: [1, 1e5],
  COUNT: [1, Infinity],
} as const;

export type Rule = { -readonly [part in keyof typeof BOUNDS]?: number[] } & {
  frequency: string;
  weekStart: number;
  /** For each day from Sunday, which of them in the month or the year: 0 is every one, and -1 the last. */
  weekdays?: number[][];
  until?: Time;
};

function parseRule(property: Property): Rule {
  const rule: Rule = { frequency: "", weekStart: 1 };
  for (const part of property.value.toUpperCase().replace(/\s/g, "").split(";")) {
    const [name = "", value = ""] = part.split("=");
    const values = [...new Set(value.split(","))];
    if (Object.hasOwn(BOUNDS, name)) {
      const [least, most] = BOUNDS[name as keyof typeof BOUNDS];
      const numbers = values.map((text) => (/^[+-]?\d+$/.test(text) ? Number(text) : Number.NaN));
      if (!numbers.every((n) => least <= n && n <= most && (n !== 0 || least === 0)))
        throw invalid(property, `has no valid ${name}`);
      rule[name as keyof typeof BOUNDS] = [...new Set(numbers)].sort((a, b) => a - b);
    } else if (name === "BYDAY") {
      if (!values.every((text) => /^([+-]?\d\d?)?(SU|MO|TU|WE|TH|FR|SA)$/.test(text)))
        throw invalid(property, "has no valid BYDAY");
      rule.weekdays = WEEKDAYS.map((day) =>
        values.filter((text) => text.endsWith(day)).map((text) => Number(text.slice(0, -2))),
      );
    } else if (name === "FREQ") rule.frequency = value;
    else if (name === "UNTIL") rule.until = parseTime(property, value);
    else if (name === "WKST" && WEEKDAYS.includes(value)) rule.weekStart = WEEKDAYS.indexOf(value);
    else if (!/^(X-.*|RSCALE=GREGORIAN|SKIP=OMIT|)$/.test(part)) throw invalid(property, "has an unsupported part");
  }
  if (!FIXED[rule.frequency] && !/^(MONTH|YEAR)LY$/.test(rule.frequency)) throw invalid(property, "has no valid FREQ");
  return rule;
}

/** What a rule leaves open comes from its first instance. */
function withDefaults(rule: Rule, first: Date): Rule {
  if (rule.weekdays || rule.BYMONTHDAY || rule.BYYEARDAY) return rule;
  if (rule.frequency === "WEEKLY" || rule.BYWEEKNO)
    return { ...rule, weekdays: WEEKDAYS.map((_, day) => (day === first.getUTCDay() ? [0] : [])) };
  if (FIXED[rule.frequency]) return rule;
  const months = rule.frequency === "YEARLY" ? [first.getUTCMonth() + 1] : undefined;
  return { ...rule, BYMONTHDAY: [first.getUTCDate()], BYMONTH: rule.BYMONTH ?? months };
}

export function ruleOf(property: Property, first: number): Rule {
  return withDefaults(parseRule(property), new Date(first));
}

/** 0 is Sunday. */
function weekdayOf(day: number): number {
  return (((day / DAY + 4) % 7) + 7) % 7;
}

export function startOfWeek(wall: number, { weekStart }: Rule): number {
  const day = midnight(wall);
  return day - ((weekdayOf(day) - weekStart + 7) % 7) * DAY;
}

/** Whether this is one of the wanted days or weeks of the span, counted from the front or from the back. */
function isAt(wanted: number[], day: number, { start, end }: Span, unit: number): boolean {
  return wanted.includes(Math.floor((day - start) / unit) + 1) || wanted.includes(-Math.ceil((end - day) / unit));
}

function yearOf(day: number): Span {
  const year = new Date(day).getUTCFullYear();
  return { start: Date.UTC(year, 0), end: Date.UTC(year + 1, 0) };
}

/** Dates are slow to make and days are asked about in order, so the filter remembers the month that it is in. */
export function dayFilter(rule: Rule): (day: number) => boolean {
  const { BYMONTH, BYMONTHDAY, BYYEARDAY, BYWEEKNO, weekdays, frequency } = rule;
  const countsWeekdays = !FIXED[frequency];
  let month = { start: 0, end: 0, isWanted: false };
  let year = { start: 0, end: 0 };
  return (day) => {
    if (day < month.start || day >= month.end) {
      const date = new Date(day);
      const [number, index] = [date.getUTCFullYear(), date.getUTCMonth()];
      const isWanted = BYMONTH?.includes(index + 1) ?? true;
      month = { start: Date.UTC(number, index), end: Date.UTC(number, index + 1), isWanted };
      if (day < year.start || day >= year.end) year = yearOf(day);
    }
    if (!month.isWanted) return false;
    if (weekdays) {
      const wanted = weekdays[weekdayOf(day)];
      if (!wanted?.length) return false;
      const within = frequency === "MONTHLY" || BYMONTH ? month : year;
      if (countsWeekdays && !wanted.includes(0) && !isAt(wanted, day, within, WEEK)) return false;
    }
    if (BYMONTHDAY && !isAt(BYMONTHDAY, day, month, DAY)) return false;
    if (BYYEARDAY && !isAt(BYYEARDAY, day, year, DAY)) return false;
    if (!BYWEEKNO) return true;
    // A week belongs to the year of its fourth day.
    const fourth = startOfWeek(day, rule) + 3 * DAY;
    return isAt(BYWEEKNO, fourth, year.start <= fourth && fourth < year.end ? year : yearOf(fourth), WEEK);
  };
}
