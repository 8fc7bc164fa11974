/** The wording of every email and notice about a request. */

import { CALL_LINK } from "../../protocol/form.ts";
import type { Entry } from "../../protocol/records.ts";
import { describeSlot } from "../../runtime/clock.ts";
import { printable } from "../../runtime/text.ts";
import { type Call, invitation, ownersCopy } from "../calendar/invitation.ts";
import type { Email } from "../mail/email.ts";
import { type Booking, isOpen, type Request, sameAddress } from "./requests.ts";

export interface Owner {
  name: string;
  zone: string;
  /** The site's origin. */
  site: string;
  meetingLink: string | undefined;
  /** Unless mail is off. */
  email: string | undefined;
  /** The address that the secretary's mail comes from. */
  sentBy: string | undefined;
  /** Whether the secretary reads replies. */
  repliesAreRead: boolean;
}

/** What else there is under a new request's id. */
interface History {
  replaced: Request[];
  booked: Booking | undefined;
}

/** With this much of the conversation, the email still fits the outbox. */
const TALK_CHARACTERS = 30_000;

const sentences = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n");

/** Set off, so that nothing in it can pass for our own words. */
function quoted(text: string): string {
  return text
    .split("\n")
    .map((line) => `| ${printable(line)}`)
    .join("\n");
}

function details({ name, email, text, label }: Request): string {
  const link = label && `\n\nThey came by a link with the label:\n${quoted(label)}`;
  return `${link}\n\nThey gave this, which nobody has verified:\n${quoted(`${name} <${email}>\n${text}`.trim())}`;
}

function conversation(talk: Entry[]): string {
  const lines = talk.map(({ kind, text }) => quoted(`${kind === "said" ? "Doorman" : "Visitor"}: ${text}`));
  while (lines.join("\n").length > TALK_CHARACTERS) lines.shift();
  return lines.length > 0 ? `\n\nThe conversation:\n${lines.join("\n")}` : "";
}

function about({ id, requestId, visitor }: Request, occasion: string): Pick<Email, "key" | "visitor"> {
  return { key: `${id} ${requestId} ${occasion}`, visitor };
}

function replacing({ replaced }: History): string {
  return sentences(...replaced.map(({ id }) => `It replaces request ${id}, which needs no answer.`));
}

/** Each email that can be answered shows all that the answer approves. */
function question(booking: Booking, booked: Booking | undefined, owner: Owner, news: string, title = ""): Email {
  const { id, name, token, call } = booking;
  const when = describeSlot(call.slot, owner.zone);
  const commands = `doorman bookings approve ${id}, or doorman bookings decline ${id}`;
  const saying = (how: string): string =>
    sentences(
      `A visitor asks for a call on ${when}.`,
      booked &&
        `That changes call ${booked.id}, on ${describeSlot(booked.call.slot, owner.zone)}, which stands until you approve.`,
      news,
      how,
      owner.email ? "Either is mailed to them." : "No mail is set up, so write to them yourself as well.",
    ) + details(booking);
  return {
    ...about(booking, title.trim() || "request"),
    to: "owner",
    lane: "call",
    ...(owner.repliesAreRead && { token }),
    subject: `Call request ${id}${title}: ${name}, ${when.split(" to ")[0]}`,
    text: saying(
      owner.repliesAreRead ? `Reply with only "approve" or "decline", or run ${commands}.` : `Run ${commands}.`,
    ),
    notice: saying(`Run ${commands}.`),
  };
}

function lapsing({ call }: Booking, owner: Owner): string {
  const [when] = describeSlot({ start: call.heldUntil, end: call.heldUntil }, owner.zone).split(" to ");
  return `If you do nothing, the hold lapses on ${when} and they get no mail.`;
}

export function requestEmail(booking: Booking, history: History, talk: Entry[], owner: Owner): Email {
  const email = question(booking, history.booked, owner, sentences(replacing(history), lapsing(booking, owner)));
  return { ...email, text: email.text + conversation(talk) };
}

export function reminderEmail(booking: Booking, booked: Booking | undefined, owner: Owner): Email {
  return question(booking, booked, owner, lapsing(booking, owner), " lapses soon");
}

export function lapseEmail(booking: Booking, booked: Booking | undefined, owner: Owner, now: number): Email {
  const news = "The hold has lapsed, and they got no mail. You can still approve while that time is free.";
  const { token, ...email } = question(booking, booked, owner, news, " has lapsed");
  if (booking.call.slot.start > now) return { ...email, token };
  const text = `The time of request ${booking.id} came without your answer, and they got no mail.${details(booking)}`;
  return { ...email, text, notice: text };
}

export function messageEmail(request: Request, history: History, talk: Entry[]): Email {
  const { id, name, email } = request;
  const news = sentences("A visitor left a message.", replacing(history));
  return {
    ...about(request, "message"),
    to: "owner",
    replyTo: email,
    subject: `Message ${id} from ${name}`,
    text: `${news}\nA reply goes to the address that they gave.${details(request)}${conversation(talk)}`,
    notice: `${news}\nTo read all of it, run: doorman bookings${details(request)}`,
  };
}

/** The visitor took back what waited for the owner. */
export function withdrawnEmail(request: Request, booked?: Booking): Email {
  const { id, name, call } = request;
  const text = sentences(
    `The visitor has taken back request ${id}, so it needs no answer.`,
    booked && `Call ${booked.id} stands.`,
  );
  const subject = `${call ? "Call request" : "Message"} ${id} is cancelled: ${name}`;
  return { ...about(request, "withdrawn"), to: "owner", subject, text, notice: text };
}

/** What became of the owner's reply. While they can answer again, it carries the token. */
export function resultEmail(request: Request, replyId: string, message: string): Email {
  return {
    ...about(request, replyId),
    to: "owner",
    lane: "call",
    ...(isOpen(request) && { token: request.token }),
    subject: `Call request ${request.id} is not settled by your reply`,
    text: message,
  };
}

export function eventFor({ name, email, text, call: { uid, sequence, slot } }: Booking, owner: Owner): Call {
  return {
    ...{ uid, sequence, slot, now: Date.now() },
    summary: `Call: ${name} and ${owner.name}`,
    description: [text, owner.meetingLink].filter(Boolean).join("\n\n"),
    location: owner.meetingLink,
    organizer: owner.email ? { name: owner.name, email: owner.email } : undefined,
    attendee: { name, email },
    sentBy: owner.sentBy,
  };
}

function lastEvent(booking: Booking, owner: Owner): Call {
  return { ...eventFor(booking, owner), sequence: booking.call.sequence + 1 };
}

function theirTime({ call }: Booking): string {
  return describeSlot(call.slot, call.zone);
}

function toVisitor(booking: Booking, occasion: string, subject: string, news: string, owner: Owner): Email {
  return {
    ...about(booking, occasion),
    to: { name: booking.name, email: booking.email },
    subject,
    text: `${news}\nA reply to this mail reaches ${owner.name}.\n`,
  };
}

async function calledOff(booking: Booking, news: string, owner: Owner): Promise<Email> {
  return {
    ...toVisitor(booking, "cancelled", `Your call with ${owner.name} is cancelled`, news, owner),
    invitation: await invitation(lastEvent(booking, owner), "CANCEL"),
  };
}

/** `before` is the approved call that this one changes. */
export async function confirmationEmails(
  booking: Booking,
  before: Booking | undefined,
  isInCalendar: boolean,
  owner: Owner,
): Promise<Email[]> {
  if (!owner.email) return [];
  const event = eventFor(booking, owner);
  const news = sentences(
    `${owner.name} has confirmed your call on ${theirTime(booking)}.`,
    before && before.call.slot.start !== event.slot.start && `It was to be on ${theirTime(before)}.`,
    owner.meetingLink && `To join: ${owner.meetingLink}`,
    "The invitation is attached.",
    `\nTo cancel the call or ask to move it, until it starts:\n${owner.site}${CALL_LINK}${booking.link}\n`,
  );
  const mails: Email[] = [
    {
      ...toVisitor(booking, "approved", `Your call with ${owner.name} is confirmed`, news, owner),
      invitation: await invitation(event, "REQUEST"),
    },
  ];
  if (before && !sameAddress(before.email, booking.email))
    mails.push(
      await calledOff(before, `This address is no longer invited to the call on ${theirTime(before)}.`, owner),
    );
  if (!isInCalendar)
    mails.push({
      ...about(booking, "owner's copy"),
      to: "owner",
      subject: `For your calendar: call with ${booking.name}`,
      text: `Add the attached call on ${describeSlot(event.slot, owner.zone)} to your calendar.${before ? ` It replaces the one on ${describeSlot(before.call.slot, owner.zone)}.` : ""}\n`,
      invitation: await ownersCopy(event, "REQUEST"),
    });
  return mails;
}

export async function cancellationEmails(
  booking: Booking,
  by: "owner" | "visitor",
  isOutOfCalendar: boolean,
  owner: Owner,
): Promise<Email[]> {
  const text = sentences(
    `${by === "owner" ? "You have" : "The visitor has"} cancelled the call on ${describeSlot(booking.call.slot, owner.zone)}.`,
    isOutOfCalendar ? "It is out of your calendar." : "If it is still in your calendar, delete it to free the time.",
  );
  const owners: Email = {
    ...about(booking, "owner's cancellation"),
    to: "owner",
    lane: "call",
    subject: `Call ${booking.id} is cancelled: ${booking.name}`,
    text,
    ...(by === "visitor" && { notice: text }),
  };
  if (!owner.email) return [owners];
  const news = `${by === "owner" ? `${owner.name} has` : "You have"} cancelled your call on ${theirTime(booking)}.`;
  return [
    await calledOff(booking, news, owner),
    { ...owners, invitation: await ownersCopy(lastEvent(booking, owner), "CANCEL") },
  ];
}

export function declineEmail(booking: Booking, booked: Booking | undefined, owner: Owner): Email {
  const news = booked
    ? `${owner.name} has declined the change. Your call on ${theirTime(booked)} stands as it was.`
    : `${owner.name} cannot take the call on ${theirTime(booking)}.`;
  // The owner has not accepted the name, so it is not sent on.
  return toVisitor({ ...booking, name: "" }, "declined", `Your request for a call with ${owner.name}`, news, owner);
}
