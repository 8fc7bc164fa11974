/** What code can make of "some afternoon next week, I'm in Berlin" without a model. */
import { Clock, DAY, HOUR, midnight } from "../calendar/clock.ts";
import type { Span } from "../calendar/span.ts";

const USUAL_NAMES: Record<string, RegExp> = {
  "America/Los_Angeles": /\b(P[SD]?T|[Pp]acific|San Francisco|Seattle|California)\b/,
  "America/Denver": /\b(M[SD]T|[Mm]ountain time)\b/,
  "America/Chicago": /\b(C[SD]T|[Cc]entral time|Austin|Texas)\b/,
  "America/New_York": /\b(E[SD]?T|[Ee]astern time|NYC|Boston)\b/,
  "Europe/Berlin": /\b(CES?T|Germany|Munich)\b/,
  "Europe/London": /\b(BST|UK)\b/,
  "Asia/Kolkata": /\b(India|Kolkata|Bangalore|Bengaluru|Mumbai|Delhi)\b/i,
  UTC: /\b(UTC|GMT)\b(?! ?[+-])/,
};
/** Places in the time zone database that are more often ordinary words or names. */
const NOT_PLACES =
  /^(Christmas|Easter|Center|Wake|Reunion|Resolute|Davis|Casey|Palmer|Dawson|Regina|Sofia|Stanley|Troll|Knox)$/;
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
const RULES_OUT = /\b(not|no|except|but|can't|cannot|busy)\b/i;

/** The runtime's own spelling, so that no more can be said with a zone's name than which zone it is. */
export function knownZone(name: unknown): string | undefined {
  const zones = [...Object.keys(USUAL_NAMES), ...Intl.supportedValuesOf("timeZone")];
  if (typeof name !== "string") return undefined;
  if (zones.includes(name)) return name;
  try {
    const { timeZone } = new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions();
    return zones.find((zone) => zone === timeZone);
  } catch {
    return undefined;
  }
}

/** The zone that is named last, since a visitor may correct themselves. */
export function zoneIn(wish: string): string | undefined {
  const words = ` ${wish
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/[^a-z]+/gi, " ")
    .toLowerCase()} `;
  const cities = Intl.supportedValuesOf("timeZone").map((zone): [string, number] => {
    const city = zone.slice(zone.lastIndexOf("/") + 1);
    return [zone, NOT_PLACES.test(city) ? -1 : words.lastIndexOf(` ${city.replace(/[_-]/g, " ").toLowerCase()} `)];
  });
  const usual = Object.entries(USUAL_NAMES).map(([zone, names]): [string, number] => [zone, wish.search(names)]);
  return [...usual, ...cities].filter(([, at]) => at >= 0).sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** The slots on the days and at the times of day that the wish names. All of them, if it names none. */
export function fitting(slots: Span[], wish: string, zone: string, now: number): Span[] {
  const clock = Clock.of(zone);
  const today = midnight(clock.wall(now));
  const nextMonday = today + (7 - ((new Date(today).getUTCDay() + 6) % 7)) * DAY;
  // "Monday, but not the morning": what follows the first such word is ruled out.
  const [wanted = "", ...rest] = wish.split(RULES_OUT);
  const tests = (text: string): ((wall: number) => boolean)[][] => [
    WEEKDAYS.flatMap((name, day) => (name.test(text) ? (wall: number) => new Date(wall).getUTCDay() === day : [])),
    PARTS_OF_DAY.flatMap(([name, from, to]) =>
      name.test(text) ? (wall: number) => wall % DAY >= from * HOUR && wall % DAY < to * HOUR : [],
    ),
    Object.entries({
      tomorrow: (wall: number) => midnight(wall) === today + DAY,
      "this week": (wall: number) => wall < nextMonday,
      "next week": (wall: number) => wall >= nextMonday && wall < nextMonday + 7 * DAY,
    }).flatMap(([name, test]) => (text.toLowerCase().includes(name) ? test : [])),
  ];
  const [yes, no] = [tests(wanted), tests(rest.join(" ")).flat()];
  return slots.filter(({ start }) => {
    const passes = (test: (wall: number) => boolean): boolean => test(clock.wall(start));
    return yes.every((any) => any.length === 0 || any.some(passes)) && !no.some(passes);
  });
}

/** The next few, at most two a day and those hours apart, so that they are a real choice. */
export function nextFew(slots: Span[], count: number): Span[] {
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
