/** Which of the free times to put before a visitor, and in which zone. */
import type { Slot } from "../../protocol/hand-off.ts";
import { Clock, knownZone, parseOffset, timeOfDay } from "../../runtime/clock.ts";
import { DAY, dayOf, HOUR } from "../../runtime/time.ts";

export const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"] as const;

/** On the visitor's clock. Dates are as 2027-01-31, and times as 14:00. */
export interface Wish {
  first_day?: string | undefined;
  last_day?: string | undefined;
  weekdays?: string[] | undefined;
  at?: string | undefined;
  not_before?: string | undefined;
  over_by?: string | undefined;
}

export function fitting(slots: Slot[], wish: Wish, zone: string): Slot[] {
  const { first_day = "", last_day = "9", weekdays = [], at, not_before = "", over_by = "9" } = wish;
  const clock = Clock.of(zone);
  return slots.filter(({ start, end }) => {
    const [from, to] = [clock.wall(Date.parse(start)), clock.wall(Date.parse(end))];
    const [day, time] = [dayOf(from), timeOfDay(from)];
    const isOnDay = weekdays.length === 0 || weekdays.includes(WEEKDAYS[new Date(from).getUTCDay()] ?? "");
    const ends = dayOf(to) > day ? "24:00" : timeOfDay(to);
    return (
      isOnDay && day >= first_day && day <= last_day && (at ?? time) === time && time >= not_before && ends <= over_by
    );
  });
}

const WAKING_HOURS = { from: 7, to: 21 };
const LISTED = { ofSeveralDays: 4, ofOneDay: 8 };

/** A real choice: in waking hours if there are any, at most two a day, and hours apart. */
export function aFew(all: Slot[], zone: string): Slot[] {
  const clock = Clock.of(zone);
  const wall = ({ start }: Slot): number => clock.wall(Date.parse(start));
  const awake = all.filter((slot) => {
    const hour = (wall(slot) % DAY) / HOUR;
    return hour >= WAKING_HOURS.from && hour < WAKING_HOURS.to;
  });
  const slots = awake.length > 0 ? awake : all;
  const count = new Set(slots.map((slot) => dayOf(wall(slot)))).size > 1 ? LISTED.ofSeveralDays : LISTED.ofOneDay;
  const apart: Slot[] = [];
  for (const slot of slots) {
    const isAfter = (other: Slot | undefined, hours: number): boolean =>
      !other || wall(slot) - wall(other) >= hours * HOUR;
    if (isAfter(apart.at(-1), 3) && isAfter(apart.at(-2), 12)) apart.push(slot);
  }
  const chosen = [...new Set([...apart, ...slots])].slice(0, count);
  return slots.filter((slot) => chosen.includes(slot));
}

const ABBREVIATIONS: Record<string, string[]> = {
  "America/Los_Angeles": ["pt", "pst", "pdt", "pacific"],
  "America/Denver": ["mt", "mst", "mdt", "mountain"],
  "America/Chicago": ["ct", "cst", "cdt", "central"],
  "America/New_York": ["et", "est", "edt", "eastern"],
  "Europe/London": ["bst", "uk"],
  "Europe/Berlin": ["cet", "cest"],
  "Asia/Kolkata": ["india"],
};

/** The whole text is a zone's name, its city, a usual abbreviation or an offset such as UTC+8. */
export function zoneNamed(written: string): string | undefined {
  const name = written.trim().toLowerCase().replaceAll(" ", "_");
  const zones = Intl.supportedValuesOf("timeZone");
  const [, sign, hours = "", minutes = "00"] = /^(?:utc|gmt)?_?([+-])_?(\d\d?)(?::?(\d\d))?$/.exec(name) ?? [];
  if (sign && minutes === "00") return knownZone(`Etc/GMT${sign === "+" ? "-" : "+"}${Number(hours)}`);
  if (sign) {
    const [offset, now] = [parseOffset(sign + hours.padStart(2, "0") + minutes), Date.now()];
    return knownZone(["Asia/Kolkata", ...zones].find((zone) => Clock.of(zone).wall(now) - now === offset));
  }
  const isCity = (zone: string | undefined): boolean => zone?.toLowerCase().endsWith(`/${name}`) === true;
  const usual = Object.keys(ABBREVIATIONS).find((zone) => ABBREVIATIONS[zone]?.includes(name));
  // The runtime also takes abbreviations such as IST, and guesses which country's is meant.
  if (usual || /\/|^(utc|gmt)$/.test(name)) return knownZone(usual ?? name);
  const regions = new Set(zones.map((zone) => zone.split("/")[0]));
  return knownZone(zones.find(isCity)) ?? [...regions].map((region) => knownZone(`${region}/${name}`)).find(Boolean);
}
