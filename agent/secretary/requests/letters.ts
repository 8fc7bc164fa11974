/** The wording of every letter about a request. */
import type { Entry } from "../../contract/records.ts";
import { printable } from "../../irc/text.ts";
import type { Call } from "../calendar/invitation.ts";
import { describeSlot } from "../calendar/slots.ts";
import type { Letter } from "../mail/letter.ts";
import type { Booking, Request } from "./register.ts";

export interface Owner {
  name: string;
  zone: string;
  /** Unless mail is off. */
  email: string | undefined;
  /** Whether the secretary reads replies. */
  repliesAreRead: boolean;
}

/** Set off, so that nothing in it can pass for our own words. */
function quoted(text: string): string {
  return text
    .split("\n")
    .map((line) => `| ${printable(line)}`)
    .join("\n");
}

function conversation(talk: Entry[]): string {
  const lines = talk.map(({ kind, text }) => quoted(`${kind === "heard" ? "Visitor" : "Doorman"}: ${text}`));
  return lines.length > 0 ? `\n\nThe conversation:\n${lines.join("\n")}` : "";
}

function about({ id, requestId, visitor }: Request, occasion: string): Pick<Letter, "key" | "visitor"> {
  return { key: `${id} ${requestId} ${occasion}`, visitor };
}

export function requestLetter(booking: Booking, talk: Entry[], owner: Owner): Letter {
  const { id, name, email, text, token, call } = booking;
  const when = describeSlot(call.slot, owner.zone);
  const byCommand = `doorman bookings approve ${id}, or doorman bookings decline ${id}`;
  const how = owner.repliesAreRead
    ? `Reply with only "approve" or "decline", or run ${byCommand}.`
    : `Run ${byCommand}.`;
  return {
    ...about(booking, "request"),
    to: "owner",
    ...(owner.repliesAreRead && { token }),
    subject: `Call request ${id}: ${name}, ${when.split(" to ")[0]}`,
    text: `A visitor asks for a call on ${when}.
${how}
Either is mailed to them. If you do nothing, the hold lapses on ${new Date(call.heldUntil).toUTCString()} and they get no mail.

They gave this, which nobody has verified:
${quoted(`${name} <${email}>\n${text}`.trim())}${conversation(talk)}`,
  };
}

export function messageLetter(request: Request, talk: Entry[]): Letter {
  const { id, name, email, text } = request;
  return {
    ...about(request, "message"),
    to: "owner",
    replyTo: email,
    subject: `Message ${id} from ${name}`,
    text: `A visitor left a message. A reply goes to the address that they gave, which nobody has verified.

${quoted(`${name} <${email}>\n${text}`)}${conversation(talk)}`,
  };
}

/** What became of the owner's reply. It carries the token, so that they can answer again. */
export function resultLetter(booking: Request, replyId: string, message: string): Letter {
  return {
    ...about(booking, replyId),
    to: "owner",
    token: booking.token,
    subject: `Call request ${booking.id}`,
    text: message,
  };
}

export function eventFor({ id, requestId, name, email, text, call }: Booking, owner: Owner, now: number): Call {
  return {
    uid: `${requestId}-${id}@doorman`,
    slot: call.slot,
    summary: `Call: ${name} and ${owner.name}`,
    description: text,
    organizer: owner.email ? { name: owner.name, email: owner.email } : undefined,
    attendee: { name, email },
    now,
  };
}

export function invitationLetter(booking: Booking, invitation: string, owner: Owner): Letter {
  const when = describeSlot(booking.call.slot, booking.call.zone);
  return {
    ...about(booking, "approved"),
    to: { name: booking.name, email: booking.email },
    subject: `Your call with ${owner.name} is confirmed`,
    text: `${owner.name} has confirmed your call on ${when}.\nThe invitation is attached. A reply to this mail reaches ${owner.name}.\n`,
    invitation,
  };
}

export function ownersInvitationLetter(booking: Booking, invitation: string, owner: Owner): Letter {
  return {
    ...about(booking, "owner's copy"),
    to: "owner",
    subject: `For your calendar: call with ${booking.name}`,
    text: `Add the attached call on ${describeSlot(booking.call.slot, owner.zone)} to your calendar.\n`,
    invitation,
  };
}

export function declineLetter(booking: Booking, owner: Owner): Letter {
  const when = describeSlot(booking.call.slot, booking.call.zone);
  return {
    ...about(booking, "declined"),
    to: { name: "", email: booking.email },
    subject: `Your request for a call with ${owner.name}`,
    text: `${owner.name} cannot take the call on ${when}.\nA reply to this mail reaches ${owner.name}.\n`,
  };
}
