/** Finds the links, addresses, phone numbers, paths and figures in a sentence that nothing shown accounts for. */
import type { Evidence } from "./evidence.ts";
import { REFERENCE } from "./references.ts";

export const LINK = /(?:\b[a-z][a-z\d+.-]{1,20}:\/\/|\bwww\.|\b(?:mailto|tel):)[^\s<>"'`)\]]*[^\s<>"'`)\].,;:!?]/gi;
export const EMAIL = /(?<![\p{L}\p{N}_.+-])[\p{L}\p{N}_.+-]+@[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)*\.\p{L}{2,}/gu;
export const PHONE = /(?<![\w.,])\+?\(?\d(?:[ ().\u2010-\u2015/-]{0,2}\d){6,}/g;

const SPELT_OUT_EMAIL = /[\w.+-]+\s?(?:[[(]at[\])]|\bat\b)\s?[\w-]+\s?(?:[[(]dot[\])]|\bdot\b)\s?[a-z]{2,}/gi;
const HANDLE = /(?<![\w.])@\w[\w-]*/g;
const STREET =
  /\b\d+\w? (?:\p{Lu}\p{L}+ ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Boulevard|Lane|Drive|Way|Place|Square)\b|\p{Lu}[\p{L}-]*(?:stra(?:ß|ss)e|weg|platz|allee) \d+/gu;
const HOST =
  /(?<![\w./-])(?:[\w-]+\.)+(?:com|org|net|edu|gov|io|dev|app|ai|co|me|info|xyz|ly|gg|tv|us|uk|de|fr|eu|example)(?![\w(-]|\.\w)(?:\/[^\s)]*[^\s).,;:!?])?/g;
const INVITATION = /\b(call|phone|ring|dial|text|reach|contact|e-?mail|write to|visit|find|follow|number|dm)\b/i;

const PATH_LIKE = /(?<![\p{L}\p{N}_.@%~+\]/-])[\p{L}\p{N}_.@%~+\]/-]*[\p{L}\p{N}_/]/gu;
const FILE_NAME =
  /\.([cm]?[jt]sx?|py[ix]?|go|rs|java|kts?|cs|csproj|rb|php|[ch](pp|xx)?|cc|swift|exs?|zig|sh|sql|vue|svelte|html|s?css|md|rst|txt|json|ya?ml|toml|xml|ini|cfg|conf|lock|mod|gradle|proto|tf|env|lua|scala|dart|hs|ipynb)$/;
/** Node.js and its kin are products, not files. */
const PRODUCT = /^\p{Lu}\w*\.js$/u;
const USUAL_FOLDER = /^(\.\w+|src|lib|tests?|specs?|__tests__|app|pkg|cmd|internal|docs|scripts|packages|crates)\/./;

const NUMBER = /(?<![\p{L}\d_]|\p{L}-|\d[.,])\d+(?:,\d{3})*(?:\.\d+)?/gu;
const SPELT_OUT = "eleven|twelve|\\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-\\w+)?|hundred|thousand";
const COUNT = new RegExp(
  String.raw`(?<![\w.,])(\d+(?:,\d{3})*k?|${SPELT_OUT})\+? (?:(?!(?:in|of|and|to|for|the) )[\w-]+ ){0,2}?(test files?|files?|tests?|specs?)\b`,
  "gi",
);
const LINE_NUMBERS = /\blines? (\d+)(?:(?:[-–]| to | and )(\d+))?/gi;

/** Whether a text has a term by itself, and not as part of a longer one. */
function holds(text: string, term: string, before: RegExp = /\w$/, after: RegExp = /^\w/): boolean {
  for (let at = text.indexOf(term); at !== -1; at = text.indexOf(term, at + 1)) {
    const end = at + term.length;
    if (!before.test(text.charAt(at - 1)) && !after.test(text.slice(end, end + 2))) return true;
  }
  return false;
}

export function isOwnersLink(link: string, { text }: Evidence): boolean {
  const bare = link.toLowerCase().replace(/^(https?:\/\/)?(www\.)?|^(mailto|tel):|\/$/g, "");
  return holds(text.owner.toLowerCase().replaceAll("www.", ""), bare, /[\w.+@-]$/, /^([\w@]|[./-]\w)/);
}

function isOwnersPhone(phone: string, { text }: Evidence): boolean {
  const digits = (written: string): string => written.replace(/\D/g, "");
  return (text.owner.match(PHONE) ?? []).some((known) => digits(known) === digits(phone));
}

function isPath(word: string): boolean {
  return (
    (FILE_NAME.test(word) && !PRODUCT.test(word) && !/^\.\w+$/.test(word)) ||
    /\w\/$/.test(word) ||
    USUAL_FOLDER.test(word)
  );
}

function countKey(number: string, noun: string): string {
  return `${number.replaceAll(",", "").toLowerCase()} ${/file/i.test(noun) ? "files" : "tests"}`;
}

/** `prose` is a sentence without its references, which are checked by themselves. */
export function unfoundedClaims(prose: string, evidence: Evidence): string[] {
  const { owner, code, visitor } = evidence.text;
  // The line numbers of a reference are no figures.
  const labels = new Set(evidence.places.map(({ label }) => label));
  const withoutLines = (written: string, path: string): string => (labels.has(path) ? path : written);
  const shown = `${owner}\n${code}`.replace(REFERENCE, withoutLines);
  const invites = INVITATION.test(prose);
  const unfounded: string[] = [];
  let rest = prose;
  /** What one rule has judged is hidden from the later ones. It can pass a match on with undefined. */
  const judge = (pattern: RegExp, isFounded: (match: string, ...groups: string[]) => boolean | undefined): void => {
    rest = rest.replace(pattern, (match, ...groups) => {
      const verdict = isFounded(match, ...groups);
      if (verdict === false) unfounded.push(match);
      return verdict === undefined ? match : " ";
    });
  };

  for (const pattern of [LINK, EMAIL]) judge(pattern, (link) => isOwnersLink(link, evidence));
  for (const pattern of [SPELT_OUT_EMAIL, STREET]) judge(pattern, (address) => owner.includes(address));
  // Code is full of decorators, packages such as socket.io, dates and big numbers, which invite nobody anywhere.
  judge(HANDLE, (handle) => (invites && !holds(code, handle) ? holds(owner, handle.slice(1)) : undefined));
  judge(HOST, (host) => isOwnersLink(host, evidence) || (!invites && holds(code, host)));
  judge(PHONE, (digits) => {
    if (isOwnersPhone(digits, evidence)) return true;
    if (/^(19|20)\d\d ?[-–] ?(19|20)\d\d$/.test(digits)) return undefined;
    return (/^\d{4}-\d\d-\d\d/.test(digits) || (!invites && /^[\d.]+$/.test(digits))) && holds(shown, digits);
  });
  judge(PATH_LIKE, (word) => {
    const path = word.replace(/^\.\//, "");
    return isPath(path) ? holds(shown, path.replace(/\/$/, ""), /[\w-]$/, /^[\w-]/) : undefined;
  });
  judge(LINE_NUMBERS, (_, from = "", to = from) =>
    evidence.places.some(({ startLine, endLine }) => startLine <= Number(from) && Number(to) <= endLine),
  );
  judge(COUNT, (count, number = "", noun = "") => {
    const known = [...shown.matchAll(COUNT)].map(([, figure = "", what = ""]) => countKey(figure, what));
    // As in "JUnit 5 tests".
    const [version] = /\p{Lu}\w+ \d+$/u.exec(prose.slice(0, prose.indexOf(count) + number.length)) ?? [];
    return known.includes(countKey(number, noun)) || (version !== undefined && holds(shown, version));
  });
  let numbers: number[] | undefined;
  judge(NUMBER, (number) => {
    const value = (written: string): number => Number(written.replaceAll(",", ""));
    numbers ??= (`${shown}\n${visitor}`.match(NUMBER) ?? []).map(value).flatMap((exact) => [exact, Math.round(exact)]);
    return numbers.includes(value(number));
  });
  return unfounded;
}
