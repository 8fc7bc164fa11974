/** The three requests that the doorman can make of the secretary, and all that can come back. Both sides check both. */
import * as z from "zod/mini";

export const A2A_PATH = "/a2a";
export const MAX_WORDS_CHARACTERS = 2000;
/** When a call should be, or what about. */
export const MAX_WISH_CHARACTERS = 500;
export const MAX_NAME_CHARACTERS = 80;

const upTo = (characters: number) => z.string().check(z.maxLength(characters));
const instant = z.iso.datetime();

/** One plain address, with nothing in it that a header or a mailto: link reads as more. */
export const Email = upTo(254).check(z.regex(/^[\w.'+-]+@[\p{L}\p{N}-]+(\.[\p{L}\p{N}-]+)*\.\p{L}{2,}$/u));
export const Zone = upTo(64).check(z.regex(/^[A-Za-z][\w/+-]*$/));

const sender = {
  /** The cloak of the visitor's address. */
  visitor: upTo(64),
  /** The same when a request is sent again, so that it counts once. */
  requestId: z.uuid(),
  /** Those whose transcripts led to it. */
  conversations: z.array(upTo(64)).check(z.maxLength(2)),
  name: upTo(MAX_NAME_CHARACTERS).check(z.regex(/^\P{Cc}+$/u)),
  email: Email,
};

export const HandOff = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("availability"),
    visitor: upTo(64),
    wish: upTo(MAX_WISH_CHARACTERS),
    zone: z.optional(Zone),
    /** The end of the last slot offered, if none of those suited. */
    after: z.optional(instant),
  }),
  z.strictObject({
    type: z.literal("booking"),
    ...sender,
    start: instant,
    zone: Zone,
    topic: upTo(MAX_WISH_CHARACTERS),
  }),
  z.strictObject({ type: z.literal("contact"), ...sender, message: upTo(MAX_WORDS_CHARACTERS).check(z.minLength(1)) }),
]);
export type HandOff = z.infer<typeof HandOff>;

const Slot = z.strictObject({ start: instant, end: instant, label: upTo(160) });
export type Slot = z.infer<typeof Slot>;

const offer = {
  slots: z.array(Slot).check(z.maxLength(4)),
  zone: Zone,
  /** False if nothing fits the wish, so that these are only the next free ones. */
  fitsWish: z.boolean(),
  /** False if the owner gave no calendar, so that these are only office hours. */
  calendarRead: z.boolean(),
};

/** Only values that code computed. No text of a model's, a calendar's or a mail's has a place here. */
export const Outcome = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("slots"), ...offer }),
  z.strictObject({ type: z.literal("taken"), ...offer }),
  z.strictObject({ type: z.literal("held"), hours: z.number(), mailed: z.boolean() }),
  z.strictObject({ type: z.literal("passed_on") }),
  z.strictObject({
    type: z.literal("refused"),
    reason: z.enum(["malformed", "visitor_limit", "site_limit", "visitor_has_too_many", "too_many"]),
  }),
  z.strictObject({ type: z.literal("failed"), reason: z.enum(["calendar", "office"]) }),
]);
export type Outcome = z.infer<typeof Outcome>;

/** The A2A state in which a task with each outcome ends. */
export const TASK_STATES: Record<Outcome["type"], string> = {
  slots: "TASK_STATE_COMPLETED",
  taken: "TASK_STATE_INPUT_REQUIRED",
  held: "TASK_STATE_COMPLETED",
  passed_on: "TASK_STATE_COMPLETED",
  refused: "TASK_STATE_REJECTED",
  failed: "TASK_STATE_FAILED",
};
