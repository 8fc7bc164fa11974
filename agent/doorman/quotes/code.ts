/** Answers about projects and technologies, from the repositories' facts and lines. */
import type { Mirror } from "../../indexer/catalog.ts";
import { search } from "../../indexer/search/search.ts";
import { termsOf } from "../../indexer/search/terms.ts";
import { clip, mentions } from "../../runtime/text.ts";
import { contributionText, type Dossier } from "../dossier.ts";
import { historyReference, type Places } from "../references.ts";
import { mentioning, onRecord, orNothing, quoted, type Reply, sameName, sentencesOn, where } from "./person.ts";
import type { Question } from "./question.ts";
import type { Sentence } from "./reading.ts";
import { type Topic, VOCABULARY } from "./vocabulary.ts";
import { TECHNOLOGIES } from "./words.ts";

const MAX_LISTED = 6;
const MAX_SEARCHED = 12;
/** They are full of everyday words, and implement nothing. */
const STYLE_OR_WORKFLOW = /\.(css|lock|svg)$|^\.github\//;

const isOwn = ({ history }: Mirror): boolean => history.role === "author" || history.role === "main author";
export const ownFirst = ({ mirrors }: Dossier): Mirror[] => [...new Set([...mirrors.filter(isOwn), ...mirrors])];
const mirrorOf = ({ mirrors }: Dossier, name: string): Mirror | undefined =>
  mirrors.find((one) => sameName(one.name, name));
const factsOn = (topic: Topic): string[] => VOCABULARY[topic].facts?.split(" ") ?? [];
export const inQuotes = (words: string[]): string => `"${clip(words.join(" "), 200)}"`;
const others = (names: string[]): string[] => (names[0] ? [`There is also ${clip(names.join(", "), 600)}.`] : []);

export function projectNames(dossier: Dossier): string[] {
  const listed = dossier.profile.projects.filter(({ name }) => !mirrorOf(dossier, name));
  return [...ownFirst(dossier), ...listed].map(({ name }) => name);
}

/** Each starts with the owner's role, so that no fact of a project is taken for their work. */
function statement({ statements }: Dossier, mirror: Mirror, ...keys: string[]): string {
  const all: Record<string, string | undefined> = statements.get(mirror) ?? {};
  const said = [...new Set(["role", ...keys])].flatMap((key) => all[key] ?? []);
  return said.map((sentence) => sentence.replace(/(?<![.!?])$/, ".")).join(" ");
}

/** Whether a language or a package is that technology, as "@aws-sdk/client-s3" is AWS and "Dockerfile" is Docker. */
function isTechnology(name: string, technology: string): boolean {
  const parts = name.replace(/^github\.com\//, "");
  // "go-redis" is Redis, but "eslint-plugin-react" is not React, nor "ts-node" TypeScript.
  const isIt = ({ words, typed, topic }: (typeof TECHNOLOGIES)[number]): boolean =>
    (typed || topic === "languages" ? sameName : mentions)(parts, words.map(({ lower }) => lower).join(" "));
  return sameName(name, technology) || TECHNOLOGIES.some((spelling) => spelling.name === technology && isIt(spelling));
}

function packageFor({ facts }: Mirror, technology: string): string | undefined {
  const packages = facts.dependencies.flatMap(({ runtime, development }) => [...runtime, ...development]);
  return [...packages, ...facts.ci.map(({ system }) => system)].find((name) => isTechnology(name, technology));
}

export function inOwnCode(dossier: Dossier, technology: string): string | undefined {
  const found = ownFirst(dossier).flatMap((mirror) => {
    const { commits } = mirror.history.languages.find(({ name }) => isTechnology(name, technology)) ?? {};
    const used = !commits && isOwn(mirror) && packageFor(mirror, technology);
    const how = commits ? `, in ${commits} of their commits` : `, which uses ${used}`;
    return commits || used ? `${mirror.name}${how} (${historyReference(mirror)})` : [];
  });
  return found[0] && `${technology} is in ${dossier.profile.name}'s own code: ${found.slice(0, 3).join("; ")}.`;
}

/** Where the vocabulary finds none, the letters decide: "PostgreSQL" has SQL, and "JavaScript" has no Java. */
export function naming(dossier: Dossier, technology: string): Sentence[] {
  const found = where(dossier, ({ technologies }) => technologies.has(technology));
  const name = technology.replace(/\W/g, "\\$&");
  const letters = new RegExp(`${/^[A-Z]{3}/.test(name) ? "" : "(?<!\\w)"}${name}(?![a-z+#])`, name[3] ? "i" : "");
  return found[0] ? found : where(dossier, ({ text, passage }) => letters.test(`${passage.headings.at(-1)} ${text}`));
}

function factOf(dossier: Dossier, mirror: Mirror, technology: string): string | undefined {
  const used = packageFor(mirror, technology);
  if (used) return `${statement(dossier, mirror)} The project uses ${used}.`;
  if (mirror.facts.languages.some(({ name }) => isTechnology(name, technology)))
    return statement(dossier, mirror, "languages");
  const keys = Object.entries(dossier.statements.get(mirror) ?? {}).filter(([, text]) => mentions(text, technology));
  return technology[3] && keys[0] && statement(dossier, mirror, keys[0][0]);
}

/** Only here is the profile said not to mention something. */
export function onTechnology(dossier: Dossier, technology: string): Reply {
  const [{ name }, subject, named] = [dossier.profile, { technology }, naming(dossier, technology)];
  const lines = [quoted(dossier, onRecord(dossier, named)).slice(0, 5), inOwnCode(dossier, technology) ?? []].flat();
  if (lines[0]) return { lines, subject };
  if (named[0]) return { lines: [`${technology} comes up only here:`, ...quoted(dossier, named)], subject };
  const [fact] = dossier.mirrors.flatMap((mirror) => factOf(dossier, mirror, technology) ?? []);
  const unsure = `I find ${technology} only in a project, and cannot tell whether ${name} worked with it. ${fact}`;
  return { lines: [fact ? unsure : `${name}'s profile does not mention ${technology}.`], answered: false, subject };
}

function describing(dossier: Dossier, name: string): Sentence[] {
  const titles = ({ passage }: Sentence): string[] => [...passage.headings, passage.text.replace(/[:(,].*/s, "")];
  return where(dossier, (one) => one.section === "projects" && titles(one).some((title) => sameName(title, name)));
}

/** What it is, in the owner's words or else in its own. */
function overview(dossier: Dossier, name: string, ...facts: string[]): string[] {
  const [mirror, said] = [mirrorOf(dossier, name), quoted(dossier, describing(dossier, name))];
  const what = said[0] ? [] : [mirror?.description ? "description" : "summary"];
  return mirror ? [...said, statement(dossier, mirror, ...what, ...facts)] : said;
}

/** "Her IRC library" is the one project whose description has that word. */
export function describedBy({ dossier, things }: Question): string[] {
  const fits = (name: string): boolean => things.some((thing) => mentions(overview(dossier, name).join(" "), thing));
  const names = projectNames(dossier).filter(fits);
  return names.length === 1 ? names : [];
}

/** Of several repositories, lines are given only if they hold most of the words. */
export async function linesOn(question: Question, places: Places, only?: Mirror): Promise<Reply | undefined> {
  const { dossier, terms, text } = question;
  const query = text.split(" ").filter((word) => !sameName(word, only?.name));
  const found = [];
  for (const mirror of only ? [only] : ownFirst(dossier).slice(0, MAX_SEARCHED))
    for (const hit of await search(mirror, query.join(" "), 3)) {
      const own = termsOf(`${hit.path} ${hit.lines.join(" ")}`);
      const held = terms.filter((word) => own.includes(termsOf(word)[0] ?? ""));
      if (!STYLE_OR_WORKFLOW.test(hit.path) && held.length > (only ? 0 : terms.length * 0.67))
        found.push({ mirror, hit, held });
    }
  const mirror = found.sort((a, b) => b.hit.score - a.hit.score)[0]?.mirror ?? only;
  if (!mirror) return undefined;
  const hits = found.filter((one) => one.mirror === mirror);
  const matched = terms.filter((word) => hits.some(({ held }) => held.includes(word)));
  const cited = hits.map(({ hit }) => places.cite(mirror, hit)).join(", ");
  const best = `I cannot explain code right now, but these lines of ${mirror.name} best match ${inQuotes(matched)}: ${cited}`;
  const none = `I found no lines on ${inQuotes(terms)} in ${mirror.name}.`;
  const lines = [statement(dossier, mirror), cited ? best : none];
  return { lines, answered: matched.length === terms.length, subject: { project: mirror.name } };
}

export async function onProject(question: Question, places: Places, name: string): Promise<Reply> {
  const { dossier, topics, technologies, terms, has } = question;
  const [mirror, facts, subject] = [mirrorOf(dossier, name), topics.flatMap(factsOn), { project: name }];
  const elsewhere = mentioning(dossier, name).filter((one) => !describing(dossier, name).includes(one));
  const said = quoted(dossier, elsewhere).slice(0, 2);
  if (!facts[0] && !terms[0] && !has("why")) return { lines: overview(dossier, name, "languages", "tests"), subject };
  const lines = ["I cannot tell that. This is what I have:", ...overview(dossier, name), ...said];
  if (!mirror || (has("why") && (has("owner") || !terms[0]))) return { lines, answered: false, subject };
  if (topics.includes("role")) return { lines: [statement(dossier, mirror, "work"), ...said], subject };
  const used = !terms[1] && technologies[0] && factOf(dossier, mirror, technologies[0]);
  if (used || (facts[0] && !(terms[0] && has("years"))))
    return { lines: [used || statement(dossier, mirror, ...facts)], subject };
  return (await linesOn(question, places, mirror)) as Reply;
}

export function acrossRepositories({ dossier, things, has }: Question, topic: Topic): Reply {
  const [mirrors, { label }] = [ownFirst(dossier), VOCABULARY[topic]];
  if (topic === "tests" && has("most")) mirrors.sort((a, b) => (b.facts.tests.count ?? 0) - (a.facts.tests.count ?? 0));
  if (topic === "latest") mirrors.sort((a, b) => (b.history.last ?? "").localeCompare(a.history.last ?? ""));
  const said = has("owner") || !mirrors[0] ? quoted(dossier, sentencesOn(dossier, topic)).slice(0, 2) : [];
  const subject = { topic, project: mirrors[1] ? undefined : mirrors[0]?.name };
  const [key = ""] = factsOn(topic);
  const facts = mirrors.splice(0, MAX_LISTED - said.length).map((one) => statement(dossier, one, key));
  const reply = orNothing(dossier, [...said, ...facts, ...others(mirrors.map(({ name }) => name))], label, subject);
  const lead = `I cannot tell about ${inQuotes(things)}. This is what I know of ${label}:`;
  return things[0] && !reply.buttons ? { lines: [lead, ...reply.lines], answered: false, subject } : reply;
}

export function onProjects(dossier: Dossier): Reply {
  const names = projectNames(dossier);
  const described = names.flatMap((name) => describing(dossier, name));
  const notes = sentencesOn(dossier, "projects").filter((one) => !described.includes(one));
  const merged = dossier.contributions.map((one) => `A pull request merged elsewhere: ${contributionText(one)}`);
  const listed = names.slice(0, MAX_LISTED).map((name) => overview(dossier, name).join(" "));
  const lines = [...listed, ...others(names.slice(MAX_LISTED)), ...merged.slice(0, 1), ...quoted(dossier, notes)];
  const reply = orNothing(dossier, lines, "projects", { project: names[1] ? undefined : names[0] });
  return { buttons: names.slice(0, 3).map((name) => `Tell me about ${name}`), ...reply };
}
