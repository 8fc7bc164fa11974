/** What a visitor's line says, in the middle of booking a call or leaving a message. */
import { Email, MAX_NAME_CHARACTERS } from "../../contract/hand-off.ts";
import { clip } from "../../irc/text.ts";
import { EMAIL } from "../answers/claims.ts";
import { isQuestion } from "../answers/intents.ts";

export interface Details {
  name?: string | undefined;
  email?: string | undefined;
  /** Whatever else they said. */
  rest: string;
}

const ORDINALS = ["first", "second", "third", "fourth"];
const LEAD_IN = String.raw`^(?:(?:ok(?:ay)?|yes|sure|great|please|i'?ll take|i'?d like|let'?s do|take|the|number|no\.|option|slot|#)[,\s]*)*`;
const PICK = new RegExp(
  String.raw`${LEAD_IN}(\d(?![\w:]|\.\d|\s?(?:[ap]\.?m|o'?clock|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))|(?:${ORDINALS.join("|")})\b(?: one| slot| option)?(?=\s*(?:$|[,.!]|please|works|is )))[.,!)\s]*(?:(?:please|works|is fine|is good|thanks)(?: for me)?[.,!\s]*)*`,
  "i",
);
const GIVES_UP = /^\W*(cancel|stop|never ?mind|forget it|no,? thanks?( you)?|not now)\W*$/i;
const ABOUT_TIME =
  /\b((mon|tues|wednes|thurs|fri|satur|sun)days?|mornings?|afternoons?|evenings?|tomorrow|(this|next) week|later|earlier|other times?|another (time|day)|none of|time ?zone|i'?m in|i am in|\d+ ?[ap]m|\d\d?:\d\d|UTC|[ECMP][SD]T|CES?T)\b/i;
const BEFORE_NAME = /^(?:(?:hi|hello|sure|ok|yes)\b[,!\s]*)?(?:i'?m|i am|it'?s|this is|(?:my )?name(?: is|:))\s+/i;
const BEFORE_EMAIL =
  /(?:\band\b\s*)?(?:\b(?:my\s+)?e-?mail(?: address)?(?: is|:)?|\b(?:you can )?reach me at|\bat)?\s*[<(]?(?:mailto:)?$/i;
const NAME_WORDS = 5;

export const givesUp = (text: string): boolean => GIVES_UP.test(text);
export const isAboutTime = (text: string): boolean => ABOUT_TIME.test(text);

/** The number of the slot that a line chooses, from 1, and the rest of the line. */
export function pickIn(text: string): { number: number; rest: string } | undefined {
  const [whole, choice = ""] = PICK.exec(text) ?? [];
  if (whole === undefined) return undefined;
  const rest = text.slice(whole.length);
  if (!rest.includes("@") && isQuestion(rest)) return undefined;
  const number = Number(choice) || ORDINALS.findIndex((ordinal) => choice.toLowerCase().startsWith(ordinal)) + 1;
  return { number, rest };
}

export function emailIn(text: string): string | undefined {
  return text.match(EMAIL)?.find((email) => Email.safeParse(email).success);
}

/** Reads "Sam Lee, sam@example.org, about the SRE role", and the other ways in which people write that. */
export function detailsIn(text: string, hasName: boolean): Details {
  const email = emailIn(text);
  const at = email ? text.indexOf(email) : text.length;
  const before = email ? text.slice(0, at).replace(BEFORE_EMAIL, "") : text;
  const after = text.slice(at + (email?.length ?? 0)).replace(/^[>)]/, "");
  const parts = [before, after]
    .flatMap((part) =>
      part
        .trim()
        .replace(BEFORE_NAME, "")
        .split(/[,;\n]| - |(?<=\p{L}{3})\. /u),
    )
    .map((part) => part.replace(/^[\s.:]+|[\s.!:]+$/g, "").replace(BEFORE_NAME, ""))
    .filter(Boolean);
  const [first = ""] = parts;
  const isName =
    !hasName && /^[\p{L}\p{M}.'’ -]+$/u.test(first) && first.split(" ").length <= NAME_WORDS && !/^about /i.test(first);
  return {
    name: isName ? clip(first, MAX_NAME_CHARACTERS) : undefined,
    email,
    rest: parts.slice(isName ? 1 : 0).join(", "),
  };
}
