/** What a visitor's line says about the times that they were offered. */
import type { Slot } from "../../contract/hand-off.ts";
import { timesIn } from "../../contract/times.ts";
import { isQuestion } from "../answers/intents.ts";

export interface Choice {
  /** From 1. It may be one that was not offered. */
  number: number;
  rest: string;
}

const WORDS = ["one|first|1st", "two|second|2nd", "three|third|3rd", "four|fourth|4th"];
const LEAD_IN = String.raw`(?:(?:ok(?:ay)?|yes|sure|great|please|actually|sorry|i['’]?ll|i['’]?d like|let['’]?s|do|go with|take|the|number|no\.|option|slot|#)[,!\s]*)*`;
const COURTESY = `(?:please|thanks|thank you|instead|works|suits|(?:is|sounds|looks|would be) (?:fine|good|great|perfect|best))(?: for me| me)?`;
const CHOICE = String.raw`\d(?![\w:/]|\.\d)|(?:${WORDS.join("|")}|last)\b`;
const PICK = new RegExp(
  String.raw`^${LEAD_IN}(${CHOICE})(?![\w.+-]*@)(?: one| slot| option)?((?:[.,!)\s-]|${COURTESY})*)`,
  "i",
);
/** "3 pm", "4 Jan" and "2 weeks from now" go on to say what their figure is. */
const UNIT =
  /^([ap]\.?m|o['’]?clock|jan|feb|mar|apr|may|june?|july?|aug|sept?|oct|nov|dec|\w+(uary|ber)|march|april|august)\b/i;

const WEEKDAY = /\b(mon|tue|wed|thu|fri|sat(?=ur)|sun(?=day))(?:s|nes|r|rs|ur)?(?:day)?s?\b/i;
const OTHERS =
  /\b(later|other (times?|slots?|options)|another (time|day)|none|neither|anything else|more (times|slots|options))\b/i;
const ABOUT_TIME =
  /\b(mornings?|afternoons?|evenings?|today|tomorrow|(this|next) (week|month)|\w+ (days|weeks) from|in \w+ (days|weeks)|earlier|sooner|time ?zone|i['’]?m (based )?in|i am (based )?in|UTC|GMT|[ECMP][SD]T|CES?T)\b/i;
/** "What did she do earlier?" is no wish, and "does Monday work?" is one. */
const ABOUT_WORK =
  /^(?!.*\b(free|time|suits?|work\W*$))(how|why|what|where|which|who)\b.*\b(does|did|is|are)\b|^(how|why) (does|did)\b/is;
/** A longer line, such as "I have a hard stop at 2pm", says more than which slot. */
const WORDS_IN_CHOICE = 6;
const DOUBT = /\b(not|no|cannot|except|after|before|until|or|next|in)\b|n['’]t\b/i;

function byNumber(text: string, offered: number): Choice | undefined {
  const [whole, choice = "", after = ""] = PICK.exec(text) ?? [];
  if (whole === undefined) return undefined;
  const rest = text.slice(whole.length);
  const hasDetails = /^\d$/.test(choice) && rest.includes("@");
  const runsOn = after.trim() === "" && (UNIT.test(rest) || (/^\p{Ll}/u.test(rest) && !hasDetails));
  if (runsOn || (!rest.includes("@") && isQuestion(rest))) return undefined;
  if (/^last/i.test(choice)) return { number: offered, rest };
  const index = WORDS.findIndex((words) => words.split("|").includes(choice.toLowerCase()));
  return { number: index >= 0 ? index + 1 : Number(choice), rest };
}

/** "Tuesday at 2pm", if just one of the slots is then. A label starts with its weekday, and gives its start first. */
function byTime(text: string, slots: Slot[]): Choice | undefined {
  const [day = "", [time]] = [WEEKDAY.exec(text)?.[1]?.toLowerCase(), timesIn(text)];
  const whole = slots.findIndex(({ label }) => text.includes(label));
  if (whole >= 0) return { number: whole + 1, rest: "" };
  if (!time || text.split(" ").length > WORDS_IN_CHOICE || DOUBT.test(text) || ABOUT_TIME.test(text)) return undefined;
  const matches = ({ label }: Slot): boolean =>
    label.toLowerCase().startsWith(day) && timesIn(label)[0]?.minutes === time.minutes;
  return slots.filter(matches).length === 1 ? { number: slots.findIndex(matches) + 1, rest: "" } : undefined;
}

export function pickIn(text: string, slots: Slot[]): Choice | undefined {
  return byNumber(text, slots.length) ?? (text.includes("@") ? undefined : byTime(text, slots));
}

export function wantsOtherTimes(text: string): boolean {
  return OTHERS.test(text) && !WEEKDAY.test(text) && !ABOUT_TIME.test(text) && timesIn(text).length === 0;
}

export function isWish(text: string): boolean {
  const namesTime = [WEEKDAY, OTHERS, ABOUT_TIME].some((words) => words.test(text)) || timesIn(text).length > 0;
  return namesTime && !ABOUT_WORK.test(text) && !text.includes("@");
}
