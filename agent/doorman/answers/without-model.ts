import { clip } from "../../irc/text.ts";
import { findExcerpts, type Knowledge, mentioned, mirrorsFor } from "../knowledge.ts";
import type { Topic } from "../repositories/facts/statements.ts";
import type { Evidence } from "./evidence.ts";
import { topicsOf, wantsContact } from "./intents.ts";
import { plain } from "./markdown.ts";
import { bestMatches } from "./matching.ts";
import { contactStatement, descriptionOf, factStatements, noteParagraphs, projectStatement } from "./statements.ts";

const MAX_LINES = 8;
const EXCERPTS = 3;
const NOTE_CHARACTERS = 380;
const OFFER = "I can tell you about languages, tests, CI, projects and how to get in touch, or book a call.";

const WORD = /[\p{L}\p{M}\p{N}_]+/gu;
const GREETS = /^\W*(hi|hello|hey|good \w+|help|ok|okay|what can you do)( there)?\W*$/i;
const TAKES_LEAVE = /^\W*((ok|okay|great|perfect|cool)\W+)?(thanks|thank you|cheers|bye|goodbye)( \w+){0,2}\W*$/i;
const ABOUT_ITSELF = /^\W*((who|what) are you|(are you|is this) (an? )?(real )?(ai|bot|human|person|real))\W*$/i;
const ABOUT_ROLE = /^\W*what (does|do) (she|he|they) do\W*$/i;
const ABOUT_SKILL = /\b(knows?|uses?|used|writes?|experience|familiar|any)\b/i;
const ABOUT_PROJECTS = /\b(projects|portfolio|repositories|repos|(has|have|did) \S+ (built|build|made|make|worked))\b/i;
const ABOUT_ONE = /\b(tell me|what is|what's|what does|who is|who's|describe|about)\b/i;
const OVERVIEW: Topic[] = ["languages", "tests", "activity"];

export interface PlainAnswer {
  lines: string[];
  /** False if all that it can do is point at some lines, or not even that. */
  isAnswer: boolean;
}

function smallTalk(line: string, { profile }: Knowledge): string | undefined {
  if (TAKES_LEAVE.test(line)) return "Thank you for coming by.";
  if (ABOUT_ITSELF.test(line)) return `I am ${profile.name}'s doorman: a program, not a person. ${OFFER}`;
  if (ABOUT_ROLE.test(line)) return `${profile.name}: ${profile.headline}`;
  return GREETS.test(line) ? OFFER : undefined;
}

/** "Does she know Rust?" is answered by the repositories that have some. */
function aboutLanguage(question: string, { mirrors }: Knowledge, evidence: Evidence): string[] {
  if (!ABOUT_SKILL.test(question)) return [];
  const words = question.split(/[^\w+#-]+/);
  // "Go" and "C" are only languages with their capitals.
  const isNamed = ({ name }: { name: string }): boolean =>
    words.some((word) => (name.length > 2 ? word.toLowerCase() === name.toLowerCase() : word === name));
  return mirrors
    .filter(({ facts }) => facts.languages.some(isNamed))
    .flatMap((mirror) => factStatements(mirror, evidence, ["languages"]));
}

function aboutTopics(question: string, { mirrors }: Knowledge, evidence: Evidence): string[] {
  const topics = topicsOf(question);
  const subjects = mirrorsFor(question, mirrors);
  // For many repositories, one line of each says more than several lines of the first few.
  const chosen = subjects.length * topics.length > MAX_LINES ? topics.slice(0, 1) : topics;
  return subjects.flatMap((mirror) => factStatements(mirror, evidence, chosen));
}

function aboutProjects(question: string, { profile, mirrors }: Knowledge, evidence: Evidence): string[] {
  const [projects, repositories] = [mentioned(question, profile.projects), mentioned(question, mirrors)];
  const names = [...projects, ...repositories].reduce((sum, { name }) => Math.max(sum, name.split(/\W+/).length), 0);
  const isOverview = names > 0 && ABOUT_ONE.test(question) && question.split(/\W+/).length <= names + 7;
  if (isOverview) {
    return [
      ...(projects.length > 0 ? projects.map(projectStatement) : repositories.flatMap(descriptionOf)),
      ...repositories.flatMap((mirror) => factStatements(mirror, evidence, OVERVIEW)),
    ];
  }
  if (!ABOUT_PROJECTS.test(question)) return [];
  const unlisted = mirrors.filter(({ name }) => mentioned(name, profile.projects).length === 0);
  return [
    ...profile.projects.map(projectStatement),
    ...unlisted.flatMap((mirror) => descriptionOf(mirror)[0] ?? factStatements(mirror, evidence, ["languages"])),
  ];
}

function aboutOwner(question: string, { profile }: Knowledge): string[] {
  const who = /\b(who is|who's|tell me about|describe) (\S+)( \S+)?\W*$/i.exec(question)?.[2] ?? "";
  const isOwner = mentioned(
    who,
    [...profile.name.split(" "), "she", "he", "her", "him"].map((name) => ({ name })),
  );
  return isOwner.length > 0
    ? [`${profile.name}: ${profile.headline}`, ...noteParagraphs(profile).slice(0, 2).map(quote)]
    : [];
}

function quote(paragraph: string): string {
  return clip(plain(paragraph), NOTE_CHARACTERS);
}

async function pointers(question: string, { profile, mirrors }: Knowledge, evidence: Evidence): Promise<string[]> {
  // The owner's name would match every note. Only its own spelling goes, since "mark" and "will" are also words.
  const names = new Set(profile.name.match(WORD));
  const words = question.replace(WORD, (word) => (names.has(word) ? "" : word));
  const notes = bestMatches(words, noteParagraphs(profile)).slice(0, 1);
  const excerpts = await findExcerpts(words, mirrorsFor(question, mirrors), EXCERPTS);
  if (notes.length + excerpts.length === 0) return [`I can't answer that. ${OFFER}`];
  return [
    "I can't explain that, but these match your words best:",
    ...notes.map((note) => `From the profile: ${quote(note)}`),
    ...excerpts.map(({ mirror, hit }) => evidence.cite(mirror, hit)),
  ];
}

/** Serves the keyless demo, a spent budget and an unreachable office alike. */
export async function answerWithoutModel(
  question: string,
  knowledge: Knowledge,
  evidence: Evidence,
): Promise<PlainAnswer> {
  const reply = smallTalk(question, knowledge);
  if (reply) return { lines: [reply], isAnswer: true };
  const lines = aboutTopics(question, knowledge, evidence);
  if (lines.length === 0) lines.push(...aboutLanguage(question, knowledge, evidence));
  if (lines.length === 0) lines.push(...aboutProjects(question, knowledge, evidence));
  if (lines.length === 0) lines.push(...aboutOwner(question, knowledge));
  if (lines.length > MAX_LINES) lines.splice(MAX_LINES, Infinity, "There is more. Name a project to narrow it down.");
  if (wantsContact(question)) lines.push(contactStatement(knowledge.profile));
  if (lines.length > 0) return { lines, isAnswer: true };
  return { lines: await pointers(question, knowledge, evidence), isAnswer: false };
}
