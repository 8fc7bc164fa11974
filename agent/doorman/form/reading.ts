/** From a model's tool call, a page's fields or a prompt's answer to a change of the form. */
import * as z from "zod/mini";
import type { Kind, Submission } from "../../protocol/form.ts";
import { Token } from "../../protocol/hand-off.ts";
import { EMAIL } from "../check/exact.ts";
import type { Change, Form } from "./form.ts";
import { WEEKDAYS, type Wish } from "./times.ts";

const kind = z.enum(["call", "message"]);
const text = z.string();
const values = z.object({ start: text, zone: text, name: text, email: text, text });
const Submitted = z.discriminatedUnion("action", [
  z.object({ action: z.literal("fill"), kind, values: z.partial(values) }),
  z.object({ action: z.literal("send"), kind, values, onlyTime: z.boolean() }),
  z.object({ action: z.literal("link"), token: Token }),
]);

export function readSubmission(json: string): Submission | undefined {
  try {
    return Submitted.parse(JSON.parse(json)) as Submission;
  } catch {
    return undefined;
  }
}

const day = z.iso.date();
const time = z.string().check(z.regex(/^(([01]\d|2[0-3]):[0-5]\d|24:00)$/));
const Filled = z.extend(
  z.partial(
    z.object({
      ...{
        name: text,
        email: text,
        text,
        zone: text,
        number: z.int(),
        add_line: z.boolean(),
        other_times: z.boolean(),
      },
      ...{
        first_day: day,
        last_day: day,
        weekdays: z.array(z.enum(WEEKDAYS)),
        at: time,
        not_before: time,
        over_by: time,
      },
    }),
  ),
  { kind },
);

/** Gives the fields that are malformed, for the model to mend. */
export function readToolCall(input: unknown, line: string): Change | string {
  // A model may write null or "" for what it was not told.
  const given = Object.entries(input ?? {}).filter(([, value]) => value !== null && value !== "");
  const { data, error } = Filled.safeParse(Object.fromEntries(given));
  if (!data) return `These do not fit the schema: ${error.issues.map(({ path }) => path.join(".")).join(", ")}.`;
  const { kind, name, email, text, zone, number, add_line, other_times, ...wish } = data;
  return {
    ...{ kind, name, text, zone, number, otherTimes: other_times },
    email: email && addressIn(email),
    moreText: add_line && !text?.includes(line) ? line : undefined,
    wish: Object.values(wish).some((part) => part?.length) ? wish : undefined,
  };
}

/** The one address in a text, without the letters of another script around it. Else the text, which is then refused. */
function addressIn(written: string): string {
  // A phone's keyboard curls the apostrophe of o'neil@example.org too.
  const text = written.replaceAll("’", "'");
  const [found, another] = text.matchAll(EMAIL);
  // The end of r&d@example.org is an address too, but somebody else's.
  const isWhole = found && !/[\p{Script=Latin}!#$%&*/=?^`{|}~]['.+-]*$/u.test(text.slice(0, found.index));
  return isWhole && !another ? found[0] : text;
}

const WOULD_LIKE = "(?:(?:hi|hello)[,!.]? )?(?:(?:can|could|may) (?:i|we)|(?:i|we)(?:['’]d| would) like to|i want to) ";
const PHRASES: Record<Kind, RegExp> = {
  call: new RegExp(
    `^(?:${WOULD_LIKE})?(?:book|schedule|arrange) a (?:call|meeting)(?: with \\S+)?(?:,? please)?\\W*$`,
    "i",
  ),
  message: new RegExp(`^(?:${WOULD_LIKE})?leave (?:\\S+ )?a message(?: for \\S+)?(?:,? please)?\\W*$`, "i"),
};

/** The form that a whole line asks for, in the words that the manual gives. */
export function phraseFor(line: string): Kind | undefined {
  return (["call", "message"] as const).find((kind) => PHRASES[kind].test(line));
}

const ASKS =
  /\?\s*$|^(how|what|which|where|when|why|who|does|do|is|are|can|could|has|have|tell me|show me|give me|explain|describe|list)\b/i;
export const isQuestion = (line: string): boolean => ASKS.test(line);

const DETAILS = /^(?:(\d)[,. ] ?)?([^,@<\n]*?)[,\s]*(?<![^,\s<])<?([^,\s<>]+@[^,\s<>]+)>?(?:[,\n]\s*(.*))?$/s;
/** At the end of a message only this is an address of their own, and not "Send it to bob@example.org". */
const SIGNATURE = /^[^,@<\n]+(, ?| <)[^,\s<>]+@[^,\s<>]+>?$/;
const DAY_AND_TIME = /^(?:([a-z]{3,9})|(\d{4}-\d\d-\d\d))?,?(?: at)? ?(?:(\d\d?)(?::(\d\d))? ?([ap]m)?)?$/;

function wishIn(line: string): Wish | undefined {
  const [whole, name, date, hours, minutes, half] = DAY_AND_TIME.exec(line) ?? [];
  const weekday = WEEKDAYS.find((weekday) => name && weekday.startsWith(name));
  if (!whole || (name && !weekday) || (hours && !minutes && !half)) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === "pm" ? 12 : 0) : Number(hours);
  const at = hours && `${`${hour}`.padStart(2, "0")}:${minutes ?? "00"}`;
  return { first_day: date, last_day: date, weekdays: weekday && [weekday], at };
}

function detailsIn(line: string, kind: Kind): Change | undefined {
  const [whole, number, name, email = "", moreText] = DETAILS.exec(line) ?? [];
  if (!whole) return undefined;
  return { kind, number: Number(number) || undefined, name: name || undefined, email: addressIn(email), moreText };
}

/**
 * Without a model. A line is the answer to a prompt, or has one of a few fixed shapes: nothing is looked for inside it.
 * Undefined if it is a question. On the page, which has fields, there are no prompts.
 */
export function readPlainly(line: string, { kind, asking, values }: Form, isPrompted: boolean): Change | undefined {
  const word = line.toLowerCase().replace(/[.!]+$/, "");
  if (isPrompted && asking === "text") {
    if (kind === "call") return { kind, text: line };
    if (values.text && word === "done") return { kind };
    return (values.text && SIGNATURE.test(line) && detailsIn(line, kind)) || { kind, moreText: line, ask: "text" };
  }
  if (word.startsWith("zone ")) return { kind, zone: word.slice("zone ".length) };
  if (kind === "call" && ["more", "later", "others", "other times"].includes(word)) return { kind, otherTimes: true };
  // "Sun" is a name too.
  const wish = kind === "call" && (asking !== "name" || /day$|\d/.test(word)) && wishIn(word);
  if (wish) return { kind, wish };
  if (/[?？]$/.test(line)) return undefined;
  if (isPrompted && asking === "email" && !SIGNATURE.test(line)) return { kind, email: addressIn(line) };
  const details = (asking === "name" || /[,<]|^\S+$/.test(line)) && detailsIn(line, kind);
  if (details) return details;
  if (isPrompted && asking === "name")
    return line.includes("@") ? { kind, email: addressIn(line) } : { kind, name: line };
  return isQuestion(line) ? undefined : { kind, isUnread: true };
}
