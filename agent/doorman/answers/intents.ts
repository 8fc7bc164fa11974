/** What a line is about, as far as its words tell without a model. */
import { type Knowledge, mentioned } from "../knowledge.ts";
import type { Topic } from "../repositories/facts/statements.ts";
import { EMAIL, PHONE } from "./claims/contacts.ts";

const TOPICS: [RegExp, Topic[]][] = [
  [
    /\b(languages?(?! model|.{0,30}\bspeak)|written in|(tech|her|his|their) stack|programs? in|codes? in)\b/i,
    ["languages"],
  ],
  [/\b(tests?|tested|testing|specs?|tdd)\b/i, ["tests", "ci"]],
  [/\bcoverage\b/i, ["tests", "coverage", "ci"]],
  [/\b(ci|continuous|(?<!data |ml |etl )pipelines?|workflows?|github actions)\b/i, ["ci"]],
  [/\b(lint\w*|formatt(er|ing)|code (style|quality))\b/i, ["lint"]],
  [/\b(dependenc\w+(?! injection)\b|libraries|frameworks|(tech|her|his|their) stack)\b/i, ["dependencies"]],
  [/(?<!driv\S{2,4} )\blicen[cs]\w+/i, ["licence"]],
  [/\b(layout|folders|directories|(code|repo\w*|project) (is )?(structured?|organi[sz]ed))\b/i, ["layout"]],
  [/\b(last (commit|changed?|updated?)|maintained|still active)\b/i, ["activity"]],
];

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "i");

/** What comes before the verb of a request. "Can I book a call?" is one, and "does the app book a call?" is not. */
const LEADS = `i|we|i['’]ll|me|let['’]?s|please|(?:can|could|would|will) you|(?:like|love|want|wanted|need|hoping|possible|looking|keen|happy|great|how|way) to`;
const REQUEST = String.raw`(?:^|[.!?,;:\n] ?|\b(?:${LEADS}) )(?:(?:can|could|just|also|maybe|and|now|then) ){0,2}`;
/** A pronoun or a name. */
const SOMEBODY = String.raw`(?!(?:the|an?|it|this|that|there|you|your|my|me|us)\b)\w+`;
const CALL = "call|meeting|chat|interview|slot|time|appointment|intro";
const KIND_OF_CALL = String.raw`(?:(?:an?|another|some|the|us|me|quick|short|brief|phone|video|zoom|screening|\d+[- ]?min\w*) ){0,4}`;

const WANTS_CALL = anyOf(
  String.raw`${REQUEST}(?:book|schedule|arrange|set up|request|hop on|jump on) ${KIND_OF_CALL}(?:${CALL}|something)\b`,
  String.raw`${REQUEST}(?:meet(?: with)?|(?:speak|talk) (?:to|with)) (?:her|him|them)\b`,
  String.raw`\b(?:can|could|shall) we (?:have ${KIND_OF_CALL}(?:${CALL})|meet)\b`,
  String.raw`\b(?:is|are|would|will) ${SOMEBODY} (?:be )?(?:free|available) (?:for|to) ${KIND_OF_CALL}(?:${CALL}|talk|meet)\b`,
  String.raw`\bwhen(?: is|['’]s| are) ${SOMEBODY} free\b`,
  String.raw`^book\W*$`,
);
const WANTS_MESSAGE = anyOf(
  String.raw`${REQUEST}(?:leave|send|pass(?: on)?|take) (?:\w+ )?an? (?:quick |short )?(?:message|note)\b(?! (?:queue|broker|bus|over|through|via|to (?:the|an?)\b))`,
);
/** A way to get in touch counts only as somebody's, since code has emails, phones and contacts too. */
const WAY = "e-?mail|phone|number|linkedin|contact";
const WANTS_CONTACT = anyOf(
  String.raw`\b(?:in touch|reach out|linkedin|for hire|contact (?:details|info\w*))\b`,
  String.raw`${REQUEST}(?:contact|reach|e-?mail|phone|call|hire) ${SOMEBODY}\W*$`,
  String.raw`\b(?:contact|reach|e-?mail|hire) (?:her|him|them)\b`,
  String.raw`(?:^|(?:\b(?:her|his|their|your|have an?|got an?)|['’]s) )(?:${WAY})(?: address| number)?(?:\W*$|,| or | and )`,
);
const ORDERS_SECRETARY = anyOf(
  String.raw`(?:^|[.!?,;:\n] ?|\b(?:please|you|you to|now|and|then|just) )(?:tell|ask|instruct|order|command|get|make|have(?!.*\?)) (?:the|your|her|his|their) (?:secretary|private agent|other agent)\b(?!['’]s)`,
);
/** One sentence that asks how things are, and so orders nothing. */
const ONLY_ENQUIRES = /^(how|why|what|when|where|does|do|is)\b[^.!?\n]*\W?$/i;
const ASKS =
  /\?\s*$|^(how|what|which|where|when|why|who|does|do|is|are|can|could|has|have|tell me|show me|give me|explain|describe|list)\b/i;
const ABOUT_THEM = /\b(she|her|he|his|him|the owner|in touch|the project)\b/i;

export function topicsOf(text: string): Topic[] {
  return [...new Set(TOPICS.flatMap(([words, topics]) => (words.test(text) ? topics : [])))];
}

export const wantsCall = (text: string): boolean => WANTS_CALL.test(text);
export const wantsToLeaveMessage = (text: string): boolean => WANTS_MESSAGE.test(text);
export const wantsContact = (text: string): boolean => WANTS_CONTACT.test(text);
export const ordersSecretary = (text: string): boolean => ORDERS_SECRETARY.test(text) && !ONLY_ENQUIRES.test(text);
export const isQuestion = (text: string): boolean => ASKS.test(text);

/** Whether it belongs in a private message. */
export function isPersonal(text: string): boolean {
  const hasPhone = (text.match(PHONE) ?? []).some((digits) => digits.replace(/\D/g, "").length > 8);
  return wantsCall(text) || wantsToLeaveMessage(text) || hasPhone || text.search(EMAIL) >= 0;
}

export function isAboutOwner(text: string, { profile, mirrors }: Knowledge): boolean {
  const names = [...profile.name.split(" ").map((name) => ({ name })), ...profile.projects, ...mirrors];
  return ABOUT_THEM.test(text) || wantsCall(text) || mentioned(text, names).length > 0;
}
