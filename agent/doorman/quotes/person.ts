/** Answers about the owner, in the profile's own sentences. */
import { lengthOf } from "../../profile/periods.ts";
import { contactDetails, type Passage } from "../../profile/profile.ts";
import { BUTTONS } from "../../protocol/chat.ts";
import { clip } from "../../runtime/text.ts";
import { contactStatement, type Dossier } from "../dossier.ts";
import { ofKind, type Question, readQuestion } from "./question.ts";
import { type Job, readingOf, type Sentence } from "./reading.ts";
import { type Topic, VOCABULARY } from "./vocabulary.ts";
import { stemsOf } from "./words.ts";

/** What a conversation is about. It holds names and a job's reference, so that it outlives the dossier. */
export type Subject = Partial<Record<"project" | "job" | "technology", string | undefined> & { topic: Topic }>;
export type Reply = { lines: string[]; answered?: boolean; buttons?: string[]; subject?: Subject | undefined };

const QUOTE_CHARACTERS = 1200;
export const WANTED = ["lookingFor", "roles", "start", "pay", "place", "rightToWork"];
const PROSE = ["about", "other"];
/** These tell what the owner has done for a living. */
const RECORD = [...PROSE, "work", "skills", "projects", "certificates"];

export const sameName = (a = "", b = ""): boolean => stemsOf(a).join() === stemsOf(b).join();
export const where = ({ profile }: Dossier, test: (sentence: Sentence) => unknown): Sentence[] =>
  readingOf(profile).sentences.filter(test);
export const mentioning = (dossier: Dossier, words: string, sections = RECORD): Sentence[] =>
  where(dossier, (one) => sections.includes(one.section) && stemsOf(words).every((stem) => one.stems.includes(stem)));
const whole = (dossier: Dossier, parts: { passage: Passage }[]): Sentence[] =>
  parts.flatMap(({ passage }) => where(dossier, (one) => one.passage === passage));
const firstOf = <T>(...lists: T[][]): T[] => lists.find((list) => list.length > 0) ?? [];

/** One line for each passage, with a mark where sentences are skipped. */
export function quoted(dossier: Dossier, chosen: Sentence[]): string[] {
  return [...new Set(chosen.map(({ passage }) => passage))].map((passage) => {
    const [all, { period, reference }] = [whole(dossier, [{ passage }]), passage];
    const job = readingOf(dossier.profile).jobs.find((job) => job.passage === passage);
    // "That is negotiable" belongs to the sentence before it.
    const isIn = (at: number): boolean =>
      chosen.includes(all[at] as Sentence) || (/^(That|But|However)\b/.test(all[at]?.text ?? "") && isIn(at - 1));
    const pieces = all.flatMap(({ text }, at) => (isIn(at) ? `${isIn(at - 1) ? "" : "… "}${text}` : []));
    const text = pieces.join(" ").replace(/^… (• )?|;$/g, "");
    const length = job && period && `${lengthOf([period], dossier.today)}${period.end ? "" : " so far"}`;
    const title = clip(all[0]?.title ?? (isIn(0) ? "" : (job?.employer ?? "")), 150);
    const about = [title, length].filter(Boolean).join(", ");
    const said = `"${clip(text, QUOTE_CHARACTERS)}"${text[QUOTE_CHARACTERS] ? " It goes on in the profile." : ""}`;
    return `${dossier.profile.name} writes${about && ` [${about}]`}: ${said} (${reference})`;
  });
}

/** Without lines it does not say that the profile is silent, since the owner may have used other words. */
export function orNothing({ profile }: Dossier, lines: string[], what: string | undefined, subject?: Subject): Reply {
  const nothing = `I find nothing to quote on ${what}, but ${profile.name} can tell you.`;
  return lines[0] ? { lines, subject } : { lines: [nothing], answered: false, buttons: [BUTTONS.message], subject };
}

const owners = new WeakMap<Dossier, (Question & Pick<Job, "passage">)[]>();

function ownQuestions(dossier: Dossier): (Question & Pick<Job, "passage">)[] {
  const answers = dossier.profile.passages.filter(({ section }) => section === "answers");
  const read = (passage: Passage) => ({ passage, ...readQuestion(passage.headings[0] ?? "", dossier) });
  if (!owners.has(dossier)) owners.set(dossier, answers.map(read));
  return owners.get(dossier) ?? [];
}

/** To want a job in Rust is not to have had one, and nor is to give Rust as a reason for leaving. */
export function onRecord(dossier: Dossier, sentences: Sentence[]): Sentence[] {
  const others = ownQuestions(dossier).filter(({ topics }) => ofKind(topics, "wish", "fact", "aim")[0]);
  return sentences.filter((one) => !WANTED.includes(one.section) && !whole(dossier, others).includes(one));
}

/** The owner's answer to a question that has the same topics and tense, and names the same things. */
export function ownAnswer(question: Question): Reply | undefined {
  const keysOf = ({ technologies, projects, jobs, rest }: Question): string[] =>
    [...technologies, ...projects, ...jobs.map(({ employer = "" }) => employer), ...rest].flatMap(stemsOf);
  const formOf = ({ topics, has }: Question): string => `${topics.toSorted()} ${has("record")} ${has("judgement")}`;
  const [{ dossier }, asked] = [question, keysOf(question)];
  const own = ownQuestions(dossier).find((own) => {
    const shared = keysOf(own).filter((key) => asked.includes(key)).length;
    const isAlike = shared > keysOf(own).length * 0.6 && shared >= asked.length / 2;
    return sameName(own.text, question.text) || (isAlike && formOf(own) === formOf(question));
  });
  return own && { lines: quoted(dossier, whole(dossier, [own])), subject: own.topics[0] && { topic: own.topics[0] } };
}

export function sentencesOn(dossier: Dossier, topic: Topic, job?: Job): Sentence[] {
  const { kind, sections = [] } = VOCABULARY[topic];
  const saying = (within: string[]): Sentence[] =>
    where(dossier, (one) => one.topics.includes(topic) && within.includes(one.section));
  const [latest] = readingOf(dossier.profile).jobs;
  const isOfJob = ({ jobs }: Question): boolean => (jobs[0] ?? latest) === (job ?? latest);
  const answers = ownQuestions(dossier).filter((own) => own.topics.includes(topic) && isOfJob(own));
  if (job) return [...whole(dossier, answers), ...saying(RECORD).filter(({ passage }) => passage === job.passage)];
  // "Would you go into management?" is on roles, but is no answer to every question on them.
  const isGeneral = ({ rest, text }: Question): boolean => !rest[0] && (kind !== "aim" || /^wh/i.test(text));
  const general = whole(dossier, answers.filter(isGeneral));
  if (kind === "wish" && general.length > 0) return general;

  const own = where(dossier, ({ section, topics, headed }) => {
    // What stands under "Looking for" and is no other wish describes the role.
    const wishes = ofKind([...topics.filter((other) => other !== "location"), ...headed], "wish");
    if (topic === "roles" && (section === "lookingFor" || headed.includes(topic)))
      return wishes.length === 0 || (topics.includes(topic) && !topics.includes("pay"));
    // "Languages" may head either kind, and "Skills" both.
    if (section === "languages" && topics.includes("languages")) return topic === "skills";
    return (sections.includes(section) || headed.includes(topic)) && !(topic === "skills" && topics.includes("spoken"));
  });
  if (/field|survey|code/.test(kind)) return [...general, ...own, ...saying(["work"]), ...saying(RECORD)];
  // A time zone alone does not say where someone lives, nor a list of papers that there is a blog.
  if (topic === "location" ? !dossier.profile.location : topic === "publications") own.unshift(...saying(PROSE));
  const record = kind === "fact" ? saying(topic === "spoken" ? ["skills"] : [...RECORD, "education"]) : [];
  if (kind === "aim") return firstOf(own, saying(WANTED), saying(PROSE)).concat(general);
  return firstOf([...general, ...firstOf(own, saying(WANTED), saying(PROSE), record)], whole(dossier, answers));
}

export function onJob({ dossier, topics, has, rest }: Question, job: Job, ...lead: string[]): Reply {
  const { jobs } = readingOf(dossier.profile);
  const step = has("before") ? 1 : has("after") ? -1 : 0;
  const meant = step && !job.passage.period ? undefined : jobs[jobs.indexOf(job) + step];
  const name = (meant ?? job).employer ?? "that job";
  const subject = { job: (meant ?? job).passage.reference };
  if (!meant) return orNothing(dossier, [], `a job ${step > 0 ? "before" : "after"} ${name}`, subject);
  const [topic] = ofKind(topics, "wish", "fact").filter((topic) => topic !== "location");
  const said = quoted(dossier, topic ? sentencesOn(dossier, topic, meant) : whole(dossier, [meant]));
  if (topic) return orNothing(dossier, said, `${VOCABULARY[topic].label} as to ${name}`, subject);
  if (rest.length > 0) lead.push(`This is all that I have on ${name}:`);
  return { lines: [...lead, ...said], subject };
}

export function reaching({ profile }: Dossier, topic: Topic): Reply {
  const link = { linkedin: /linkedin/i, github: /github/i, cv: /\b(cv|resume|pdf)\b/i }[topic as string] ?? /./;
  const answered =
    topic === "phone" ? Boolean(profile.contact.phone) : contactDetails(profile).some((one) => link.test(one));
  const lead = answered || topic === "contact" ? [] : [`I cannot give you ${VOCABULARY[topic].label}.`];
  return { lines: [...lead, contactStatement(profile)], answered, buttons: answered ? [] : [BUTTONS.message] };
}

export function onTopic(question: Question, topic: Topic): Reply {
  const { dossier } = question;
  const [{ jobs }, { label, near }] = [readingOf(dossier.profile), VOCABULARY[topic]];
  const [latest] = jobs;
  const lead = topic === "job" && latest?.passage.period?.end ? ["I know of no current job. This is the latest:"] : [];
  if (latest && /^(job|before|after)$/.test(topic)) return onJob({ ...question, topics: [] }, latest, ...lead);
  const on = sentencesOn(dossier, topic);
  const skills = on.filter(({ section }) => section === "skills");
  const used = where(dossier, ({ technologies, section }) => technologies.size > 0 && RECORD.includes(section));
  const isIntroduction = ({ section, title, passage }: Sentence): boolean =>
    (section === "about" && !title) || sameName(passage.headings.at(-1), dossier.profile.name);
  const surveys: Partial<Record<Topic, () => Sentence[]>> = {
    about: () => [...where(dossier, isIntroduction).slice(0, 6), ...whole(dossier, jobs.slice(0, 1))],
    career: () => firstOf(whole(dossier, jobs), sentencesOn(dossier, "job")),
    first: () => whole(dossier, jobs.filter(({ passage }) => passage.period).slice(-1)),
    languages: () => firstOf(skills, on),
    skills: () => firstOf(skills, used),
  };
  const { career, languages } = dossier.totals;
  const total = { years: career, languages, skills: languages }[topic as string];
  const reply = orNothing(dossier, [total ?? [], quoted(dossier, surveys[topic]?.() ?? on)].flat(), label, { topic });
  const close = reply.buttons && near?.split(" ").flatMap((other) => sentencesOn(dossier, other as Topic));
  const [closest] = quoted(dossier, close?.filter(({ section }) => section !== "answers") ?? []);
  return closest ? { ...reply, lines: [...reply.lines, `Close to it, ${closest}`] } : reply;
}
