/** The CV for programs. Each field that is published is named here: nothing is copied whole. */
import type { Tokens } from "marked";
import type { Mirror } from "../../agent/indexer/catalog.ts";
import { describeHistory } from "../../agent/indexer/history/statements.ts";
import { dateOf, periodOf } from "../../agent/profile/periods.ts";
import { type Entry, SECTIONS, type Section, WISHES, type Wish } from "../../agent/profile/profile.ts";
import { withoutBlanks } from "../../agent/profile/values.ts";
import { html } from "../html.ts";
import { addressOf, type Edition } from "./edition.ts";
import { counted, namesOf, whenOf } from "./entries.ts";
import { datedHeading, groups, textOf } from "./markdown.ts";
import { partsOf } from "./notes.ts";
import { byRepository, isOwn, type Listed, pathOf, summaryOf, type Work } from "./projects.ts";

const DATED = ["url", "startDate", "endDate", "summary", "highlights", "keywords"] as const;

/** With JSON Resume's names. */
const PUBLIC_FIELDS: Record<Section | "projects", (keyof Entry)[]> = {
  work: ["name", "position", "location", "description", ...DATED],
  education: ["institution", "studyType", "area", "score", "courses", ...DATED],
  skills: ["name", "level", "keywords"],
  talks: ["title", "event", "date", "summary", "url"],
  languages: ["language", "fluency"],
  publications: ["name", "publisher", "releaseDate", "summary", "url"],
  certificates: ["name", "issuer", "date", "url"],
  awards: ["title", "awarder", "date", "summary"],
  volunteer: ["organization", "position", ...DATED],
  interests: ["name", "keywords"],
  projects: ["name", "description", "roles", "entity", "type", "url", "startDate", "endDate", "highlights", "keywords"],
};
const CV = Object.keys(SECTIONS) as Section[];

/** The format takes only ISO dates, so "Summer 2019" gives its year, and "present" nothing. */
function published(section: Section | "projects", entry: Entry): object {
  const iso = (typed: unknown): unknown => (/^\d{4}-\d\d-\d\d$/.test(`${typed}`) ? typed : dateOf(`${typed}`).date);
  const fields = PUBLIC_FIELDS[section].map((key) => [key, /date$/i.test(key) ? iso(entry[key]) : entry[key]]);
  return withoutBlanks(Object.fromEntries(fields));
}

/** A job that a note tells under a dated heading. Which words are the employer, code cannot know. */
function jobsInNotes({ profile }: Edition): Entry[] {
  return partsOf(profile)
    .filter(({ topic }) => topic === "work")
    .flatMap(({ tokens }) => {
      const dated = tokens.find((token) => token.type === "heading" && datedHeading(token as Tokens.Heading));
      return dated ? groups(tokens, ({ depth }) => depth <= (dated as Tokens.Heading).depth) : [];
    })
    .flatMap(({ heading, tokens }) => {
      const job = heading && datedHeading(heading);
      if (!job) return [];
      const { start: startDate, end: endDate } = job.period;
      return { position: textOf(job.tokens), startDate, endDate, summary: textOf(tokens).trim() };
    });
}

function placeOf(location: string | undefined): object | undefined {
  const [city, ...rest] = location?.split(/\s*,\s*/) ?? [];
  // Two letters may be a state as well as a country.
  return city ? withoutBlanks({ city, region: rest.join(", ") }) : undefined;
}

export function resumeJson(edition: Edition, listed: Listed[]): string {
  const { profile, url, photo } = edition;
  const { name, headline, contact, cv, lookingFor } = profile;
  const about = partsOf(profile).find(({ topic }) => topic === "about");
  const projects = listed.map((one): Entry => {
    const { project, mirror } = one;
    const role = mirror?.history.role ?? "unknown";
    return {
      ...project,
      description: summaryOf(one),
      roles: [...new Set([...(project.roles ?? []), ...(role === "unknown" ? [] : [role])])],
      url: project.url ?? (mirror && url ? addressOf(edition, pathOf(mirror)) : mirror?.webUrl),
    };
  });
  const entries = {
    ...cv,
    work: cv.work.length > 0 ? cv.work : jobsInNotes(edition),
    // A résumé's list is a claim, so a repository in which git shows no part is there only if the owner put it there.
    projects: projects.filter(({ roles }, at) => listed[at]?.chosen || roles?.length),
  };
  const basics = withoutBlanks({
    name,
    label: headline,
    image: photo && addressOf(edition, photo),
    email: contact.email,
    phone: contact.phone,
    url: url && `${url}/`,
    summary: profile.summary ?? (about && textOf(about.tokens).trim()),
    location: placeOf(profile.location),
    profiles: contact.links.map((url) => ({ network: new URL(url).hostname.replace(/^www\./, ""), url })),
  });
  const lists = [...CV, "projects" as const].map((key) => [key, entries[key].map((entry) => published(key, entry))]);
  const wishes = (Object.keys(WISHES) as Wish[]).flatMap((wish) =>
    lookingFor[wish] ? [[wish, lookingFor[wish]]] : [],
  );
  const meta = wishes.length > 0 ? { lookingFor: Object.fromEntries(wishes) } : undefined;
  return `${JSON.stringify(withoutBlanks({ basics, ...Object.fromEntries(lists), meta }), null, 2)}\n`;
}

export function personData(edition: Edition): object {
  const { profile, url, photo } = edition;
  const { name, headline, contact, cv } = profile;
  const current = cv.work.filter(({ startDate, endDate }) => {
    const period = periodOf(startDate, endDate);
    return period && !period.end;
  });
  const named = (type: string, names: (string | undefined)[]): object[] =>
    [...new Set(names)].flatMap((name) => (name ? { "@type": type, name } : []));
  const person = withoutBlanks({
    "@type": "Person",
    name,
    description: headline,
    url: url && `${url}/`,
    image: photo && addressOf(edition, photo),
    email: contact.email,
    telephone: contact.phone,
    sameAs: contact.links,
    homeLocation: named("Place", [profile.location])[0],
    jobTitle: current[0]?.position,
    worksFor: named(
      "Organization",
      current.map(({ name }) => name),
    ),
    alumniOf: named(
      "EducationalOrganization",
      cv.education.map(({ institution }) => institution),
    ),
    knowsAbout: cv.skills.flatMap(({ name, keywords }) => keywords ?? name ?? []),
    knowsLanguage: cv.languages.flatMap(({ language }) => language ?? []),
  });
  return { "@type": "ProfilePage", mainEntity: person };
}

export function codeData(edition: Edition, listed: Listed, mirror: Mirror): object {
  const owner = withoutBlanks({ "@type": "Person", name: edition.profile.name, url: edition.url && `${edition.url}/` });
  return withoutBlanks({
    "@type": "SoftwareSourceCode",
    name: listed.project.name,
    description: summaryOf(listed),
    codeRepository: mirror.webUrl,
    programmingLanguage: mirror.facts.languages.filter(({ percent }) => percent >= 1).map(({ name }) => name),
    dateModified: mirror.facts.committedOn,
    author: isOwn(mirror) ? owner : undefined,
    contributor: mirror.history.role === "contributor" ? owner : undefined,
  });
}

/** As llmstxt.org lays it out, with the whole CV in it so that one request is enough. */
export function llmsText(edition: Edition, listed: Listed[], { contributions }: Work): string {
  const { name, headline, summary, location, contact, cv, lookingFor } = edition.profile;
  // A stranger may have written it.
  const inert = (text: string): string => text.replace(/\s+/g, " ").replace(/[\\[\]<`]/g, "\\$&");
  const line = (parts: (string | false | undefined)[], joint: string): string => parts.filter(Boolean).join(joint);
  const under = (heading: string, items: (string | false | undefined)[]): string | false =>
    items.some(Boolean) && `## ${heading}\n\n- ${line(items, "\n- ")}`;
  const entry = (one: Entry): string => {
    const { description, summary, highlights = [], keywords = [], courses = [], url } = one;
    const head = line([namesOf(one).join(", "), whenOf(one) && `(${whenOf(one)})`], " ");
    const details = line([description, summary, [...keywords, ...courses].join(", "), url], " ");
    return line([line([head, details], ": "), ...highlights], "\n  - ");
  };
  const projects = listed.map((one) => {
    const { project, mirror } = one;
    const address = mirror ? addressOf(edition, pathOf(mirror)) : project.url;
    const role = mirror && describeHistory(mirror.name, mirror.history, name).role;
    const title = address ? `[${inert(project.name)}](${address})` : project.name;
    return line([line([title, inert(summaryOf(one) ?? "")], ": "), ...(project.highlights ?? []), role], "\n  - ");
  });
  const merged = byRepository(contributions).map(
    ([repository, all]) => `[${inert(repository)}](${all[0]?.url}): ${counted(all.length, "merged pull request")}`,
  );
  const notes = partsOf(edition.profile).map(
    ({ title, tokens }) =>
      `## ${title}\n\n${line(
        tokens.map(({ raw }) => raw.trim()),
        "\n\n",
      )}`,
  );
  const blocks = [
    `# ${name}`,
    `> ${headline}`,
    summary,
    location && `Based in ${location}.`,
    under("Contact", [contact.email, contact.phone, ...contact.links]),
    ...CV.map((section) => under(SECTIONS[section], cv[section].map(entry))),
    under("Projects", projects),
    under("Contributions to others' projects", merged),
    under(
      "Looking for",
      (Object.keys(WISHES) as Wish[]).map((key) => lookingFor[key] && `${WISHES[key]}: ${lookingFor[key]}`),
    ),
    ...notes,
    under("Optional", [`[resume.json](${addressOf(edition, "resume.json")}): this CV as a JSON Resume`]),
  ];
  return `${line(blocks, "\n\n")}\n`;
}

export function sitemap(edition: Edition, paths: string[]): string {
  const urls = paths.map((path) => html`<url><loc>${addressOf(edition, path)}</loc></url>\n`);
  return html`<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n${urls}</urlset>\n`
    .source;
}
