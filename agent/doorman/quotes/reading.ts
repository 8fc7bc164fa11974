/** Reads the profile by the vocabulary: what each sentence is about, and which jobs there are. */
import type { Passage, Profile } from "../../profile/profile.ts";
import { plain, printable } from "../../runtime/text.ts";
import { type Topic, VOCABULARY } from "./vocabulary.ts";
import { find, is, isKnown, longest, type Spelling, spelledIn, TECHNOLOGIES, type Word, wordsOf } from "./words.ts";

export interface Sentence extends Pick<Passage, "section" | "text"> {
  passage: Passage;
  stems: string[];
  /** By its words. */
  topics: Topic[];
  /** By the heading above it, or the label that it starts with. */
  headed: Topic[];
  /** The heading, if the sentence would be misread without it. */
  title: string | undefined;
  /** Each that it names, and whether it claims it. "I have never used Java" does not. */
  technologies: Map<string, boolean>;
}
export type Job = { passage: Passage; employer: string | undefined };

const deniedFrom = (words: Word[]): number[] =>
  longest(find(words, "says"), words).flatMap(({ value, at }) => (value.topic === "denial" ? at.slice(0, 1) : []));
const denies = (text: string): boolean => deniedFrom(wordsOf(text)).length > 0;

function isClaimed(words: Word[], { 0: first = 0, length }: number[]): boolean {
  const startsClause = ({ after, lower }: Word): boolean => /[;)]| but$|though$/.test(`${after} ${lower}`);
  const clause = words.slice(0, first + 1).findLastIndex(startsClause);
  // "Java is not for me", "Java: none", "Java, which I have never used".
  const follows = (denial: number): boolean =>
    words.slice(first + length, denial).every((word) => is(word, "glue") || /^(i|which)$/.test(word.stem)) &&
    (denial > first + length || !/[,;]/.test(words[denial]?.after ?? ""));
  return !deniedFrom(words).some((denial) => (denial < first ? denial >= clause : follows(denial)));
}

const ITEM = /\n(?= {0,8}(?:[-*+|] |\d{1,2}[.)] |\*{0,2}\p{Lu}[\p{L} ]{1,24}\*{0,2}:))/u;
const END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|\p{Lu}|Dr|St)\.) (?=["“\p{Lu}])/u;
const END_OF_HIGHLIGHT = /(?<=[.!?;]) (?=["“\p{Lu}])/u;
const readable = (markdown = ""): string => markdown.split("\n").map(printable).map(plain).join(" ").trim();

function textsOf({ text, section }: Passage): string[] {
  // A list under "I don't do:" means nothing without those words.
  const lines = text.split("\n").some((line) => line.endsWith(":") && denies(line)) ? [text] : text.split(ITEM);
  return lines.flatMap((line) => readable(line).split(section === "work" ? END_OF_HIGHLIGHT : END)).filter(Boolean);
}

/** A heading that names one job or project, as against "Experience". */
function entryHeading({ headings, section }: Passage): string | undefined {
  const heading = readable(headings.at(-1));
  const isName = headings.length > 1 && /^(work|projects|education)$/.test(section) && !wordsOf(heading).every(isKnown);
  return isName || /\d{4}/.test(heading) ? heading : undefined;
}

function employerOf(passage: Passage): string | undefined {
  const pieces = `${entryHeading(passage) ?? ""}, ${textsOf(passage)[0]}`.split(/ *[,(:|·@•] *| (?:at|[-–—]) /);
  const isTitle = (piece: string): boolean => wordsOf(piece).some((word) => is(word, "title"));
  return pieces.find((piece) => /^(?!Present$)\p{Lu}\D{0,40}$/u.test(piece) && !isTitle(piece));
}

function sentencesOf(passage: Passage, known: Spelling[]): Sentence[] {
  const [{ section }, heading, entry] = [passage, readable(passage.headings.at(-1)), entryHeading(passage)];
  const isDenied = !entry && denies(heading);
  const title = entry ?? (isDenied || section === "answers" || heading.endsWith("?") ? heading : undefined);
  // Any other section is known by its heading already.
  const headedBy = (label = ""): Topic[] => {
    const words = /^(about|lookingFor|other)$/.test(section) && !entry ? wordsOf(label) : [];
    const found = [...longest(find(words, "asks"), words), ...(words[1] ? [] : find(words, "hints"))];
    return found.map(({ value }) => value.topic).filter((topic) => !/chat|errand/.test(VOCABULARY[topic].kind));
  };
  return textsOf(passage).map((text, index) => {
    const words = wordsOf(entry && index === 0 ? `${entry}; ${text}` : text);
    const named = longest(spelledIn(words, known, false), words);
    const fields = find(words, "asks").filter(({ value }) => VOCABULARY[value.topic].kind === "field");
    return {
      ...{ passage, section, text, title, stems: words.map(({ stem }) => stem) },
      topics: [...find(words, "says"), ...fields, ...named].map(({ value }) => value.topic),
      headed: [heading, /^(?:• )?([^:]{1,24}):/.exec(text)?.[1]].flatMap(headedBy),
      technologies: new Map(named.map(({ value, at }) => [value.name, !isDenied && isClaimed(words, at)])),
    };
  });
}

/** The latest job is the first. The technologies are the table's, and those that the owner lists as skills. */
type Reading = { sentences: Sentence[]; jobs: Job[]; technologies: Spelling[] };
const readings = new WeakMap<Profile, Reading>();

export function readingOf(profile: Profile): Reading {
  const { cv, passages } = profile;
  if (readings.has(profile)) return readings.get(profile) as Reading;
  const listed = cv.skills.flatMap(({ name, keywords = [] }) => (keywords.length > 0 ? keywords : (name ?? [])));
  const skills = listed.map((name): Spelling => ({ name, topic: "skills", words: wordsOf(name) }));
  const isNew = ({ words }: Spelling): boolean => !words.every(isKnown) && spelledIn(words, TECHNOLOGIES).length === 0;
  const technologies = [...TECHNOLOGIES, ...skills.filter(isNew)];
  const rank = ({ passage: { period } }: Job): string => (period ? `${period.end ?? "9999"} ${period.start}` : "");
  const jobs = passages
    .filter(({ section, period }) => section === "work" || section === "break" || (section === "other" && period))
    // Entries come before notes, in their own order.
    .map((passage, at) => ({ passage, employer: cv.work[at]?.name ?? employerOf(passage) }))
    .filter(({ passage }) => passage.section !== "break")
    .sort((a, b) => rank(b).localeCompare(rank(a)));
  readings.set(profile, { sentences: passages.flatMap((one) => sentencesOf(one, technologies)), jobs, technologies });
  return readingOf(profile);
}
