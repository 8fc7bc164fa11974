/** Ways to get in touch, for which only the owner can vouch, and the things in code that look like them. */
import type { Evidence } from "../evidence.ts";
import { holds, type Rule } from "./rule.ts";

export const LINK = /(?:\b[a-z][a-z\d+.-]{1,20}:\/\/|\bwww\.|\b(?:mailto|tel):)[^\s<>"'`)\]—]*[^\s<>"'`)\]—.,;:!?]/gi;
export const EMAIL =
  /(?<![\p{L}\p{N}_.+-])(?:\w[\w.]{0,30}')?[\p{L}\p{N}_.+-]+@[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)*\.\p{L}{2,}/gu;
export const PHONE = /(?<![\w.,])\+?\(?\d(?:[ ().\u2010-\u2015/-]{0,2}\d){6,}/g;

const SPELT_OUT_EMAIL =
  /(?<![\w.+-])[\w.+-]+\s?(?:[[(]at[\])]|\bat\b)\s?[\w-]+\s?(?:[[(]dot[\])]|\bdot\b)\s?[a-z]{2,3}\b/gi;
const HANDLE = /(?<![\w.])@\w[\w-]*/g;
const STREET =
  /\b\d+\w? (?:\p{Lu}\p{L}+ ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Boulevard|Lane|Drive|Way|Place|Square)\b|(?<!\p{L})\p{Lu}[\p{L}-]*(?:stra(?:ß|ss)e|weg|platz|allee) \d+/gu;
const DOMAINS =
  "com|org|net|edu|gov|io|dev|app|ai|co|me|info|biz|xyz|tech|online|social|ly|gg|tv|eu|us|uk|de|fr|nl|ch|se|es|ru|cn|jp|br|au|nz|example";
const HOST = new RegExp(
  String.raw`(?<![\w./-])(?:[\w-]+\.)+(?:${DOMAINS})(?![\w(-]|\.\w)(?:/[^\s)]*[^\s).,;:!?])?`,
  "g",
);

/** "Call", "find" and "number" are everyday words about code, so they count only beside a person or an address. */
const INVITATIONS = [
  /\b(phone|ring|dial|contact|e-?mail|write to|visit|dm|whatsapp|(her|his|their|'s) (number|\w*site|blog))\b/i,
  /\b([Cc]all|[Tt]ext|[Rr]each|[Ff]ind|[Ff]ollow|[Mm]essage)(ed)? ((her|him|them|me|us|out|at|on|\p{Lu}\p{Ll}+)\b|[+(@\d])/u,
];
/** Where a program connects to, and where nobody goes to meet a person. */
const ENDPOINT = /^\w+:\/\/(localhost|127\.0\.0\.1|0\.0\.0\.0|api\.[\w.-]+)(:\d+)?(\/|$)/;
const DATE = /^\d{4}-\d\d-\d\d/;
const DOTTED_DATE = /^\d\d\.\d\d\.\d{4}$/;
const WHOLE_NUMBER_OR_ADDRESS = /^[\d.]+(\/\d+)?$/;
/** Each of these figures is checked by itself. */
const YEARS = /^(19|20)\d\d ?[-–] ?(19|20)\d\d$/;
const RANGE_OR_LIST = /^(?!\d{3}-\d{4}$)\d+([-–]\d+|(\/\d+)+)$/;

export function isOwnersLink(link: string, evidence: Evidence): boolean {
  if (/^tel:[\d+(.-]+$/i.test(link)) return isOwnersPhone(link, evidence);
  const bare = link.toLowerCase().replace(/^mailto:(?=.+@)|^(https?:\/\/)?(www\.)?|\/$/g, "");
  return holds(evidence.text.owner.toLowerCase().replaceAll("www.", ""), bare, /[\w.+@-]$/, /^([\w@]|[./-]\w)/);
}

function isOwnersPhone(phone: string, { text }: Evidence): boolean {
  const digits = (written: string): string => written.replace(/\D/g, "");
  return (text.owner.match(PHONE) ?? []).some((known) => digits(known) === digits(phone));
}

/** Code is full of decorators, packages such as socket.io, dates and big numbers, which invite nobody anywhere. */
export function contactRules(prose: string, shown: string, evidence: Evidence): Rule[] {
  const { owner, code } = evidence.text;
  const invites = INVITATIONS.some((words) => words.test(prose));
  const isOnlyCode = (term: string): boolean => !invites && holds(code.toLowerCase(), term.toLowerCase());
  const phone = (written: string): boolean | undefined => {
    const digits = written.replace(/^\(/, "");
    if (isOwnersPhone(digits, evidence)) return true;
    if (DATE.test(digits)) return holds(shown, digits);
    if (DOTTED_DATE.test(digits)) return holds(shown, digits.split(".").reverse().join("-"));
    if (YEARS.test(digits) || (!invites && RANGE_OR_LIST.test(digits))) return undefined;
    return !invites && WHOLE_NUMBER_OR_ADDRESS.test(digits) && holds(shown.replaceAll("_", ""), digits, /\d$/, /^\d/);
  };
  return [
    [LINK, (link) => isOwnersLink(link, evidence) || (ENDPOINT.test(link) && isOnlyCode(link))],
    [EMAIL, (address) => isOwnersLink(address, evidence)],
    [SPELT_OUT_EMAIL, (address) => owner.includes(address)],
    [STREET, (address) => owner.includes(address)],
    [HANDLE, (handle) => (invites && !holds(code, handle) ? holds(owner, handle.slice(1)) : undefined)],
    [HOST, (host) => isOwnersLink(host, evidence) || isOnlyCode(host)],
    [PHONE, phone],
  ];
}
