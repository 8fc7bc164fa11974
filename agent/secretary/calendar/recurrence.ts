/**
 * RFC 5545's recurrence rules, in wall time. ical.js's iterator can neither skip ahead nor be interrupted while it
 * looks for a date that never comes.
 */
import { DAY, HOUR, MINUTE, midnight, SECOND } from "./clock.ts";
import { invalid, type Property } from "./components.ts";
import type { Effort } from "./limits.ts";
import type { Span } from "./span.ts";
import { parseTime, type Time } from "./values.ts";

const WEEK = 7 * DAY;
const WEEKDAYS = ["SU", "MO", "TU", "WE", "TH", "FR", "SA"];
const FIXED: Record<string, number> = { SECONDLY: SECOND, MINUTELY: MINUTE, HOURLY: HOUR, DAILY: DAY, WEEKLY: WEEK };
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

type Rule = { -readonly [part in keyof typeof BOUNDS]?: number[] } & {
  frequency: string;
  weekStart: number;
  weekdays?: { day: number; nth: number }[];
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
      rule.weekdays = values.map((text) => {
        if (!/^([+-]?\d\d?)?(SU|MO|TU|WE|TH|FR|SA)$/.test(text)) throw invalid(property, "has no valid BYDAY");
        return { day: WEEKDAYS.indexOf(text.slice(-2)), nth: Number(text.slice(0, -2)) };
      });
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
  if (rule.frequency === "WEEKLY" || rule.BYWEEKNO) return { ...rule, weekdays: [{ day: first.getUTCDay(), nth: 0 }] };
  if (FIXED[rule.frequency]) return rule;
  const months = rule.frequency === "YEARLY" ? [first.getUTCMonth() + 1] : undefined;
  return { ...rule, BYMONTHDAY: [first.getUTCDate()], BYMONTH: rule.BYMONTH ?? months };
}

function startOfWeek(wall: number, { weekStart }: Rule): number {
  return midnight(wall) - ((new Date(wall).getUTCDay() - weekStart + 7) % 7) * DAY;
}

/** Which day or week of the span this is, counted from the front and from the back. */
function positions(day: number, start: number, end: number, unit: number): number[] {
  return [Math.floor((day - start) / unit) + 1, -Math.ceil((end - day) / unit)];
}

function matchesDay(rule: Rule, day: number): boolean {
  const date = new Date(day);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
  const inMonth = (unit: number): number[] => positions(day, Date.UTC(year, month), Date.UTC(year, month + 1), unit);
  const inYear = (unit: number): number[] => positions(day, Date.UTC(year, 0), Date.UTC(year + 1, 0), unit);
  const allows = (wanted: number[] | undefined, actual: () => number[]): boolean =>
    !wanted || actual().some((n) => wanted.includes(n));
  const weekNumbers = (): number[] => {
    // A week belongs to the year of its fourth day.
    const fourth = startOfWeek(day, rule) + 3 * DAY;
    const owner = new Date(fourth).getUTCFullYear();
    return positions(fourth, Date.UTC(owner, 0), Date.UTC(owner + 1, 0), WEEK);
  };
  const isNth = (nth: number): boolean =>
    nth === 0 ||
    rule.frequency in FIXED ||
    (rule.frequency === "MONTHLY" || rule.BYMONTH ? inMonth : inYear)(WEEK).includes(nth);
  return (
    allows(rule.BYMONTH, () => [month + 1]) &&
    (rule.weekdays?.some(({ day, nth }) => day === date.getUTCDay() && isNth(nth)) ?? true) &&
    allows(rule.BYMONTHDAY, () => inMonth(DAY)) &&
    allows(rule.BYYEARDAY, () => inYear(DAY)) &&
    allows(rule.BYWEEKNO, weekNumbers)
  );
}

/** The rule's years, months, weeks and so on, from the one that holds `from`. */
function* periods(rule: Rule, first: number, from: number): Generator<Span> {
  const interval = rule.INTERVAL?.[0] ?? 1;
  const fixed = FIXED[rule.frequency];
  const months = rule.frequency === "YEARLY" ? 12 : 1;
  const origin = fixed === WEEK ? startOfWeek(first, rule) : 0;
  const startOf = (index: number): number => (fixed ? origin + index * fixed : Date.UTC(1970, index * months));
  const indexOf = (date: Date): number =>
    Math.floor(
      fixed ? (date.getTime() - origin) / fixed : ((date.getUTCFullYear() - 1970) * 12 + date.getUTCMonth()) / months,
    );
  const firstIndex = indexOf(new Date(first));
  const skipped = Math.max(0, Math.floor((indexOf(new Date(from)) - firstIndex) / interval));
  for (let index = firstIndex + skipped * interval; ; index += interval)
    yield { start: startOf(index), end: startOf(index + 1) };
}

function daysIn(period: Span, rule: Rule, effort: Effort): number[] {
  const year = new Date(period.start).getUTCFullYear();
  const months = rule.frequency === "YEARLY" ? rule.BYMONTH : undefined;
  const spans = months?.map((month) => ({ start: Date.UTC(year, month - 1), end: Date.UTC(year, month) })) ?? [period];
  const days: number[] = [];
  for (const { start, end } of spans)
    for (let day = midnight(start); day < end; day += DAY) {
      effort.spend(1);
      if (matchesDay(rule, day)) days.push(day);
    }
  return days;
}

function instancesIn(period: Span, rule: Rule, first: number, effort: Effort): number[] {
  let times = daysIn(period, rule, effort);
  const parts = [
    [rule.BYHOUR, HOUR, DAY],
    [rule.BYMINUTE, MINUTE, HOUR],
    [rule.BYSECOND, SECOND, MINUTE],
  ] as const;
  for (const [wanted, unit, within] of parts) {
    if (times.length === 0) break;
    const partOf = (wall: number): number => Math.floor(((wall - midnight(wall)) % within) / unit);
    // A part finer than the frequency adds instances. Any other only filters them.
    const values =
      unit < period.end - period.start
        ? (wanted ?? [partOf(first)])
        : [partOf(period.start)].filter((value) => wanted?.includes(value) ?? true);
    effort.spend(times.length * values.length);
    times = times.flatMap((time) => values.map((value) => time + value * unit));
  }
  if (!rule.BYSETPOS) return times;
  effort.spend(rule.BYSETPOS.length);
  const chosen = rule.BYSETPOS.flatMap((position) => times.at(position > 0 ? position - 1 : position) ?? []);
  return [...new Set(chosen)].sort((a, b) => a - b);
}

/** The rule's wall times in the window. `instant` places one in time, to compare it with an UNTIL in UTC. */
export async function recurrences(
  property: Property,
  first: number,
  window: Span,
  instant: (wall: number) => number,
  effort: Effort,
): Promise<number[]> {
  const rule = withDefaults(parseRule(property), new Date(first));
  await effort.take(5);
  const { until } = rule;
  const end = Math.min(window.end, (until?.wall ?? Infinity) + DAY);
  if (end < window.start) return [];
  const ended = (wall: number): boolean => {
    if (!until || wall < until.wall - DAY) return false;
    return { date: midnight, local: (local: number) => local, utc: instant }[until.kind](wall) > until.wall;
  };
  // The first instance counts toward an RRULE's COUNT whether or not the rule yields it.
  const implied = property.name === "RRULE" ? 1 : 0;
  let left = (rule.COUNT?.[0] ?? Infinity) - implied;
  const found: number[] = [];
  for (const period of periods(rule, first, rule.COUNT ? first : window.start)) {
    if (!(period.start <= end && left > 0)) break;
    for (const wall of instancesIn(period, rule, first, effort))
      if (wall >= first + implied && left-- > 0 && window.start <= wall && wall <= end && !ended(wall))
        found.push(wall);
    if (effort.tired) await effort.rest();
  }
  return found;
}
