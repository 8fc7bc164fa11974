import type { Span } from "./span.ts";

export interface Person {
  name: string;
  email: string;
}

export interface Call {
  uid: string;
  slot: Span;
  summary: string;
  description: string;
  organizer: Person | undefined;
  attendee: Person;
  now: number;
}

/** ical.js escapes a line feed, but passes a carriage return and other controls through. */
function lines(text: string): string {
  return text
    .toWellFormed()
    .replace(/\r\n?|[\u2028\u2029]/g, "\n")
    .replace(/[^\P{Cc}\n\t]|[\ufffe\uffff]/gu, "");
}

function line(text: string): string {
  return lines(text).replace(/\s+/g, " ").trim();
}

function utc(instant: number): string {
  return new Date(instant).toISOString().replace(/\.\d+/, "");
}

function person(role: string, { name, email }: Person, parameters: Record<string, string>): unknown[] {
  // Readers disagree on how quotes, carets and backslashes are escaped in a parameter.
  const cn = line(name.replaceAll('"', "'").replace(/[\\^]/g, " "));
  const address = email.toWellFormed().replace(/[^\p{L}\p{N}@.+_'=-]/gu, encodeURIComponent);
  return [role, { ...(cn && { cn }), ...parameters }, "cal-address", `mailto:${address}`];
}

/** With a method, an invitation to mail. Without, the event to store by CalDAV, about which the server mails nobody. */
export async function invitation(event: Call, method: "REQUEST" | undefined): Promise<string> {
  if (method && !event.organizer) throw new Error("An invitation needs an organizer.");
  const { default: ICAL } = await import("ical.js");
  const scheduling: Record<string, string> = method ? {} : { "schedule-agent": "CLIENT" };
  const reply = { role: "REQ-PARTICIPANT", partstat: "NEEDS-ACTION", rsvp: method ? "TRUE" : "FALSE" };
  const people = event.organizer
    ? [
        person("organizer", event.organizer, scheduling),
        person("attendee", event.attendee, { ...reply, ...scheduling }),
      ]
    : // RFC 5545 allows no attendee without an organizer.
      [["contact", {}, "text", line(`${event.attendee.name} <${event.attendee.email}>`)]];
  const properties = [
    ["uid", {}, "text", line(event.uid)],
    ["dtstamp", {}, "date-time", utc(event.now)],
    ["dtstart", {}, "date-time", utc(event.slot.start)],
    ["dtend", {}, "date-time", utc(event.slot.end)],
    ["sequence", {}, "integer", 0],
    ["status", {}, "text", "CONFIRMED"],
    ["transp", {}, "text", "OPAQUE"],
    ["summary", {}, "text", line(event.summary)],
    ["description", {}, "text", lines(event.description)],
    ...people,
  ];
  const heading = [
    ["version", {}, "text", "2.0"],
    ["prodid", {}, "text", "-//doorman//secretary//EN"],
    ...(method ? [["method", {}, "text", method]] : []),
  ];
  // ical.js does not count the space that starts a continuation toward the 75 bytes of a line.
  ICAL.foldLength = 74;
  return ICAL.stringify(["vcalendar", heading, [["vevent", properties, []]]]);
}
