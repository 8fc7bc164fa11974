/** What the doorman can ask of the secretary, and all that can come back. Both sides check both. */
import * as z from "zod/mini";
import { NAME_CHARACTERS, TEXT_CHARACTERS } from "./form.ts";

export const A2A_PATH = "/a2a";
export const MAX_WISH_CHARACTERS = 500;
/** The earliest ones are given. */
export const MAX_SLOTS = 2000;

const upTo = (characters: number) => z.string().check(z.maxLength(characters));
const instant = z.iso.datetime();

/** One plain address, with nothing in it that a header or a mailto: link reads as more. */
export const Email = upTo(254).check(z.regex(/^[\w.'+-]+@[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)*\.\p{L}{2,}$/u));
export const Zone = upTo(64).check(z.regex(/^[A-Za-z][\w/+-]*$/));
/** From the link in a visitor's confirmation. */
export const Token = z.string().check(z.regex(/^[\da-f]{32}$/));

/** The cloak of the visitor's address. */
const visitor = upTo(64);
/** One form's, for all its life. Sent again with the same values it counts once, and with others it is a change. */
const requestId = z.uuid();
/** Those whose transcripts led to it. */
const conversations = z.array(upTo(64)).check(z.maxLength(2));
const request = z.union([z.strictObject({ requestId }), z.strictObject({ token: Token })]);
const sender = {
  ...{ visitor, requestId, conversations },
  name: upTo(NAME_CHARACTERS).check(z.regex(/^\P{Cc}+$/u)),
  email: Email,
};

export const HandOff = z.discriminatedUnion("type", [
  /** Asked when a form opens, so that a visitor hears of a refusal before typing. */
  z.strictObject({
    type: z.literal("availability"),
    visitor,
    /** What the call is about, for the model that reads the owner's private notes. */
    wish: upTo(MAX_WISH_CHARACTERS),
    zone: z.optional(Zone),
    /** The form is a message's, so no slots are wanted. */
    forMessage: z.optional(z.boolean()),
    /** The form's own. If the office has it, it takes up neither a slot nor room under the limits. */
    request: z.optional(request),
  }),
  z.strictObject({ type: z.literal("booking"), ...sender, start: instant, zone: Zone, topic: upTo(TEXT_CHARACTERS) }),
  z.strictObject({ type: z.literal("contact"), ...sender, message: upTo(TEXT_CHARACTERS).check(z.minLength(1)) }),
  /** A change by the mailed link. The name, the address and the topic stay as they are, and in the office. */
  z.strictObject({ type: z.literal("move"), visitor, token: Token, conversations, start: instant, zone: Zone }),
  /** Ends all that stands or waits under the request. */
  z.strictObject({ type: z.literal("cancel"), visitor, request }),
]);
export type HandOff = z.infer<typeof HandOff>;

const Slot = z.strictObject({ start: instant, end: instant });
export type Slot = z.infer<typeof Slot>;

/** The approved call under the same request, which stands until a change of it is approved. */
const booked = z.optional(Slot);

const offer = {
  slots: z.array(Slot).check(z.maxLength(MAX_SLOTS)),
  /** Why a call's slots are left out, so that the visitor can only leave a message. */
  withheld: z.optional(z.enum(["notes", "calendar", "too_many"])),
  /** The owner's. */
  zone: Zone,
  /** The end of the last day that can be booked. */
  until: instant,
  /** False if the owner gave no calendar, so that these are only office hours. */
  calendarRead: z.boolean(),
  holdHours: z.number(),
  /** Whether visitors get mail. */
  mailed: z.boolean(),
  booked,
};

/** Only values that code computed. No text of a model's, a calendar's or a mail's has a place here. */
export const Outcome = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("slots"), ...offer }),
  z.strictObject({ type: z.literal("taken"), ...offer }),
  z.strictObject({ type: z.literal("held"), hours: z.number(), mailed: z.boolean(), booked }),
  /** The values are those of the approved call, so nothing waits. */
  z.strictObject({ type: z.literal("approved") }),
  z.strictObject({ type: z.literal("passed_on") }),
  /** The firmest thing that it ended. Cancelling again gives the same. */
  z.strictObject({ type: z.literal("cancelled"), was: z.enum(["approved", "held", "message", "nothing"]) }),
  z.strictObject({
    type: z.literal("refused"),
    reason: z.enum([
      "malformed",
      "visitor_limit",
      "site_limit",
      "visitor_has_too_many",
      "too_many",
      /** Nothing would tell the owner of a request. */
      "unheard",
      /** The link is unknown, or its call has started or was cancelled. */
      "link_expired",
    ]),
  }),
  z.strictObject({ type: z.literal("failed"), reason: z.enum(["calendar", "office"]) }),
]);
export type Outcome = z.infer<typeof Outcome>;

/** The A2A state in which a task with each outcome ends. */
export const TASK_STATES: Record<Outcome["type"], string> = {
  slots: "TASK_STATE_COMPLETED",
  taken: "TASK_STATE_INPUT_REQUIRED",
  held: "TASK_STATE_COMPLETED",
  approved: "TASK_STATE_COMPLETED",
  passed_on: "TASK_STATE_COMPLETED",
  cancelled: "TASK_STATE_COMPLETED",
  refused: "TASK_STATE_REJECTED",
  failed: "TASK_STATE_FAILED",
};
