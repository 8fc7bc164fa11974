/** The keys of profile.yaml, each described once. */
import { z } from "zod";
import { explain } from "../runtime/program.ts";
import { ENTRY_LISTS, ENTRY_TEXTS, type Entry, type Project, type Repository, type Section } from "./profile.ts";
import { locateRepository } from "./repository.ts";
import { email, githubUser, link, list, optional, shapeOf, text, withoutBlanks } from "./values.ts";

const timeZone = text.refine((zone) => {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone: zone }));
  } catch {
    return false;
  }
}, "is not a time zone; write it like Europe/Berlin");

function keys<T extends z.ZodRawShape>(shape: T) {
  const expected = `must hold keys such as ${Object.keys(shape).slice(0, 2).join(" and ")}`;
  return z.strictObject(shape, { error: ({ code }) => (code === "invalid_type" ? expected : undefined) });
}

export const Contact = keys({
  email: optional(email).describe("An address that visitors may write to."),
  phone: optional(text).describe("A phone number. It stays as it is typed."),
  links: list(link).describe("Your other pages."),
});

export const RepositoryEntry = keys({
  source: text.describe("owner/name on GitHub, an HTTPS URL, or a path from the profile's folder."),
  name: optional(text.pipe(z.string().regex(/^\w[\w.-]{0,59}$/, "may hold only letters, digits, . _ and -"))).describe(
    "What visitors call it. By default the last part of the source.",
  ),
  public: optional(z.stringbool({ error: "must be true or false" })).describe(
    "Must be true before a local repository is shipped.",
  ),
  url: optional(link).describe("The repository's web page, from which links to lines are made."),
  exclude: list(text).describe("Paths that nobody is shown, written as in a .gitignore."),
});

const ENTRY = {
  ...shapeOf(ENTRY_TEXTS, () => optional(text)),
  ...shapeOf(ENTRY_LISTS, () => list(text)),
  url: optional(link),
};
const DATED = ["startDate", "endDate", "summary", "highlights", "keywords", "url"] as const;

/** The keys to suggest for each kind of entry. The first may stand alone, in place of the entry. */
const USUAL: Record<Section | "projects", (keyof Entry)[]> = {
  work: ["position", "name", "location", ...DATED],
  education: ["institution", "studyType", "area", "score", "courses", ...DATED],
  skills: ["name", "level", "keywords"],
  talks: ["title", "event", "date", "summary", "url"],
  languages: ["language", "fluency"],
  publications: ["name", "publisher", "releaseDate", "summary", "url"],
  certificates: ["name", "issuer", "date", "url"],
  awards: ["title", "awarder", "date", "summary"],
  volunteer: ["position", "organization", ...DATED],
  interests: ["name", "keywords"],
  projects: ["name", "roles", "entity", ...DATED],
};

function entries(section: Section, what: string) {
  const [first = "name"] = USUAL[section];
  const entry = z.preprocess((value) => (typeof value === "string" ? { [first]: value } : value), keys(ENTRY));
  return list(entry.transform((given): Entry => withoutBlanks(given))).describe(
    `${what}, each with any of ${USUAL[section].join(", ")}.`,
  );
}

const ProjectEntry = keys({ ...ENTRY, name: text }).transform((given): Project => withoutBlanks(given));

/** A wish may well be typed as a list. */
const wish = list(text).transform((parts) => parts.join(", ") || undefined);

const LookingFor = keys({
  roles: wish.describe("The work that you want, and that you do not."),
  start: wish.describe("When you can start, or your notice period."),
  pay: wish.describe("What you expect to be paid."),
  place: wish.describe("Remote or on site, and whether you would move."),
  rightToWork: wish.describe("Where you may work, and where you would need a visa."),
});

const Answer = keys({ question: text, answer: text });

function repositories(base: string) {
  const repository = z
    .preprocess((value) => (typeof value === "string" ? { source: value } : value), RepositoryEntry)
    .transform((given, context): Repository => {
      try {
        const found = locateRepository(given.source, base);
        const webUrl = given.url?.replace(/(\.git)?\/*$/, "") ?? found.webUrl;
        return {
          ...found,
          name: given.name ?? found.name,
          public: given.public ?? found.public,
          webUrl,
          ...withoutBlanks({ exclude: given.exclude }),
        };
      } catch (error) {
        context.addIssue(explain(error));
        return z.NEVER;
      }
    });
  return list(repository).superRefine((repos, context) => {
    for (const [index, { name }] of repos.entries()) {
      if (repos.findIndex((other) => other.name.toLowerCase() === name.toLowerCase()) === index) continue;
      context.addIssue({ code: "custom", path: [index], message: `is the second named ${name}; give it a name` });
    }
  });
}

/** Paths start at `base`. A name or headline is required unless a résumé gives it. */
export function profileFile(base: string, resume: { name?: string | undefined; headline?: string | undefined } = {}) {
  const or = (given: string | undefined) => (given ? optional(text).transform((own) => own ?? given) : text);
  return keys({
    name: or(resume.name).describe("Your name. Required, unless resume.json gives it."),
    headline: or(resume.headline).describe("One line on what you do. Required, unless resume.json gives it."),
    summary: optional(text).describe("A few sentences about you."),
    location: optional(text).describe("Where you live, such as Lisbon, Portugal."),
    photo: optional(text).describe("A picture of you for the site: a path from the profile's folder, or a URL."),
    timeZone: optional(timeZone).describe("An IANA time zone, such as Europe/Berlin."),
    contact: z
      .preprocess((value) => value || {}, Contact)
      .describe("The only contact details that visitors are given."),
    github: optional(githubUser).describe("A GitHub user, whose public repositories the doorman answers from."),
    repos: repositories(base).describe("Repositories that the doorman answers from."),
    identities: list(text).describe(
      "The addresses and names under which you commit. By default your contact address, your name and your GitHub no-reply address.",
    ),
    projects: list(ProjectEntry).describe("Projects that the site lists, each with a name, a summary and a url."),
    work: entries("work", "Your jobs"),
    education: entries("education", "Your degrees"),
    skills: entries("skills", "Your skills, or groups of them"),
    talks: entries("talks", "Your talks"),
    languages: entries("languages", "The languages that you speak"),
    publications: entries("publications", "What you have published"),
    certificates: entries("certificates", "Your certificates"),
    awards: entries("awards", "Your awards"),
    volunteer: entries("volunteer", "Your unpaid work"),
    interests: entries("interests", "Your interests"),
    lookingFor: z
      .preprocess((value) => (typeof value === "string" && value ? { roles: value } : value || {}), LookingFor)
      .describe("The job that you want."),
    answers: list(Answer).describe("Your own answers, each with its question. They outrank everything else."),
    suggestions: list(text.pipe(z.string().max(150, "is longer than a button's 150 characters")))
      .refine((questions) => questions.length <= 6, "may hold at most 6 questions")
      .describe("Questions that the chat offers as buttons."),
  });
}

/** Other words that people use for a key. */
const SYNONYMS: Record<string, string[]> = {
  repos: ["repositories", "repository"],
  headline: ["title", "label", "tagline"],
  summary: ["description"],
  timeZone: ["tz"],
  github: ["githubuser", "githubusername", "user", "username"],
  phone: ["tel", "telephone", "mobile"],
  links: ["website", "url", "linkedin"],
  source: ["path", "repo"],
  url: ["link", "website"],
  work: ["experience", "jobs", "employment"],
  position: ["role"],
  name: ["company", "employer"],
  institution: ["school", "university"],
  studyType: ["degree"],
  startDate: ["start", "from", "since"],
  endDate: ["end", "to", "until"],
  event: ["conference"],
  pay: ["salary", "compensation", "rate"],
  start: ["notice", "noticeperiod", "availability"],
  place: ["location", "remote"],
  rightToWork: ["visa"],
  answers: ["faq"],
  question: ["q"],
  answer: ["a"],
};

/** How many letters must be added, dropped or changed to make one word of the other. */
function distance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let line = 0; line < a.length; line++) {
    const next = [line + 1];
    for (let column = 0; column < b.length; column++) {
      const [diagonal = 0, above = 0] = row.slice(column);
      next.push(Math.min(diagonal + Number(a[line] !== b[column]), above + 1, (next[column] ?? 0) + 1));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

function closest(key: string, known: string[]): string | undefined {
  const typed = key.toLowerCase().replace(/[-_ ]/g, "");
  const gap = (candidate: string): number =>
    SYNONYMS[candidate]?.includes(typed) ? 0 : distance(typed, candidate.toLowerCase());
  return known.filter((candidate) => gap(candidate) <= 2).sort((a, b) => gap(a) - gap(b))[0];
}

/** What to write instead of an unknown key, which stands in `section` or else at the top. */
export function suggestionFor(key: string, section: PropertyKey | undefined): string {
  const top = Object.keys(profileFile(".").shape);
  const holder = { contact: Contact, repos: RepositoryEntry, lookingFor: LookingFor, answers: Answer }[String(section)];
  const inner = holder ? Object.keys(holder.shape) : USUAL[section as Section];
  const known = inner ?? top;
  const meant = closest(key, known);
  if (meant) return `Did you mean ${meant}?`;
  if (inner && top.includes(key)) return "It belongs at the top, without indentation.";
  const detail = !inner && closest(key, Object.keys(Contact.shape));
  return detail ? `Did you mean ${detail}, indented under contact?` : `The keys here are ${known.join(", ")}.`;
}
