/** Busy time, worked out one series at a time. A series is the events that share a UID. */

import { type Clock, mergeWithin, midnight, overlaps, type Span, UTC } from "../../runtime/clock.ts";
import { DAY } from "../../runtime/time.ts";
import {
  type Component,
  invalid,
  type Length,
  parseCalendars,
  parseLength,
  parseList,
  parseTime,
  STEPS_FOR_AN_EVENT,
  type Time,
} from "./components.ts";
import { Effort } from "./limits.ts";
import { recurrences } from "./recurrence.ts";
import { VagueClock, Zones } from "./zones.ts";

export interface BusySpan extends Span {
  uid: string | undefined;
}

interface Entry {
  event: Component;
  calendar: Component;
}

interface Context {
  range: Span;
  zones: Zones;
  effort: Effort;
}

interface Start {
  wall: number;
  clock: Clock;
  length?: Length;
}

type Instance = Required<Start>;

interface Master extends Entry {
  first: Instance;
  allDay: boolean;
}

/** Without an instant, a whole day. */
interface Named {
  wall: number;
  instant?: number;
}

export interface BusyOptions {
  /** The owner's, whose declined invitations are free. */
  addresses?: string[];
  /** Told of the first line whose zone is unknown, so that its event blocks more than it lasts. */
  onUnknownZone?: (line: number) => void;
}

/** Each THISANDFUTURE override starts an era, whose instances move as it did and take its length and status. */
interface Era {
  from: number;
  shift: number;
  length: Length;
  clock: Clock;
  busy: boolean;
}

/** More than two zones' clocks can differ by. */
const SLACK = 2 * DAY;
const STEPS_FOR_AN_INSTANCE = 10;

/** The busy time in one source's iCalendar texts. Throws rather than leave out what it cannot understand. */
export async function busyTime(
  texts: string[],
  range: Span,
  ownerZone: string,
  options: BusyOptions = {},
): Promise<BusySpan[]> {
  const addresses = options.addresses?.map((address) => address.toLowerCase());
  const effort = new Effort();
  const context = { range, effort, zones: new Zones(ownerZone, range, effort) };
  const busy: BusySpan[] = [];
  const add = (spans: Span[], uid?: string): void => {
    for (const span of mergeWithin(range, spans)) busy.push({ ...span, uid });
  };

  const series = new Map<string | Entry, Entry[]>();
  for (const text of texts)
    for (const calendar of await parseCalendars(text, effort, addresses))
      for (const event of calendar.children) {
        const entry = { event, calendar };
        if (event.name === "VFREEBUSY") add(await busyInFreeBusy(entry, context));
        if (event.name !== "VEVENT") continue;
        const key = event.first("UID")?.value.replace(/\\([,;\\])/g, "$1") ?? entry;
        if (!series.get(key)?.push(entry)) series.set(key, [entry]);
      }

  for (const [key, entries] of series) {
    effort.line = entries[0]?.event.line;
    await effort.take(STEPS_FOR_AN_EVENT * entries.length);
    add(await busyInSeries(entries, context), typeof key === "string" ? key : undefined);
  }
  if (context.zones.unknown) options.onUnknownZone?.(context.zones.unknown.line);
  return busy;
}

function isCancelled(event: Component): boolean {
  return /^CANCELL?ED$/.test(event.keyword("STATUS") ?? "");
}

function isBusy(event: Component): boolean {
  if (isCancelled(event)) return false;
  const answers = event.all("ATTENDEE").map(({ parameters }) => parameters.partstat?.toUpperCase());
  if (answers.length > 0 && answers.every((answer) => answer === "DECLINED")) return false;
  // Outlook publishes free time as OPAQUE, so its own status comes first.
  const outlook = event.keyword("X-MICROSOFT-CDO-BUSYSTATUS") ?? "";
  if (["BUSY", "TENTATIVE", "OOF"].includes(outlook)) return true;
  return outlook !== "FREE" && event.keyword("TRANSP") !== "TRANSPARENT";
}

function startOf(event: Component): Time {
  return parseTime(event.first("DTSTART") ?? event.first("RECURRENCE-ID") ?? event.required("DTSTART"));
}

function endOf(event: Component): Time | Length | undefined {
  const [end, duration] = [event.first("DTEND"), event.first("DURATION")];
  return end ? parseTime(end) : duration && parseLength(duration);
}

function roughly({ days, elapsed }: Length): number {
  return days * DAY + elapsed;
}

function latestOf(clock: Clock): Clock {
  return clock instanceof VagueClock ? clock.latest : clock;
}

/** An end before its start is taken for a slip: the time between them is busy. So is all that a vague zone could mean. */
function spanOf({ wall, clock, length }: Instance): Span {
  const ends = (on: Clock): [number, number] => [
    on.instant(wall),
    on.instant(wall + length.days * DAY) + length.elapsed,
  ];
  const earliest = ends(clock);
  return {
    start: Math.min(...earliest),
    end: Math.max(...(clock instanceof VagueClock ? ends(clock.latest) : earliest)),
  };
}

/** The wall times at which an instance must start to have a chance of touching the range. */
function reach(range: Span, length: number, shift = 0): Span {
  return {
    start: range.start - Math.max(length, 0) - shift - SLACK,
    end: range.end - Math.min(length, 0) - shift + SLACK,
  };
}

function changesFuture(event: Component): boolean {
  return event.first("RECURRENCE-ID")?.parameters.range?.toUpperCase() === "THISANDFUTURE";
}

/** Decided without zones, so that most of a long history costs little and an odd zone in it does no harm. */
async function mayTouch({ event }: Entry, { range, effort }: Context): Promise<boolean> {
  if (!isBusy(event)) return false;
  if (event.first("RDATE") || changesFuture(event)) return true;
  const { wall } = startOf(event);
  const end = endOf(event) ?? { days: 1, elapsed: 0 };
  const window = reach(range, "wall" in end ? end.wall - wall : roughly(end));
  if (overlaps(window, { start: wall, end: wall })) return true;
  for (const rule of event.all("RRULE"))
    if ((await recurrences(rule, wall, window, (local) => local - DAY, effort)).length > 0) return true;
  return false;
}

async function place(
  start: Time,
  end: Time | Length | undefined,
  calendar: Component,
  zones: Zones,
  floating?: Clock,
): Promise<Instance> {
  const clock = await zones.clockOf(start, calendar, floating);
  const lasting = (days: number, elapsed = 0): Instance => ({ wall: start.wall, clock, length: { days, elapsed } });
  if (!end) return lasting(start.kind === "date" ? 1 : 0);
  if (!("wall" in end))
    return start.kind === "date" && roughly(end) === 0 ? lasting(1) : lasting(end.days, end.elapsed);
  if (start.kind === "date" && end.kind === "date") return lasting((end.wall - start.wall) / DAY || 1);
  const endClock = await zones.clockOf(end, calendar, clock);
  // Outlook writes all-day events from midnight to midnight, and they stay so when the clocks change.
  if (endClock === clock && start.wall % DAY === 0 && end.wall % DAY === 0)
    return lasting((end.wall - start.wall) / DAY);
  return lasting(0, latestOf(endClock).instant(end.wall) - latestOf(clock).instant(start.wall));
}

function firstInstance({ event, calendar }: Entry, zones: Zones, floating?: Clock): Promise<Instance> {
  return place(startOf(event), endOf(event), calendar, zones, floating);
}

/** The instance, or the whole day, that an EXDATE or a RECURRENCE-ID names. Nothing, if a vague zone hides which. */
async function identify(
  time: Time,
  calendar: Component,
  master: Master,
  { zones, effort }: Context,
): Promise<Named | undefined> {
  await effort.take(STEPS_FOR_AN_INSTANCE);
  const { clock } = master.first;
  const own = await zones.clockOf(time, calendar, clock);
  const asWritten = own === clock || time.kind === "date" || (master.allDay && (own !== UTC || time.wall % DAY === 0));
  if (!asWritten && (own instanceof VagueClock || clock instanceof VagueClock)) return undefined;
  const wall = asWritten ? time.wall : clock.wall(own.instant(time.wall));
  return master.allDay || time.kind === "date" ? { wall: midnight(wall) } : { wall, instant: own.instant(time.wall) };
}

function replacedBy({ event, calendar }: Entry, master: Master, context: Context): Promise<Named | undefined> {
  return identify(parseTime(event.required("RECURRENCE-ID")), calendar, master, context);
}

/** Tells whether an instance is excluded, or replaced by one of the overrides. */
async function removals(
  master: Master,
  overrides: Entry[],
  context: Context,
): Promise<(wall: number, instant: number) => boolean> {
  const days = new Set<number>();
  const instants = new Set<number>();
  const remove = (named: Named | undefined): unknown =>
    named && (named.instant === undefined ? days.add(named.wall) : instants.add(named.instant));
  for (const property of master.event.all("EXDATE"))
    for (const { start } of parseList(property)) remove(await identify(start, master.calendar, master, context));
  for (const override of overrides) remove(await replacedBy(override, master, context));
  return (wall, instant) => days.has(midnight(wall)) || instants.has(instant);
}

/** In order, the master's own first. */
async function erasOf(master: Master, overrides: Entry[], context: Context): Promise<Era[]> {
  const { first } = master;
  const eras = [{ from: -Infinity, shift: 0, length: first.length, clock: first.clock, busy: isBusy(master.event) }];
  for (const override of overrides.filter(({ event }) => changesFuture(event))) {
    const original = await replacedBy(override, master, context);
    if (!original) throw invalid(override.event, "moves a series from a time that its unknown zone leaves open");
    const from = original.instant === undefined ? atUsualTime(original.wall, master) : original.wall;
    const moved = await firstInstance(override, context.zones, first.clock);
    eras.push({
      from,
      shift: (moved.clock === UTC ? first.clock.wall(moved.wall) : moved.wall) - from,
      length: endOf(override.event) ? moved.length : first.length,
      clock: moved.clock === UTC ? first.clock : moved.clock,
      busy: isBusy(override.event),
    });
  }
  return eras.sort((a, b) => a.from - b.from);
}

function atUsualTime(day: number, { first }: Master): number {
  return day + first.wall - midnight(first.wall);
}

/** DTSTART and each RDATE. */
async function listedStarts(master: Master, { zones, effort }: Context): Promise<Start[]> {
  const { wall, clock } = master.first;
  const starts: Start[] = [{ wall, clock }];
  for (const property of master.event.all("RDATE"))
    for (const { start, end } of parseList(property)) {
      await effort.take(STEPS_FOR_AN_INSTANCE);
      const placed = await place(start, end, master.calendar, zones, clock);
      if (start.kind === "date") starts.push({ wall: atUsualTime(start.wall, master), clock });
      else starts.push({ ...placed, length: end && placed.length });
    }
  return starts;
}

async function ruledStarts(name: string, { event, first }: Master, window: Span, effort: Effort): Promise<Start[]> {
  const { clock } = first;
  const walls: number[][] = [];
  for (const rule of event.all(name))
    walls.push(await recurrences(rule, first.wall, window, (wall) => clock.instant(wall), effort));
  return walls.flat().map((wall) => ({ wall, clock }));
}

async function masterOf(entry: Entry, zones: Zones): Promise<Master> {
  return { ...entry, first: await firstInstance(entry, zones), allDay: startOf(entry.event).kind === "date" };
}

/** The instances of a master that no override replaces. */
async function expand(entry: Entry, overrides: Entry[], context: Context): Promise<Span[]> {
  const { range, zones, effort } = context;
  const master = await masterOf(entry, zones);
  const { clock } = master.first;
  const isRemoved = await removals(master, overrides, context);
  const listed = await listedStarts(master, context);
  const eras = await erasOf(master, overrides, context);
  const spans: Span[] = [];
  for (const [index, era] of eras.entries()) {
    if (!era.busy) continue;
    const window = reach(range, roughly(era.length), era.shift);
    const excluded = new Set((await ruledStarts("EXRULE", master, window, effort)).map(({ wall }) => wall));
    const starts = listed.concat(await ruledStarts("RRULE", master, window, effort));
    effort.foresee(starts.length * STEPS_FOR_AN_INSTANCE);
    for (const start of starts) {
      effort.spend(STEPS_FOR_AN_INSTANCE);
      if (effort.tired) await effort.rest();
      const instant = start.clock.instant(start.wall);
      const wall = start.clock === clock ? start.wall : clock.wall(instant);
      const inEra = era.from <= wall && wall < (eras[index + 1]?.from ?? Infinity);
      if (!inEra || isRemoved(wall, instant) || excluded.has(wall)) continue;
      const moved = index === 0 ? start : { wall: wall + era.shift, clock: era.clock };
      spans.push(spanOf({ wall: moved.wall, clock: moved.clock, length: start.length ?? era.length }));
    }
  }
  return spans;
}

function sequence({ event }: Entry): number {
  return Number(event.first("SEQUENCE")?.value) || 0;
}

/** Of several versions of one thing, those with the highest SEQUENCE. */
function latest(versions: Entry[]): Entry[] {
  const highest = versions.reduce((most, version) => Math.max(most, sequence(version)), -Infinity);
  return versions.filter((version) => sequence(version) === highest);
}

async function endsBefore(wall: number, master: Master, effort: Effort): Promise<boolean> {
  const { event, first } = master;
  const rules = event.all("RRULE");
  const ends = rules.length > 0 && rules.every(({ value }) => /UNTIL=|COUNT=/i.test(value)) && !event.first("RDATE");
  const after = { start: midnight(wall), end: wall + 366 * DAY };
  return ends && first.wall < after.start && (await ruledStarts("RRULE", master, after, effort)).length === 0;
}

/**
 * Some programs leave an override behind when its instance is deleted. Others list every moved instance as an EXDATE,
 * so only a change with a higher SEQUENCE than the override's own deletes it.
 */
async function deletions(
  master: Master,
  overrides: Entry[],
  context: Context,
): Promise<(override: Entry) => Promise<boolean>> {
  const isExcluded = await removals(master, [], context);
  const names = new Map<Entry, Named>();
  const highest = new Map<number, number>();
  for (const override of overrides) {
    const named = await replacedBy(override, master, context);
    if (!named) continue;
    const key = named.instant ?? named.wall;
    names.set(override, named);
    highest.set(key, Math.max(highest.get(key) ?? 0, sequence(override)));
  }
  return async (override) => {
    const named = names.get(override);
    const isOlder = sequence(override) < sequence(master);
    if (isOlder && isCancelled(master.event)) return true;
    if (!named) return false;
    const { wall, instant } = named;
    if (sequence(override) < (highest.get(instant ?? wall) ?? 0)) return true;
    if (!isOlder) return false;
    const excluded = isExcluded(wall, instant ?? master.first.clock.instant(atUsualTime(wall, master)));
    return excluded || endsBefore(wall, master, context.effort);
  };
}

async function busyInSeries(entries: Entry[], context: Context): Promise<Span[]> {
  const versions = new Map<string, Entry[]>();
  for (const entry of entries) {
    const id = entry.event.first("RECURRENCE-ID");
    const key = id ? `${id.parameters.tzid}:${id.value}` : "master";
    if (!versions.get(key)?.push(entry)) versions.set(key, [entry]);
  }
  const masters = latest(versions.get("master") ?? []);
  versions.delete("master");
  const overrides = [...versions.values()].flatMap(latest);
  const shifted = overrides.some(({ event }) => changesFuture(event));

  const spans: Span[][] = [];
  for (const master of masters)
    if (shifted || (await mayTouch(master, context))) spans.push(await expand(master, overrides, context));
  // An override stands by itself: someone invited to one instance has no master.
  let isDeleted: ((override: Entry) => Promise<boolean>) | undefined;
  for (const override of overrides) {
    if (!(await mayTouch(override, context))) continue;
    if (masters[0]) isDeleted ??= await deletions(await masterOf(masters[0], context.zones), overrides, context);
    if (await isDeleted?.(override)) continue;
    if (masters.length === 0 && changesFuture(override.event)) spans.push(await expand(override, [], context));
    else spans.push([await spanOfOverride(override, masters[0], context.zones)]);
  }
  return spans.flat();
}

async function spanOfOverride(override: Entry, master: Entry | undefined, zones: Zones): Promise<Span> {
  const usual = master && (await firstInstance(master, zones));
  const own = await firstInstance(override, zones, usual?.clock);
  const inherits = usual && !endOf(override.event) && startOf(override.event).kind !== "date";
  return spanOf(inherits ? { ...own, length: usual.length } : own);
}

async function busyInFreeBusy({ event, calendar }: Entry, { zones, effort }: Context): Promise<Span[]> {
  const spans: Span[] = [];
  for (const property of event.all("FREEBUSY")) {
    if (property.parameters.fbtype?.toUpperCase() === "FREE") continue;
    for (const { start, end } of parseList(property)) {
      await effort.take(STEPS_FOR_AN_INSTANCE);
      if (!end) throw invalid(property, "has a period with no end");
      spans.push(spanOf(await place(start, end, calendar, zones)));
    }
  }
  return spans;
}
