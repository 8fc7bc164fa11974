/** Checks what is exact in every language: references, paths, links, mail addresses and phone numbers. */
import { ROW_TAG } from "../../protocol/chat.ts";
import type { Dossier } from "../dossier.ts";
import { AROUND_PATH, type Cited, historyReference, referenceTo } from "../references.ts";
import type { Said } from "../turn.ts";

/** What the model had before it, by who wrote it. */
export interface Evidence {
  dossier: Dossier;
  places: Cited[];
  /** What the tools showed, and what the doorman said earlier. An address in it may be anyone's. */
  shown: string;
  /** The visitor's words. A name in them may be repeated, but no way to get in touch. */
  asked: string;
}

export interface Checked extends Said {
  faults: string[];
  repairs: string[];
}

const PASSAGE = /\b(?:profile|git):[a-z\d](?:[\w.-]*\w)?/gi;
const REFERENCE = new RegExp(
  String.raw`(?<![^${AROUND_PATH}])([^${AROUND_PATH}:]+)(?::L?|#L)(\d+)(?:[-–—]L?(\d+))?((?:, ?\d+[-–]\d+|,\d+)*)(?!\w|\.\d)`,
  "g",
);
/** Scripts that put no space between words end these too. */
const LINK = /(?:\b[a-z][a-z\d+.-]{1,20}:\/\/|\bwww\.|\b(?:mailto|tel):)[^\s<>"'`)\]|—\u3000-\uffff]*[\w/=#-]/giu;
export const EMAIL =
  /(?<![\w.+-])(?:\w[\w.]{0,30}')?[\w.+-]+@[\p{Script=Latin}\d-]+(?:\.[\p{Script=Latin}\d-]+)*\.[a-z]{2,}/giu;
/** Years, sums and ranges have as many digits, but none starts or is grouped so. */
export const PHONE =
  /(?<![\w.,+/-])(?:\+\d|\(?0\d|\(\d{3}\)|\d{3}(?=[ .-]\d{3}[ .-]\d{4}(?!\d)))(?:[ ().\u2010-\u2015/-]{0,2}\d){7,}/g;
const DATES = /^\(?\d\d[./-](\d\d[./-])?(19|20)\d\d(?!\d)/;
const WORD = /(?<![\w@%~+./-])[\w@%~+./-]*\w/g;
const FILE =
  /\.([cm]?[jt]sx?|py[ix]?|go|rs|java|kts?|cs|rb|php|[ch](pp)?|cc|swift|exs?|zig|sh|sql|vue|html|s?css|md|rst|txt|pdf|json|ya?ml|toml|xml|ini|cfg|lock|tf|lua|scala|dart|hs|ipynb)$/;
/** "Node.js", "React/Next.js" and a bare extension are no files. */
const LOOKALIKE = /^(([A-Z][\w.]*\/)*([A-Z]\w*|node|next|vue)\.js|\.\w+)$/;
const HOST =
  /^([\w-]+\.)+(com|org|net|edu|io|dev|app|ai|co|me|info|xyz|tech|social|ly|gg|eu|us|uk|de|fr|nl|ru|cn|jp|example)(\/|$)/;
/** Where a program connects to, and where nobody goes to meet a person. */
const ENDPOINT =
  /^\w+:\/\/(localhost|127\.0\.0\.1|0\.0\.0\.0|(api\.[\w.-]+)|([\w-]+\.)?example\.(com|org))(:\d+)?(\/|$)/;

/** Whether a text has a term by itself, and not as part of a longer one. */
function holds(text: string, term: string, before: RegExp = /[\w-]/, after: RegExp = /^[\w-]/): boolean {
  for (let at = text.indexOf(term); at !== -1; at = text.indexOf(term, at + 1)) {
    const end = at + term.length;
    if (!before.test(text.charAt(at - 1)) && !after.test(text.slice(end, end + 2))) return true;
  }
  return false;
}

/** What was shown of the one file that a path can mean, though it lacks some folders or has one too many. */
function placesIn(path: string, places: Cited[]): Cited[] {
  const exact = places.filter(({ label }) => label === path);
  if (exact.length > 0) return exact;
  const near = places.filter(
    ({ label, mirror }) =>
      label.endsWith(`/${path}`) || [`./${label}`, `/${label}`, `${mirror.name}/${label}`].includes(path),
  );
  return new Set(near.map(({ label }) => label)).size === 1 ? near : [];
}

/** The first unbroken run of shown lines within a range. */
function shownPart(places: Cited[], from: number, to: number): Cited | undefined {
  const [first, ...rest] = places
    .filter(({ startLine, endLine }) => from <= to && startLine <= to && from <= endLine)
    .sort((a, b) => a.startLine - b.startLine);
  if (!first) return undefined;
  let end = first.endLine;
  for (const { startLine, endLine } of rest) if (startLine <= end + 1) end = Math.max(end, endLine);
  return { ...first, startLine: Math.max(from, first.startLine), endLine: Math.min(to, end) };
}

/** Finds what each reference stands for, and mends one that is nearly right. */
export function resolveReferences(
  line: Said,
  { dossier, places, shown }: Evidence,
): Required<Omit<Checked, "tags">> & Said {
  const [cited, passages, faults, repairs]: [Cited[], string[], string[], string[]] = [[], [], [], []];
  const resolve = (written: string, path: string, first: string, last: string = first, further = ""): string => {
    const inFile = placesIn(path, places);
    // A time of day or a ratio, a link's port, or a host and port as the code has them.
    const isOther =
      !/[a-z]\.[a-z]|[a-z]\/|^[A-Z][a-z]+file$/i.test(path) || path.startsWith("//") || shown.includes(written);
    if (inFile.length === 0 && isOther) return written;
    const ranges = [
      [first, last],
      ...further
        .split(",")
        .slice(1)
        .map((range) => range.split(/[-–]/)),
    ];
    return ranges
      .map(([from, to = from]) => {
        const place = shownPart(inFile, Number(from), Number(to));
        const asked = `${path}:${Number(from)}${Number(to) > Number(from) ? `-${to}` : ""}`;
        if (!place) faults.push(`${asked} is not among the lines that were shown`);
        else if (cited.push(place) && referenceTo(place) !== asked) repairs.push(`${asked} to ${referenceTo(place)}`);
        return place ? referenceTo(place) : asked;
      })
      .join(", ");
  };
  for (const [reference] of line.text.matchAll(PASSAGE)) {
    if (dossier.passages.has(reference)) passages.push(reference);
    else if (!shown.includes(reference)) faults.push(`there is no passage ${reference}`);
  }
  return { ...line, text: line.text.replace(REFERENCE, resolve), cited, passages, faults, repairs };
}

/** Only the owner can vouch for a way to get in touch. */
function ownersText({ profile, mirrors, contributions }: Dossier): string {
  const texts = [
    ...profile.passages.map(({ text }) => text),
    ...mirrors.flatMap(({ webUrl, description }) => [webUrl, description]),
    ...contributions.map(({ url }) => url),
  ];
  return texts.join("\n").normalize("NFKC");
}

function unfoundedIn(text: string, { dossier, shown, asked }: Evidence): string[] {
  const bare = (address: string): string => address.toLowerCase().replace(/^mailto:|^https?:\/\/|www\.|\/$/g, "");
  const digits = (phone: string): string => phone.replace(/\(0\)|\D/g, "").replace(/^0+/, "");
  let owner: string | undefined;
  const owners = (): string => (owner ??= ownersText(dossier));
  const isOwners = (address: string): boolean =>
    holds(owners().toLowerCase().replaceAll("www.", ""), bare(address), /[\w.+@-]/, /^([\w@]|[./-]\w)/);
  const isOwnersPhone = (phone: string): boolean =>
    [dossier.profile.contact.phone ?? "", ...(owners().match(PHONE) ?? [])].some(
      (known) => digits(phone).length > 6 && digits(known).endsWith(digits(phone)),
    );
  const wasSeen = (word: string): boolean =>
    [dossier.text, shown, asked].some((seen) => (/^[._]/.test(word) ? seen.includes(word) : holds(seen, word)));
  const rules: [RegExp, (found: string) => boolean][] = [
    [
      LINK,
      (link) =>
        (/^tel:/i.test(link) ? isOwnersPhone(link) : isOwners(link)) || (ENDPOINT.test(link) && shown.includes(link)),
    ],
    [EMAIL, isOwners],
    [PHONE, (phone) => DATES.test(phone) || isOwnersPhone(phone) || (/^\d+$/.test(phone) && holds(shown, phone))],
    [
      WORD,
      (word) =>
        LOOKALIKE.test(word) ||
        !(FILE.test(word) || HOST.test(word)) ||
        wasSeen(word.replace(/^\.\//, "")) ||
        isOwners(word),
    ],
  ];
  const unfounded: string[] = [];
  // Full-width letters and invisible characters would hide an address from the patterns, but not from the reader.
  let rest = text
    .replace(/[\u3000-\u303f（），：；]/g, " ")
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "");
  for (const [pattern, isFounded] of rules) {
    rest = rest.replace(pattern, (found) => {
      if (!isFounded(found)) unfounded.push(`${found} is not in the ${pattern === WORD ? "sources" : "profile"}`);
      return " ";
    });
  }
  return unfounded;
}

/** A row's finding needs a reference of its kind. */
function rowFaults({ text, tags, cited = [], passages = [] }: Said, { mirrors }: Dossier): string[] {
  const hasOwnCode = mirrors.some(
    (mirror) =>
      mirror.history.role !== "unknown" &&
      (passages.includes(historyReference(mirror)) || cited.some((place) => place.mirror === mirror)),
  );
  const found = tags?.[ROW_TAG];
  if (found === "code" && !hasOwnCode) return [`"${text}" cites no repository in which the owner has commits`];
  const hasPassage = passages.some((reference) => reference.startsWith("profile:"));
  return found === "cv" && !hasPassage ? [`"${text}" cites no passage of the profile`] : [];
}

/** This proves that the evidence exists. Whether the words follow from it is for the checking call. */
export function checkExactly(line: Said, evidence: Evidence): Checked {
  const resolved = resolveReferences(line, evidence);
  const references = [...resolved.cited.map(referenceTo), ...resolved.passages].sort((a, b) => b.length - a.length);
  const prose = references.reduce((rest, reference) => rest.replaceAll(reference, " "), resolved.text);
  const faults = [...resolved.faults, ...unfoundedIn(prose, evidence), ...rowFaults(resolved, evidence.dossier)];
  return { ...resolved, faults };
}
