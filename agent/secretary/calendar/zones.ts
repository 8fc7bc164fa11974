/** Finds the clock that a TZID means. */
import cldr from "cldr-core/supplemental/windowsZones.json" with { type: "json" };
import { Clock, parseOffset, RENAMED, type Span, UTC } from "../../runtime/clock.ts";
import { DAY, HOUR, MINUTE } from "../../runtime/time.ts";
import { type Component, invalid, type Property, parseList, parseTime, type Time } from "./components.ts";
import { CalendarError, type Effort, MAX_STEPS } from "./limits.ts";
import { recurrences } from "./recurrence.ts";

/** Building a clock is slow, so a calendar may try about 2,000 zone names. */
const STEPS_FOR_A_NAME = MAX_STEPS / 2000;

/** By Windows name in small mails, less "Standard Time". Territory 001 has the zone that stands for the rest. */
export const WINDOWS_ZONES = new Map(
  cldr.supplemental.windowsZones.mapTimezones
    .filter(({ mapZone }) => mapZone._territory === "001")
    .map(({ mapZone }) => [mapZone._other.toLowerCase().replace(" standard time", ""), mapZone._type]),
)
  // Outlook's label for UTC, which the CLDR does not list.
  .set("coordinated universal time", "UTC");

/** A zone that may be any of several. As a clock it gives the earliest instant that a wall time could mean. */
export class VagueClock extends Clock {
  readonly latest: Clock;

  constructor(offsetsAt: (instant: number) => number[]) {
    super((instant) => Math.max(...offsetsAt(instant)));
    this.latest = new Clock((instant) => Math.min(...offsetsAt(instant)));
  }
}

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

/** A damaged definition is no worse than a missing one. */
function unlessDamaged(error: unknown): undefined {
  if (!(error instanceof CalendarError)) throw error;
}

const OFFSET = /(?:\b(?:UTC|GMT) ?|^\(?)([+−–-]) ?(\d\d?)(?:[:.]?([0-5]\d))?\b|\((?:UTC|GMT)\)/gi;

/** As in "(GMT +02:00)", "UTC-5" and "(UTC) Dublin". */
function offsetsIn(name: string): number[] {
  return [...name.matchAll(OFFSET)]
    .map(([, sign, hours = 0, minutes = 0]) => (sign === "+" ? 1 : -1) * (+hours * HOUR + +minutes * MINUTE) || 0)
    .filter((offset) => Math.abs(offset) <= 14 * HOUR);
}

/** IANA names that a TZID may stand for, the likeliest first. */
function guesses(name: string): string[] {
  const label = name.replace(/^\((UTC|GMT)[^)]*\) */i, "").toLowerCase();
  const windows = WINDOWS_ZONES.get(label.replace(/ (standard|daylight) time( \d$)?| time \(us (&|and) canada\)/, ""));
  // "/mozilla.org/20050126_1/Europe/Berlin" and "tzone://Microsoft/Utc".
  const path = name.split("/");
  const tails = [-3, -2, -1].map((count) => path.slice(count).join("/"));
  // Intl reads abbreviations in ways that surprise: BST is Dhaka.
  const safe = tails.filter((tail) => !/^[a-z]{2}t$/i.test(tail) || /^(GMT|[CEMW]ET)$/i.test(tail));
  return [...(windows ? [windows] : []), ...safe];
}

/** The zones of the cities in a label such as Outlook's "(UTC+01:00) Amsterdam, Berlin, Bern". */
function zonesOfCities(name: string): string[] {
  const bare = name.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const cities = bare.split(/[,;:/()]| - /).map((city) => city.trim().replaceAll(" ", "_"));
  const zones = [...Intl.supportedValuesOf("timeZone"), ...Object.values(RENAMED)];
  return zones.filter((zone) => cities.includes(zone.slice(zone.lastIndexOf("/") + 1).toLowerCase()));
}

export class Zones {
  /** The first property whose zone could not be told. */
  unknown: Property | undefined;
  readonly #owner: Clock;
  readonly #range: Span;
  readonly #effort: Effort;
  readonly #named = new Map<string, Clock | undefined>();
  /** By definition, since a CalDAV server repeats it for each event, and two files may give one name two meanings. */
  readonly #defined = new Map<string, Clock | undefined>();
  readonly #guessed = new Map<string, Clock>();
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
      this.#guessed.get(name) ??
      this.#byGuess(name);
    if (clock instanceof VagueClock) this.unknown ??= property;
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
    if (!this.#defined.has(definition))
      this.#defined.set(definition, await definedClock(zone, this.#range, this.#effort).catch(unlessDamaged));
    return this.#defined.get(definition);
  }

  #byGuess(name: string): Clock {
    this.#effort.spend(STEPS_FOR_A_NAME);
    const clock = this.#guess(name.slice(0, 200));
    this.#guessed.set(name, clock);
    return clock;
  }

  #guess(name: string): Clock {
    const offsets = offsetsIn(name);
    const [stated] = offsets;
    if (stated !== undefined && /^[\s()]*$/.test(name.replace(OFFSET, ""))) return new Clock(() => stated);
    const clocks = (zones: string[]): Clock[] => zones.flatMap((zone) => this.#byName(zone) ?? []);
    const [named] = clocks(guesses(name));
    if (named) return named;

    // A label states the offset of winter, which tells Mexico's La Paz from Bolivia's.
    const fits = (clock: Clock): boolean => stated === undefined || Math.min(...this.#seasons(clock)) === stated;
    const cities = clocks(zonesOfCities(name));
    const fitting = cities.filter(fits);
    if (fitting.length > 0) return this.#anyOf(fitting);
    if (stated === undefined) return new VagueClock(() => [-12 * HOUR, 14 * HOUR]);
    const fixed = offsets.map((offset) => new Clock(() => offset));
    return this.#anyOf([...fixed, ...cities, ...clocks([...WINDOWS_ZONES.values()]).filter(fits)]);
  }

  /** A clock's offsets at the start of the range, and in each quarter of the year that follows. */
  #seasons(clock: Clock): number[] {
    this.#effort.spend(20);
    return [0, 91, 182, 273].map((days) => this.#range.start + days * DAY).map((at) => clock.wall(at) - at);
  }

  #anyOf(clocks: Clock[]): Clock {
    const distinct = [...new Map(clocks.map((clock) => [this.#seasons(clock).join(), clock])).values()];
    if (distinct.length === 1) return distinct[0] as Clock;
    return new VagueClock((instant) => clocks.map((clock) => clock.wall(instant) - instant));
  }
}
