/** The keys of profile.yaml, each described once. */
import { z } from "zod";
import { explain } from "../contract/log.ts";
import type { Repository } from "./profile.ts";
import { locateRepository } from "./repository.ts";
import { email, githubUser, link, list, optional, text } from "./values.ts";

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
});

export const ProjectEntry = keys({
  name: text.describe("The project's name."),
  summary: text.describe("One sentence on what it is."),
  url: optional(link).describe("Its web page."),
});

function repositories(base: string) {
  const repository = z
    .preprocess((value) => (typeof value === "string" ? { source: value } : value), RepositoryEntry)
    .transform((given, context): Repository => {
      try {
        const found = locateRepository(given.source, base);
        const webUrl = given.url?.replace(/(\.git)?\/*$/, "") ?? found.webUrl;
        return { ...found, name: given.name ?? found.name, public: given.public ?? found.public, webUrl };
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
    timeZone: optional(timeZone).describe("An IANA time zone, such as Europe/Berlin."),
    contact: z
      .preprocess((value) => value || {}, Contact)
      .describe("The only contact details that visitors are given."),
    github: optional(githubUser).describe("A GitHub user, whose public repositories the doorman answers from."),
    repos: repositories(base).describe("Repositories that the doorman answers from."),
    projects: list(ProjectEntry).describe("Projects that the site lists."),
  });
}
