/** Finds the clock that a TZID means. */
import { Clock, DAY, parseOffset, UTC } from "./clock.ts";
import { type Component, invalid, type Property } from "./components.ts";
import { type Effort, MAX_STEPS } from "./limits.ts";
import { recurrences } from "./recurrence.ts";
import type { Span } from "./span.ts";
import { parseList, parseTime, type Time } from "./values.ts";
import { WINDOWS_ZONES } from "./windows-zones.ts";

/** Building a clock is slow, so a calendar may try about 2,000 zone names. */
const STEPS_FOR_A_NAME = MAX_STEPS / 2000;

function plain(tzid: string): string {
  return tzid.replace(/["\\]/g, "").trim();
}

function offset(property: Property): number {
  const value = parseOffset(property.value);
  if (value === undefined) throw invalid(property);
  return value;
}

async function definedClock(zone: Component, range: Span, effort: Effort): Promise<Clock> {
  const window = { start: Date.UTC(1969, 0), end: range.end + 400 * DAY };
  const changes: { at: number; from: number; to: number }[] = [];
  for (const part of zone.children.filter(({ name }) => name === "STANDARD" || name === "DAYLIGHT")) {
    const from = offset(part.required("TZOFFSETFROM"));
    const to = offset(part.required("TZOFFSETTO"));
    const first = parseTime(part.required("DTSTART"));
    const dates = part.all("RDATE").flatMap(parseList);
    effort.spend(dates.length);
    for (const { wall, kind } of [first, ...dates.map(({ start }) => start)])
      changes.push({ at: kind === "utc" ? wall : wall - from, from, to });
    for (const rule of part.all("RRULE"))
      for (const wall of await recurrences(rule, first.wall, window, (wall) => wall - from, effort))
        changes.push({ at: wall - from, from, to });
  }
  const [earliest] = changes.sort((a, b) => a.at - b.at);
  if (!earliest) throw invalid(zone, "has no offsets");
  return new Clock((instant) => {
    effort.spend(changes.length / 100);
    return changes.findLast(({ at }) => at <= instant)?.to ?? earliest.from;
  });
}

/** IANA names that a TZID may stand for, the likeliest first. */
function guesses(name: string): string[] {
  const label = name.replace(/^\((UTC|GMT)[^)]*\) */i, "").toLowerCase();
  const windows = WINDOWS_ZONES.get(label.replace(/ standard time| time \(us (&|and) canada\)/, ""));
  // Outlook's "(UTC+01:00) Amsterdam, Berlin, Bern". Its "Dublin, Edinburgh" and the like keep one time too.
  const cities = /^\(/.test(name) ? label.split(/, */).map((city) => `/${city.replaceAll(" ", "_")}`) : [];
  const ofCity = (city: string): string[] =>
    Intl.supportedValuesOf("timeZone").filter((zone) => zone.toLowerCase().endsWith(city));
  // "/mozilla.org/20050126_1/Europe/Berlin" and "tzone://Microsoft/Utc".
  const path = name.split("/");
  const tails = [-3, -2, -1].map((count) => path.slice(count).join("/"));
  // Intl reads abbreviations in ways that surprise: BST is Dhaka.
  const safe = tails.filter((tail) => !/^[a-z]{2}t$/i.test(tail) || /^(GMT|[CEMW]ET)$/i.test(tail));
  return [...(windows ? [windows] : []), ...cities.flatMap(ofCity), ...safe];
}

export class Zones {
  readonly #owner: Clock;
  readonly #range: Span;
  readonly #effort: Effort;
  readonly #named = new Map<string, Clock | undefined>();
  /** By definition, since a CalDAV server repeats it for each event, and two files may give one name two meanings. */
  readonly #defined = new Map<string, Clock>();
  readonly #resolved = new Map<Component, Map<string, Clock>>();

  constructor(ownerZone: string, range: Span, effort: Effort) {
    this.#owner = Clock.of(ownerZone);
    this.#range = range;
    this.#effort = effort;
  }

  /** A time that names no zone is on the `floating` clock if there is one, else on the calendar's or the owner's. */
  async clockOf({ kind, property }: Time, calendar: Component, floating?: Clock): Promise<Clock> {
    if (kind === "utc") return UTC;
    if (kind === "date") return this.#owner;
    const { tzid } = property.parameters;
    if (tzid) return this.#clock(plain(tzid), property, calendar);
    if (floating) return floating;
    const usual = calendar.first("X-WR-TIMEZONE");
    return usual ? this.#clock(plain(usual.value), usual, calendar) : this.#owner;
  }

  async #clock(name: string, property: Property, calendar: Component): Promise<Clock> {
    const resolved = this.#resolved.get(calendar) ?? new Map<string, Clock>();
    // An IANA name outranks its definition, which exports cut short and let go stale.
    const clock =
      resolved.get(name) ??
      (name.includes("/") ? this.#byName(name) : undefined) ??
      (await this.#byDefinition(name, calendar)) ??
      this.#byGuess(name);
    if (!clock) throw invalid(property, "names a time zone that is neither known nor defined in the calendar");
    this.#resolved.set(calendar, resolved.set(name, clock));
    return clock;
  }

  #byName(name: string): Clock | undefined {
    if (this.#named.has(name)) return this.#named.get(name);
    this.#effort.spend(STEPS_FOR_A_NAME);
    try {
      this.#named.set(name, Clock.of(name));
    } catch {
      this.#named.set(name, undefined);
    }
    return this.#named.get(name);
  }

  async #byDefinition(name: string, calendar: Component): Promise<Clock | undefined> {
    this.#effort.spend(calendar.children.length);
    const zone = calendar.children.find(
      (child) => child.name === "VTIMEZONE" && plain(child.keyword("TZID") ?? "") === name.toUpperCase(),
    );
    if (!zone?.children.length) return undefined;
    const definition = JSON.stringify(zone.children, ["properties", "name", "value"]);
    const clock = this.#defined.get(definition) ?? (await definedClock(zone, this.#range, this.#effort));
    this.#defined.set(definition, clock);
    return clock;
  }

  #byGuess(name: string): Clock | undefined {
    const [, sign, hours, minutes = "00"] = /^(?:UTC|GMT) ?([+-])(\d\d?):?(\d\d)?$/i.exec(name) ?? [];
    const fixed = parseOffset(`${sign}${hours?.padStart(2, "0")}${minutes}`);
    if (fixed !== undefined) return new Clock(() => fixed);
    const known = guesses(name.slice(0, 200)).find((guess) => this.#byName(guess));
    return known ? this.#byName(known) : undefined;
  }
}
