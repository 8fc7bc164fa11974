/** Holds each `path:lines` in a sentence against the lines that the model was shown. */
import { AROUND_PATH, type Cited, type Evidence, referenceTo } from "./evidence.ts";

const WORD = `(?<![^${AROUND_PATH}])([^${AROUND_PATH}:]+)`;
const FILE = String.raw`(?<![^${AROUND_PATH}])([^${AROUND_PATH}:]+\.[a-z]\w*)`;
const RANGE = String.raw`L?(\d+)(?:(?:[-–—]| to | - )L?(\d+))?`;

export const REFERENCE = new RegExp(String.raw`${WORD}:L?(\d+)(?:[-–—]L?(\d+))?(?!\w|\.\d)`, "g");

const LINES_OF_FILE = new RegExp(String.raw`\blines? ${RANGE} (?:of|in) ${FILE}`, "gi");
const FILE_THEN_LINES = new RegExp(
  String.raw`${FILE}(?:,? (?:at |on )?lines? ${RANGE}| \(lines? ${RANGE}\)|#${RANGE})(?!\w)`,
  "gi",
);
/** After a space, a lone figure is a line only if nothing follows it: "a.ts:1, 7)" but not "a.ts:1, 7 times". */
const FURTHER = String.raw`,\d+(?:[-–]\d+)?|(?:,|,? and) :?\d+(?:[-–]\d+|(?=[),;]|\.(?!\d)|$))`;
const FURTHER_RANGES = new RegExp(String.raw`${FILE}:(\d+(?:[-–]\d+)?)((?:${FURTHER})+)`, "gi");

export interface Resolved {
  text: string;
  cited: Cited[];
  repairs: string[];
  unfounded: string[];
}

/** Models write lines in several ways. */
function inOneForm(sentence: string): string {
  const written = (path: string, from?: string, to?: string): string => `${path}:${from}${to ? `-${to}` : ""}`;
  return sentence
    .replace(LINES_OF_FILE, (_, from, to, path) => written(path, from, to))
    .replace(FILE_THEN_LINES, (_, path, a, b, c, d, e, f) => written(path, a ?? c ?? e, b ?? d ?? f))
    .replace(
      FURTHER_RANGES,
      (_, path, first, further: string) =>
        `${path}:${first}${further.replace(/ ?:?(\d[\d–-]*)/g, (_, range) => ` ${path}:${range}`)}`,
    );
}

/** What was shown of the one file that a path can mean, though it lacks some folders or has one too many. */
function placesIn(path: string, evidence: Evidence): Cited[] {
  const exact = evidence.places.filter(({ label }) => label === path);
  if (exact.length > 0) return exact;
  const near = evidence.places.filter(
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

export function resolveReferences(sentence: string, evidence: Evidence): Resolved {
  const found: Omit<Resolved, "text"> = { cited: [], repairs: [], unfounded: [] };
  const text = inOneForm(sentence).replace(REFERENCE, (written, path: string, from: string, to: string = from) => {
    const places = placesIn(path, evidence);
    // A time of day or a ratio, or a host and port as the code has them.
    const isOther = /^[\d.]+$/.test(path) || (!path.includes("/") && evidence.text.code.includes(written));
    if (places.length === 0 && isOther) return written;
    const shown = shownPart(places, Number(from), Number(to));
    if (!shown) {
      found.unfounded.push(written);
      return written;
    }
    found.cited.push(shown);
    if (shown.label !== path || shown.startLine !== Number(from) || shown.endLine !== Number(to)) {
      found.repairs.push(`${written} to ${referenceTo(shown)}`);
    }
    return referenceTo(shown);
  });
  return { text, ...found };
}
