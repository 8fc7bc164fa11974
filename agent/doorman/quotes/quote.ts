/** Answers without a model: the owner's own passage, a computed fact, or what can be answered instead. */
import { BUTTONS, type Finding } from "../../protocol/chat.ts";
import { mentions } from "../../runtime/text.ts";
import type { Dossier } from "../dossier.ts";
import type { Places } from "../references.ts";
import * as code from "./code.ts";
import * as person from "./person.ts";
import { isKind, ofKind, partsOf, type Question, readQuestion } from "./question.ts";
import { readingOf } from "./reading.ts";
import { type Kind, type Topic, VOCABULARY } from "./vocabulary.ts";
import { longest, MEANINGS, spelledIn, wordsOf } from "./words.ts";

export type Subject = person.Subject;
type Reply = person.Reply;
type Quoted = Required<Omit<Reply, "subject">> & { subject: Subject | undefined };

const MAX_LINES = 8;
const MAX_BUTTONS = 5;
const MAX_PARTS = 4;
const OFFERED: Topic[] = ["job", "roles", "skills", "projects", "contact", "career", "languages", "education"];

const buttonOf = (topic: Topic): string => VOCABULARY[topic].button ?? `What about ${VOCABULARY[topic].label}?`;
const offers = (dossier: Dossier, topics = OFFERED): string[] =>
  topics.filter((topic) => onTopic(readQuestion("", dossier), topic).answered !== false).map(buttonOf);

function atMost(limit: number, lines: string[]): string[] {
  const more = `I have left out ${lines.length - limit + 1} more lines. Ask about one thing to see them.`;
  return lines.length <= limit ? lines : [...lines.slice(0, limit - 1), more];
}

function joined(replies: Reply[]): Quoted {
  const share = replies.flatMap(({ lines }) => lines)[MAX_LINES] ? Math.floor(MAX_LINES / replies.length) : MAX_LINES;
  return {
    lines: atMost(MAX_LINES, [...new Set(replies.flatMap(({ lines }) => atMost(Math.max(2, share), lines)))]),
    answered: replies.every(({ answered }) => answered !== false),
    buttons: [...new Set(replies.flatMap(({ buttons = [] }) => buttons))],
    subject: replies.findLast(({ subject }) => subject)?.subject,
  };
}

function onTopic(question: Question, topic: Topic): Reply {
  const [{ dossier }, { kind, reply, button }] = [question, VOCABULARY[topic]];
  if (reply) {
    const buttons = button ? [button] : kind === "chat" ? offers(dossier).slice(0, MAX_BUTTONS) : [];
    return { lines: [reply.replace("NAME", () => dossier.profile.name)], buttons, answered: kind !== "wish" };
  }
  if (topic === "projects") return code.onProjects(dossier);
  if (kind === "reach") return person.reaching(dossier, topic);
  const own = kind === "code" ? undefined : person.onTopic(question, topic);
  // Where nothing is known of the owner's languages, the projects' are said, as the projects'.
  return own && !(topic === "languages" && own.answered === false) ? own : code.acrossRepositories(question, topic);
}

/** Something that the vocabulary lacks is quoted where the profile has its very words, and never guessed at. */
function onThing({ dossier, has }: Question, thing: string): Reply | undefined {
  const found = person.mentioning(dossier, thing, has("roles") ? person.WANTED : undefined);
  if (found.length > 0) return { lines: person.quoted(dossier, found).slice(0, 4), subject: {} };
  const isStrange = wordsOf(thing).every(
    ({ typed, as }) => /^\p{Lu}/u.test(typed) && !as[1] && !mentions(dossier.text, typed),
  );
  const line = `I do not know the name ${code.inQuotes([thing])}, and find it nowhere in the profile.`;
  return isStrange ? { lines: [line], answered: false, buttons: [BUTTONS.message] } : undefined;
}

/** "Would that work for her?" asks about the terms that the visitor has just named, and "Has she?" about the skills. */
function withAside(question: Question, aside: Question): Question {
  const { topics, technologies, projects, jobs, rest, has, text } = question;
  if (technologies[0] || projects[0] || jobs[0] || topics.some((topic) => !isKind(topic, "aim"))) return question;
  const taken = { ...question, rest: [], things: [], guesses: [] };
  const errands = ofKind(aside.topics, "errand");
  if (errands[0] && !topics[0] && !(rest[0] && has("owner"))) return { ...taken, topics: errands };
  if (rest[has("pointing") ? 1 : 0] || (text && !has("pointing", "there", "owner", "would"))) return question;
  const terms = ofKind([...aside.topics, ...(text ? aside.guesses : [])], "wish");
  const skills = text || aside.has("experience") ? ofKind(aside.topics, "field", "fact") : [];
  if ((skills[0] || aside.technologies[0]) && !topics[0] && !(terms[0] && has("would")))
    return { ...taken, topics: skills, technologies: aside.technologies };
  return terms[0] ? { ...taken, topics: [...topics, ...terms] } : question;
}

/** A question that names no subject may date a job, describe a project, or go on with the last subject. */
function withEarlier(question: Question, { project, job, technology, topic }: Subject): Question {
  const { dossier, topics, technologies, projects, jobs, rest, has } = question;
  if (projects[0] || jobs[0]) return question;
  const [all, year] = [readingOf(dossier.profile).jobs, /^\d{4}$/.exec(rest.join())?.[0]];
  if (year && !technologies[0] && topics.every((one) => isKind(one, "survey"))) {
    const begun = all.filter(({ passage: { period } }) => period && period.start.slice(0, 4) <= year);
    const held = begun.filter(({ passage: { period } }) => year <= (period?.end ?? dossier.today));
    return { ...question, jobs: held, things: [], rest: held[0] ? [] : rest, topics: [] };
  }
  if (topics.join() === "negotiable" && topic && isKind(topic, "wish"))
    return { ...question, topics: [...topics, topic] };
  const points = has("pointing", "more") && !has("would", "thanks", "assent");
  if (topics.every((one) => VOCABULARY[one].facts || isKind(one, "field"))) {
    const described = has("source") ? code.describedBy(question) : [];
    const isOfCode = !has("owner") && (ofKind(topics, "code")[0] || has("source") || (rest[0] && has("how")));
    if (described[0] || (project && (points || isOfCode)))
      return { ...question, projects: [described[0] ?? `${project}`] };
  }
  const asks = (...some: Topic[]): boolean => topics.length > 0 && topics.every((one) => some.includes(one));
  const goesOn = (points && !topics[0]) || (asks("years") && !has("total"));
  if (rest[0] || technologies[0]) return question;
  if (technology && goesOn) return { ...question, technologies: [technology], topics: [] };
  const stays = goesOn || has("there") || asks("before", "after") || (asks("leaving") && has("past"));
  return { ...question, jobs: all.filter(({ passage }) => stays && passage.reference === job) };
}

/** Undefined when unsure. */
async function replyTo(question: Question, places: Places): Promise<Reply | undefined> {
  const { dossier, topics, technologies, projects, jobs, guesses, rest, things, has } = question;
  const asks = (...kinds: Kind[]): boolean => ofKind(topics, ...kinds).length > 0;
  if (question.isForeign || (has("judgement") && !asks("wish", "errand"))) return undefined;
  if (has("bot") && !has("experience", "source")) return onTopic(question, "bot");
  const ofProjects = asks("errand") ? [] : projects.slice(0, MAX_PARTS);
  if (ofProjects[0]) return joined(await Promise.all(ofProjects.map((name) => code.onProject(question, places, name))));
  if (jobs[0] && !technologies[0] && !asks("errand", "reach", "aim") && (has("past") || !asks("wish")))
    return joined(jobs.map((job) => person.onJob(question, job)));

  const isBroad = !asks("errand", "wish", "fact", "reach", "aim", "code");
  // "What is Kafka?" and "Where are retries counted?" are not about the owner.
  const isGeneral = isBroad && !asks("survey") && has("general", "source") && !has("owner", "experience");
  if (isGeneral && (rest[0] || technologies[0])) return rest[0] ? code.linesOn(question, places) : undefined;
  // No survey answers "How many years in adtech?", and no reason "Why did she leave Google?".
  const isOfThings =
    (isBroad && !asks("field") && !technologies[0]) || (has("leaving") && /^\p{Lu}/u.test(`${things}`));
  if (isOfThings && things[0]) {
    const found = things.slice(0, MAX_PARTS).map((thing) => onThing(question, thing));
    return things.join(" ") === rest.join(" ") && found.every((one) => one !== undefined) ? joined(found) : undefined;
  }
  const replies = technologies.map((name) => code.onTechnology(dossier, name));
  replies.push(...topics.map((one) => onTopic(question, one)));
  if (replies.length > MAX_LINES) return onTopic(question, "fit");
  if (has("years") && isBroad && !asks("survey") && replies.some(({ answered }) => answered !== false))
    replies.unshift({ lines: ["I cannot count the years for that alone. This is where it comes up:"] });
  if (replies[0]) return joined(replies);
  const chat = (["thanks", "greeting", "assent"] as const).find((topic) => has(topic));
  return chat && !rest[0] && !guesses[0] && !has("owner") ? onTopic(question, chat) : undefined;
}

export async function quote(message: string, dossier: Dossier, places: Places, earlier?: Subject): Promise<Quoted> {
  const { name, answers } = dossier.profile;
  const isOwners = answers.some(({ question }) => person.sameName(question, message));
  const [pressed] = MEANINGS.find(([topic, { label }]) => label && buttonOf(topic) === message.trim()) ?? [];
  if (pressed && !isOwners) return joined([onTopic(readQuestion("", dossier), pressed)]);

  const { parts, aside: around } = isOwners ? { parts: [message], aside: "" } : partsOf(message);
  const aside = readQuestion(around, dossier);
  const [replies, guesses]: [Reply[], Topic[]] = [[], []];
  const named = { project: aside.projects[0], job: aside.jobs[0]?.passage.reference };
  let subject = named.project || named.job ? named : earlier;
  for (const part of parts.slice(0, MAX_PARTS)) {
    const question = withEarlier(withAside(readQuestion(part, dossier), aside), subject ?? {});
    const reply = person.ownAnswer(question) ?? (await replyTo(question, places));
    if (reply) replies.push(reply);
    else guesses.push(...question.guesses, ...question.topics, ...aside.topics);
    subject = reply?.subject ?? subject;
  }
  if (replies.length < parts.length) {
    const line = `I cannot answer ${replies[0] ? "the rest" : "that"}: right now I only quote ${name}'s profile and code, for plain questions in English. One of these may help.`;
    const buttons = [...new Set([...guesses.map(buttonOf), ...offers(dossier)])].slice(0, MAX_BUTTONS - 2);
    replies.push({ lines: [line], answered: false, buttons: [...buttons, BUTTONS.call, BUTTONS.message] });
  }
  return { ...joined(replies), subject };
}

/** The greeting's questions. */
export function suggestionsOf(dossier: Dossier): string[] {
  const [project] = code.projectNames(dossier);
  const tested = code.ownFirst(dossier).find(({ facts }) => facts.tests.count);
  const ofCode = [project ? `Tell me about ${project}` : [], tested ? `How is ${tested.name} tested?` : []];
  const last = [...ofCode.flat(), ...offers(dossier, ["contact"])];
  const first = offers(dossier, ["job", "roles", "skills", "languages", "career", "education"]);
  const all = new Set([...dossier.profile.suggestions, ...first.slice(0, MAX_BUTTONS - last.length), ...last]);
  return [...all].slice(0, MAX_BUTTONS);
}

/** One row for each technology that an advertisement names. */
export function matchJob(text: string, dossier: Dossier): { requirement: string; found: Finding; note: string }[] {
  const words = wordsOf(text);
  const names = longest(spelledIn(words, readingOf(dossier.profile).technologies, false), words);
  return [...new Set(names.map(({ value }) => value.name))].map((requirement) => {
    const [named, own] = [code.naming(dossier, requirement), code.inOwnCode(dossier, requirement)];
    const claims = person.onRecord(dossier, named).filter(({ technologies }) => technologies.get(requirement));
    const best = [...claims.filter(({ passage }) => passage.period), ...claims, ...named].slice(0, 1);
    const note = [own ?? [], person.quoted(dossier, best)].flat().join(" ") || "Not found in the profile or the code.";
    return { requirement, found: own ? "code" : claims[0] ? "cv" : "none", note };
  });
}
