/** Tells what a message asks for. Where that is in doubt, it gives guesses and no topic. */
import { QUESTION_CHARACTERS } from "../../protocol/chat.ts";
import { printable } from "../../runtime/text.ts";
import type { Dossier } from "../dossier.ts";
import { type Job, readingOf } from "./reading.ts";
import { type Kind, RANKS, type Topic, VOCABULARY } from "./vocabulary.ts";
import { find, is, isKnown, longest, type Match, mended, spelledIn, type Word, wordsOf } from "./words.ts";

export interface Question {
  text: string;
  dossier: Dossier;
  topics: Topic[];
  technologies: string[];
  projects: string[];
  jobs: Job[];
  /** Topics that compete, or that only a hint among unknown words points to. */
  guesses: Topic[];
  /** Whether its words ask for, hint at or mark any of these. */
  has(...topics: Topic[]): boolean;
  /** The words that nothing accounts for, as they were typed. */
  rest: string[];
  /** Those of them that stand where the name of a thing would, with neighbours joined. */
  things: string[];
  /** The words to look for in code. */
  terms: string[];
  isForeign: boolean;
}

type Cue = Match<{ topic: Topic; name?: string }>;
const TOPICS = Object.keys(VOCABULARY);
export const isKind = (topic: Topic, ...kinds: Kind[]): boolean => kinds.includes(VOCABULARY[topic].kind);
export const ofKind = (topics: Topic[], ...kinds: Kind[]): Topic[] => topics.filter((one) => isKind(one, ...kinds));

/** With the owner's name and "you" as pronouns. "Call her" has an object, and "meet her rate" has none. */
function wordsIn(text: string, { profile }: Dossier): Word[] {
  const names = wordsOf(profile.name).map(({ typed }) => typed);
  return wordsOf(text).map((word, at, { [at - 1]: before, [at + 1]: next }) => {
    const him = !next || /[^'’-]/.test(next.after) || is(next, "afterObject") ? ["him"] : [];
    // "Will" and "Mark" are words too.
    const isName = (name: string): boolean =>
      isKnown(word) ? name === word.typed && word.after !== "." : wordsOf(name)[0]?.lower === word.lower;
    if (names.some(isName)) return { ...word, stem: "she", as: ["she", "her", ...him] };
    if (word.stem === "you" && !/^(can|could|thank)$/.test(before?.lower ?? ""))
      return { ...word, as: ["you", "she", ...him] };
    if (word.stem === "her") return { ...word, as: ["her", ...him] };
    return readingOf(profile).sentences.some(({ stems }) => stems.includes(word.stem)) ? word : mended(word);
  });
}

function rankOf({ value: { topic, name } }: Cue): number {
  const rank = name ? RANKS.technology : RANKS[VOCABULARY[topic].kind];
  return rank > RANKS.field ? rank + TOPICS.indexOf(topic) / TOPICS.length : rank;
}

/** Between two "and"s or commas, the cues of the best rank win. */
function settle(cues: Cue[], words: Word[]): Cue[][] {
  const last = ({ at: [first = 0] }: Cue, mark: RegExp): number =>
    words.findLastIndex(({ lower, after }, at) => at <= first && mark.test(`${after} ${lower}`));
  const groupOf = (cue: Cue): number => last(cue, /[,/&]| (and|or)$/);
  const over = cues.flatMap(({ value }) => VOCABULARY[value.topic].over?.split(" ") ?? []);
  const left = cues.filter(({ value }) => !over.includes(value.topic)).sort((a, b) => rankOf(a) - rankOf(b));
  return [...new Set(left.map(groupOf).sort((a, b) => a - b))].map((group) => {
    const [best, ...others] = left.filter((cue) => groupOf(cue) === group) as [Cue, ...Cue[]];
    // "What salary does she want for a remote role?" asks about pay.
    const isAside = (cue: Cue): boolean => last(cue, / for$/) > Math.max(...best.at);
    return [best, ...others.filter((cue) => rankOf(cue) === rankOf(best) && !isAside(cue))];
  });
}

export function readQuestion(text: string, dossier: Dossier): Question {
  const { jobs, technologies } = readingOf(dossier.profile);
  const [words, taken] = [wordsIn(text, dossier), new Set<number>()];
  // A repository may be called "resume", and a company "Remote". An employer goes by its first word too.
  const isName = ({ at: [first = 0, second] }: Match<unknown>): boolean =>
    Boolean(second) || !isKnown(words[first]) || /^(about|at|in|is|does|of|to)$/.test(words[first - 1]?.lower ?? "");
  const named = <T>(items: T[], namesOf: (item: T) => Word[][]): T[] => {
    const spellings = items.flatMap((item) => namesOf(item).map((name) => ({ item, words: name })));
    const found = longest(spelledIn(words, spellings).filter(isName), words, taken);
    return [...new Set(found.map(({ value }) => value.item))];
  };
  const names = [...dossier.mirrors, ...dossier.profile.projects].map(({ name }) => name.toLowerCase());
  const projects = named(names, (name) => [wordsOf(name)]);
  const short = (name: Word[]): Word[][] => [name, isKnown(name[0]) ? name : name.slice(0, 1)];
  const employers = named(jobs, ({ employer = "" }) => short(wordsOf(employer)));

  const frames = find(words, "marks");
  const isPut = (frame: Topic): boolean => frames.some(({ value }) => value.topic === frame);
  // "Has she worked in Canada?" asks for no wish, and "How do I send a message with her library?" for no errand.
  const isOfCode = (projects.length > 0 || isPut("source")) && !isPut("meeting");
  const unfit: Kind[] = isPut("record") ? ["wish", "errand"] : isOfCode ? ["errand"] : [];
  const fits = ({ value }: Cue): boolean => !isKind(value.topic, ...unfit);
  const possible: Cue[] = [...spelledIn(words, technologies), ...find(words, "asks").filter(fits)];
  const asks = longest(possible, words, taken);
  const hints = longest(find(words, "hints").filter(fits), words, taken);
  const all: Cue[] = [...asks, ...hints, ...frames];

  const isOf = (cue: Cue, ...kinds: Kind[]): boolean =>
    kinds.includes(cue.value.name ? "technology" : VOCABULARY[cue.value.topic].kind);
  const [strong = [], weak = []] = [asks, hints].map((cues) => cues.filter((cue) => !isOf(cue, "chat")));
  const isPlain = (word: Word): boolean => is(word, "filler") || /^\d{1,3}(st|nd|rd|th|am|pm)?$/.test(word.lower);
  const covering = (at: number): Cue[] => all.filter((cue) => cue.at.includes(at));
  const rest = words.filter((word, at) => !taken.has(at) && !isPlain(word) && covering(at).length === 0);
  // Beside a broad cue a hint counts too: "Would she lead a team?" asks for a wish, as "Is she looking for Berlin?" does.
  const joins = (hint: Cue): boolean =>
    strong.every((cue) => isOf(cue, "aim") && isOf(hint, "wish") && rest.length === 0) ||
    (hint.value.topic === "roles" && strong.every((cue) => isOf(cue, "field", "technology")));
  const groups = settle([...strong, ...weak.filter(joins)], words);
  const competes = (group: Cue[]): boolean =>
    group.some((cue) => isOf(cue, "wish", "fact")) && new Set(group.map(({ value }) => value.topic)).size > 1;
  const isTorn = weak.some((cue) => isOf(cue, "errand")) && weak.some((cue) => isOf(cue, "wish", "fact", "field"));
  const isSure = !groups.some(competes) && (strong.length > 0 || (rest.length === 0 && !isTorn));
  const topics = [...new Set(groups.flat().flatMap(({ value }) => (value.name ? [] : value.topic)))];

  const runs: Word[][] = [];
  for (const word of rest) {
    const goesOn = /^-?$/.test(word.after) && runs.at(-1)?.at(-1) === words[words.indexOf(word) - 1];
    runs.push([...((goesOn && runs.pop()) || []), word]);
  }
  const bare = words.filter(({ stem }) => !/^(an?|the|her)$/.test(stem));
  const isThing = (word: Word): boolean =>
    is(bare[bare.indexOf(word) - 1], "beforeThing") ||
    is(words[words.indexOf(word) + 1], "afterThing") ||
    (/^\p{Lu}/u.test(word.typed) && word.after !== ".");
  const isTerm = (word: Word, at: number): boolean =>
    rest.includes(word) || (!isPlain(word) && covering(at).some((cue) => rankOf(cue) <= RANKS.field));
  const foreign = rest.filter((word) => is(word, "foreign") || /[^\p{sc=Latin}\p{N}\p{S}\p{P}]/u.test(word.lower));
  const typed = (some: Word[]): string[] => some.map(({ typed }) => typed);
  return {
    ...{ text, dossier, projects, jobs: employers, rest: typed(rest), terms: typed(words.filter(isTerm)) },
    ...(isSure ? { topics, guesses: [] } : { topics: [], guesses: topics }),
    technologies: [...new Set(groups.flat().flatMap(({ value }) => (isSure && value.name) || []))],
    has: (...wanted) => all.some(({ value }) => !value.name && wanted.includes(value.topic)),
    things: runs.filter((run) => run.some(isThing)).map((run) => typed(run).join(" ")),
    isForeign: foreign.length >= Math.max(1, words.filter((word) => is(word, "filler") && word.stem[1]).length),
  };
}

const WISH = "(?:i|we)(?: would|['’]d| just)* (?:like|love|want|wanted|need|was wondering|wonder) (?:to|if|whether)";
const OPENER = `(?:what|which|who|where|when|why|how|is|are|was|does|do|did|has|have|can|could|would|will|${WISH})\\b`;
const CONDITION = "(?:if|because|given that|assuming|(?:before|since|as) (?:i|we))\\b";
const ASKING = new RegExp(`^\\W*(?:(?:and|so|but|also|please) )*(?:${OPENER}|(?:any|tell|show|give) )|\\?\\W*$`, "i");
const BOUNDARIES = [
  String.raw`(?<=[?!;]|[\p{L}\d]{2}\.) `,
  `(?:,| and| but| so|:| [-–—]) (?=${OPENER}(?<!, who|, which))`,
  ` (?=${CONDITION})(?<!(?:know|wonder|wondering|ask|me|her|him|them|check|see|confirm|curious|out|what) )`,
  ` (?=(?:does|is|can|would|has|could) (?:s?he|they) )(?<=^${CONDITION}[^,.?]{5,80})`,
];

/** The questions in a message, and what the visitor says around them: of the job, of themselves, or as a condition. */
export function partsOf(message: string): { parts: string[]; aside: string } {
  const text = printable(message.slice(0, QUESTION_CHARACTERS)).replace(/^(\w+ )?doorman[,:!]|^h\w+ doorman\b/i, "hi,");
  const clauses = text.replace(/\s+/g, " ").split(new RegExp(BOUNDARIES.join("|"), "iu"));
  const main = clauses.filter((clause) => !new RegExp(`^${CONDITION}`, "i").test(clause));
  const told = main.filter((clause) => !/\b(i|we|our|my)\b/i.test(clause) || /\b(her|his|their|s?he)\b/i.test(clause));
  const asking = [main, clauses].map((some) => some.filter((clause) => ASKING.test(clause)));
  const parts = [...asking, told].find((some) => some.length > 0) ?? [""];
  return { parts, aside: clauses.filter((clause) => !parts.includes(clause)).join(" ") };
}
