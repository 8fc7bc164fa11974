/** Finds the vocabulary's phrases and technologies in a text. */
import { CLASSES, type Meaning, SAME, type Topic, VOCABULARY, WORDS } from "./vocabulary.ts";

/** `as` is what it may stand for in a phrase, and `after` the punctuation before it. A text starts after a full stop. */
export type Word = Record<"typed" | "lower" | "stem" | "after", string> & { as: string[] };
/** With the places of the words that it takes. */
export type Match<T> = { value: T; at: number[] };
/** `typed` is how it must be written, if it is an everyday word too. */
export type Spelling = { name: string; topic: Topic; words: Word[]; typed?: string };

const WORD = /[€$£¤]|(?<![\p{L}\p{N}])\.net\b|[\p{L}\p{N}]+(?:\+\+|#|\.(?:js|net)\b)?/giu;
const LONGEST_GAP = 5;
export const MEANINGS = Object.entries(VOCABULARY) as [Topic, Meaning][];
const itemsOf = (list = ""): string[] => list.split(",").flatMap((item) => item.trim() || []);
const byFirst = (rows: string[]): Map<string, string | undefined> =>
  new Map(rows.flatMap((row) => row.split(/\s+/).map((word, _, [first]) => [word, first] as const)));
const [SAME_AS, CLASS_OF] = [byFirst(SAME), byFirst(CLASSES)];

function stemOf(lower: string): string {
  const singular = (SAME_AS.get(lower) ?? lower).replace(/(?<=..)ie[sd]$/, "y").replace(/(?<=..[^su])s$/, "");
  const bare = singular.replace(/(?<=...)(ing|ed|e)$/, "").replace(/^us(ed|ing)$/, "use");
  return bare.replace(/(?<=..)([^aeiouls])\1$/, "$1");
}

export function wordsOf(given: string): Word[] {
  const text = given.normalize("NFC").replace(/\b(?:ca|wo)n['’]t\b|n['’]t\b/gi, " not");
  let end = 0;
  return Array.from(text.matchAll(WORD), ({ 0: typed, index }) => {
    const after = end === 0 ? "." : text.slice(end, index).replace(/[ \t]/g, "");
    end = index + typed.length;
    const lower = typed === "US" ? "usa" : typed.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
    const kind = /^(?!401k)\d{2,3}k$/.test(lower) ? "¤" : CLASS_OF.get(lower);
    return { typed, lower, stem: stemOf(lower), as: [...new Set([lower, kind ?? lower].map(stemOf))], after };
  });
}

export const stemsOf = (text: string): string[] => wordsOf(text).map(({ stem }) => stem);
const LISTS = new Map(Object.entries(WORDS).map(([name, list]) => [name, new Set(stemsOf(list))]));
export const is = (word: Word | undefined, list: keyof typeof WORDS): boolean =>
  word?.as.some((stem) => LISTS.get(list)?.has(stem) || (list === "filler" && LISTS.get("glue")?.has(stem))) ?? false;

type Column = "asks" | "hints" | "marks" | "says";
/** By column and first stem. Each later word is the stems that it may have, or "*". */
const PHRASES = new Map<string, { rest: string[][]; topic: Topic }[]>();
for (const [topic, meaning] of MEANINGS)
  for (const column of ["asks", "hints", "marks", "says"] as const)
    for (const item of itemsOf(meaning[column])) {
      const stems = (word: string): string[] => word.split("/").map((one) => (one === "him" ? one : stemOf(one)));
      const [firsts = [], ...rest] = item.split(" ").map(stems);
      for (const key of firsts.map((first) => `${column} ${first}`))
        PHRASES.set(key, [...(PHRASES.get(key) ?? []), { rest, topic }]);
    }

export const isKnown = (word: Word | undefined): boolean =>
  is(word, "filler") || PHRASES.has(`asks ${word?.stem}`) || PHRASES.has(`hints ${word?.stem}`);

export function find(words: Word[], column: Column): Match<{ topic: Topic }>[] {
  return words.flatMap(({ as }, start) => {
    const phrases = as.flatMap((first) => PHRASES.get(`${column} ${first}`) ?? []);
    return phrases.flatMap(({ rest, topic }) => {
      const at = [start];
      for (const [index, stems] of rest.entries()) {
        let [next, gap] = [Math.max(...at) + 1, rest[index - 1]?.[0] === "*" ? LONGEST_GAP : 0];
        if (stems[0] === "*") continue;
        for (; !words[next]?.as.some((stem) => stems.includes(stem)); next++)
          if (next - start > 12 || !(is(words[next], "glue") || gap-- > 0)) return [];
        at.push(next);
      }
      return { value: { topic }, at };
    });
  });
}

/** Where two want the same word, the longer has it. Equals share it, and so do all with the small words. */
export function longest<T>(matches: Match<T>[], words: Word[], taken = new Set<number>()): Match<T>[] {
  const lengths = new Map([...taken].map((at) => [at, Infinity]));
  const weight = ({ at }: Match<T>): number => at.reduce((sum, one) => sum + (is(words[one], "glue") ? 2 : 5), 0);
  const sorted = matches.toSorted((a, b) => weight(b) - weight(a));
  const won = sorted.filter((match) => {
    if (match.at.some((at) => !is(words[at], "glue") && (lengths.get(at) ?? 0) > weight(match))) return false;
    for (const at of match.at) lengths.set(at, weight(match));
    return true;
  });
  for (const at of lengths.keys()) taken.add(at);
  return won.sort((a, b) => Math.min(...a.at) - Math.min(...b.at));
}

/** Two words are a slip apart if they are alike once each has lost a letter. Short words too often are. */
const shortened = (word: string): string[] => [...word].map((_, at) => word.slice(0, at + 1) + word.slice(at + 2));
const LONG_WORDS = MEANINGS.flatMap(([, { asks, marks, names }]) => `${asks} ${marks} ${names}`.match(/\w{9,}/g) ?? []);
const MEANT = new Map(LONG_WORDS.flatMap((word) => shortened(word.toLowerCase()).map((slip) => [slip, word] as const)));

export function mended(word: Word): Word {
  const [meant] = isKnown(word) || word.lower[30] ? [] : shortened(word.lower).flatMap((slip) => MEANT.get(slip) ?? []);
  return meant ? { ...word, ...wordsOf(meant)[0], typed: word.typed, after: word.after } : word;
}

export const TECHNOLOGIES = MEANINGS.flatMap(([topic, { names }]) =>
  itemsOf(names).flatMap((item) =>
    item.split("=").map((one): Spelling => {
      const name = item.replace(/^~|=.*/g, "");
      return { name, topic, words: wordsOf(one), ...(one.startsWith("~") && { typed: one.slice(1) }) };
    }),
  ),
);

/** "Go" is a language in "Go, Rust" and in "does she know go", and none in "Go further", "go-to" or "R&D". */
function isMeantAsName(words: Word[], at: number, typed: string, isQuestion: boolean): boolean {
  const [before, word, next] = [words[at - 1], words[at] as Word, words[at + 1]];
  const around = `${before?.lower} ${word.lower}${next?.after || " "}${next?.lower}`;
  if (/^(series|plan) | \w&|-(to|getter|live|level|suite)$| spring \d{4}$/.test(around)) return false;
  const standsAlone = next?.after !== "" || is(next, "afterThing") || /^(and|or|is)$/.test(next.lower);
  if (word.typed === typed) return standsAlone || typed.length === 1 || !/[.!?\n]/.test(word.after);
  return isQuestion && (is(before, "beforeThing") || is(next, "afterThing") || !(before || next));
}

type Spelled = Pick<Spelling, "words" | "typed">;

export function spelledIn<T extends Spelled>(words: Word[], all: T[], isQuestion = true): Match<T>[] {
  const present = new Set(words.map(({ lower }) => lower));
  const possible = all.filter((value) => present.has(value.words[0]?.lower ?? ""));
  return possible.flatMap((value) => {
    const startsAt = (start: number): boolean =>
      value.words.every(({ lower }, at) => words[start + at]?.lower === lower) &&
      (!value.typed || isMeantAsName(words, start, value.typed, isQuestion));
    return [...words.keys()].filter(startsAt).map((start) => ({ value, at: value.words.map((_, at) => start + at) }));
  });
}
