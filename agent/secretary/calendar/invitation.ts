import type { Span } from "../../runtime/clock.ts";

export interface Person {
  name: string;
  email: string;
}

export interface Call {
  /** The same for as long as the call lives, however often it moves. */
  uid: string;
  /** 0 at first. Raise it for each move and for the cancellation, or calendars take those for stale copies. */
  sequence?: number;
  slot: Span;
  summary: string;
  description: string;
  /** A meeting link or a phone number. */
  location?: string;
  /** The owner, if their address is known. */
  organizer: Person | undefined;
  /** The visitor. */
  attendee: Person;
  /** The address that the mail comes from: `from` of the mail account. */
  sentBy?: string;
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

function mailto(email: string): string {
  return `mailto:${email.toWellFormed().replace(/[^\p{L}\p{N}@.+_'=-]/gu, encodeURIComponent)}`;
}

function same(address: string, other: string): boolean {
  return address.toLowerCase() === other.toLowerCase();
}

function person(role: string, { name, email }: Person, parameters: Record<string, string>): unknown[] {
  // Readers disagree on how quotes, carets and backslashes are escaped in a parameter.
  const cn = line(name.replaceAll('"', "'").replace(/[\\^]/g, " "));
  return [role, { ...(cn && { cn }), ...parameters }, "cal-address", mailto(email)];
}

/** RFC 5545 allows no attendee without an organizer, and RFC 5546 none in what is only published. */
function contact({ name, email }: Person): unknown[] {
  return ["contact", {}, "text", line(`${name} <${email}>`)];
}

/** Calendars distrust an invitation that comes from another address than its organizer's, unless it says so. */
function organizerOf({ organizer, sentBy }: Call): unknown[] {
  if (!organizer) throw new Error("An invitation needs an organizer.");
  return person("organizer", organizer, sentBy && !same(sentBy, organizer.email) ? { "sent-by": mailto(sentBy) } : {});
}

/**
 * With a method, the visitor's invitation, to mail: "REQUEST" makes or moves the call, and "CANCEL" ends it.
 * Without, the event for `Calendars.write`, about which the server mails nobody.
 */
export async function invitation(call: Call, method: "REQUEST" | "CANCEL" | undefined): Promise<string> {
  const guest = { role: "REQ-PARTICIPANT", partstat: "NEEDS-ACTION", rsvp: method === "REQUEST" ? "TRUE" : "FALSE" };
  if (method) return calendar(call, method, [organizerOf(call), person("attendee", call.attendee, guest)]);
  if (!call.organizer) return calendar(call, method, [contact(call.attendee)]);
  const silent = { "schedule-agent": "CLIENT" };
  return calendar(call, method, [
    person("organizer", call.organizer, silent),
    person("attendee", call.attendee, { ...guest, ...silent }),
  ]);
}

/**
 * What to mail to an owner whose calendar was not written to. Give it the same call and method as `invitation`.
 * A calendar ignores an invitation from its own owner, so the secretary's account invites them, and wants no reply.
 * If that account is the owner's own, the event is published instead, for them to add. The visitor is only a contact.
 */
export async function ownersCopy(call: Call, method: "REQUEST" | "CANCEL"): Promise<string> {
  const { organizer: owner, sentBy, attendee: visitor } = call;
  if (!owner || !sentBy || same(sentBy, owner.email))
    return calendar(call, method === "REQUEST" ? "PUBLISH" : method, [organizerOf(call), contact(visitor)]);
  return calendar(call, method, [
    person("organizer", { name: "Doorman", email: sentBy }, {}),
    person("attendee", owner, { role: "REQ-PARTICIPANT", partstat: "ACCEPTED", rsvp: "FALSE" }),
    contact(visitor),
  ]);
}

async function calendar(call: Call, method: string | undefined, people: unknown[][]): Promise<string> {
  const { default: ICAL } = await import("ical.js");
  const properties = [
    ["uid", {}, "text", line(call.uid)],
    ["dtstamp", {}, "date-time", utc(call.now)],
    ["dtstart", {}, "date-time", utc(call.slot.start)],
    ["dtend", {}, "date-time", utc(call.slot.end)],
    ["sequence", {}, "integer", call.sequence ?? 0],
    ["status", {}, "text", method === "CANCEL" ? "CANCELLED" : "CONFIRMED"],
    ["transp", {}, "text", "OPAQUE"],
    ["summary", {}, "text", line(call.summary)],
    ["description", {}, "text", lines(call.description)],
    ...(call.location ? [["location", {}, "text", line(call.location)]] : []),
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
