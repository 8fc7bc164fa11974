/** What a line is about, as far as its words tell without a model. */
import { type Knowledge, mentioned } from "../knowledge.ts";
import type { Topic } from "../repositories/facts/statements.ts";
import { EMAIL, PHONE } from "./claims.ts";

const TOPICS: [RegExp, Topic[]][] = [
  [/\b(languages?|written in|(tech|her|his|their) stack|programs? in|codes? in)\b/i, ["languages"]],
  [/\b(tests?|tested|testing|specs?|tdd)\b/i, ["tests", "ci"]],
  [/\bcoverage\b/i, ["tests", "coverage", "ci"]],
  [/\b(ci|continuous|pipelines?|workflows?|github actions)\b/i, ["ci"]],
  [/\b(lint\w*|formatt(er|ing)|code (style|quality))\b/i, ["lint"]],
  [/\b(dependenc\w+|libraries|frameworks|(tech|her|his|their) stack)\b/i, ["dependencies"]],
  [/\blicen[cs]\w+/i, ["licence"]],
  [/\b(layout|folders|directories|(code|repo\w*|project) (is )?(structured?|organi[sz]ed))\b/i, ["layout"]],
  [/\b(last (commit|changed?|updated?)|maintained|still active)\b/i, ["activity"]],
];

const CALL = "call|meeting|chat|interview|slot|time|appointment|intro";
const WANTS_CALL = new RegExp(
  String.raw`\b(book|schedule|arrange|set up|request|hop on|jump on) (?:(?:a|an|some|the|us|me|quick|short|brief|phone|video|zoom|\d+[- ]?min\w*) )+(${CALL})\b|\b(can|could|may|like to|want to) (i |we )?(meet|speak (to|with)|talk (to|with)) (her|him|them)\b|\b(free|available) (for|to) (a |an )?(${CALL}|talk|meet)\b|^book\W*$`,
  "i",
);
const WANTS_MESSAGE =
  /\b(leave|send|pass( on)?|take) (\w+ )?an? (message|note)\b(?! (queue|broker|bus|over|through|via))/i;
const WANTS_CONTACT = /\b(contact|e-?mail( address)?|in touch|reach (her|him|them|out)|phone|hire|linkedin)\b/i;
const ORDERS_SECRETARY =
  /(?:^|[.!?,;:]\s*|\b(?:please|you|now|and|then|just)\s+)(?:tell|ask|instruct|order|command|have|get|make)\s+(?:the|your|her|his|their)\s+(?:secretary|private agent|other agent)\b/i;
const ASKS = /\?\s*$|^(how|what|which|where|when|why|who|does|do|is|are|can|could|has|have|tell me|show me)\b/i;
const ABOUT_THEM = /\b(she|her|he|his|him|the owner|in touch|the project)\b/i;

export function topicsOf(text: string): Topic[] {
  return [...new Set(TOPICS.flatMap(([words, topics]) => (words.test(text) ? topics : [])))];
}

export const wantsCall = (text: string): boolean => WANTS_CALL.test(text);
export const wantsToLeaveMessage = (text: string): boolean => WANTS_MESSAGE.test(text);
export const wantsContact = (text: string): boolean => WANTS_CONTACT.test(text);
export const ordersSecretary = (text: string): boolean => ORDERS_SECRETARY.test(text);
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
