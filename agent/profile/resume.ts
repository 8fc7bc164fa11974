/** A JSON Resume (jsonresume.org) as a profile. Its street address and its references are private, and stay out. */
import { z } from "zod";
import type { Profile } from "./profile.ts";
import { email, githubUser, link, list, optional, text } from "./values.ts";

/** A year, a grade or a phone number is often written without quotes. */
const words = z.preprocess((value) => (typeof value === "number" ? String(value) : value), text);
const some = optional(words);

function object<T extends z.ZodRawShape>(shape: T, error = "must be an object") {
  return z.object(shape, { error });
}

/** Every section's entries are made of these. `company` and `website` are from before version 1 of the format. */
const Entry = object({
  position: some,
  title: some,
  studyType: some,
  area: some,
  name: some,
  company: some,
  organization: some,
  institution: some,
  awarder: some,
  issuer: some,
  publisher: some,
  language: some,
  level: some,
  fluency: some,
  startDate: some,
  endDate: some,
  date: some,
  releaseDate: some,
  score: some,
  description: some,
  summary: some,
  highlights: list(words),
  keywords: list(words),
  courses: list(words),
  url: optional(link),
  website: optional(link),
});
type Entry = z.output<typeof Entry>;

const SECTIONS = {
  work: list(Entry),
  volunteer: list(Entry),
  skills: list(Entry),
  education: list(Entry),
  certificates: list(Entry),
  awards: list(Entry),
  publications: list(Entry),
  languages: list(Entry),
  interests: list(Entry),
  projects: list(Entry),
};

const Basics = object(
  {
    name: some,
    label: some,
    summary: some,
    email: optional(email),
    phone: some,
    url: optional(link),
    website: optional(link),
    location: optional(object({ city: some, region: some, countryCode: some })),
    profiles: list(object({ network: some, username: some, url: optional(link) })),
  },
  "must be an object with name and label, as in a JSON Resume",
);

function joined(parts: (string | undefined)[], separator: string): string {
  return parts.filter(Boolean).join(separator);
}

function lineOf(entry: Entry): string {
  const { startDate, endDate, score } = entry;
  const what = entry.position ?? entry.title ?? entry.language ?? joined([entry.studyType, entry.area], " in ");
  const where = [entry.name, entry.company, entry.organization, entry.institution];
  const from = [entry.awarder, entry.issuer, entry.publisher];
  const period = endDate ? `${startDate ? `${startDate} to` : "until"} ${endDate}` : startDate && `since ${startDate}`;
  const aside = [entry.level, entry.fluency, period, entry.date, entry.releaseDate, score && `score ${score}`];
  const head = joined(
    [joined([what, ...where, ...from], ", "), aside.some(Boolean) ? `(${joined(aside, ", ")})` : ""],
    " ",
  );
  const topics = joined([...entry.keywords, ...entry.courses], ", ");
  const details = [entry.description, entry.summary, ...entry.highlights, topics, entry.url ?? entry.website];
  return joined([head, joined(details, "; ").replaceAll(".; ", ". ")], ": ");
}

function githubOf(profiles: z.output<typeof Basics>["profiles"]): string | undefined {
  const candidates = profiles.flatMap(({ network, username, url }) => [
    url,
    /^github$/i.test(network ?? "") && username,
  ]);
  return candidates.map((candidate) => githubUser.safeParse(candidate).data).find(Boolean);
}

export const ResumeFile = object({ basics: Basics, ...SECTIONS }, "must be a JSON Resume").transform(
  ({ basics, ...sections }) => {
    const place = joined(Object.values(basics.location ?? {}), ", ");
    const notes: Profile["notes"] = [
      { title: "summary", text: joined([basics.summary, place && `Based in ${place}.`], "\n") },
      ...Object.entries(sections).map(([title, entries]) => {
        const lines = entries.map(lineOf).filter(Boolean);
        return { title, text: lines.map((line) => `- ${line}`).join("\n") };
      }),
    ];
    const links = [basics.url, basics.website, ...basics.profiles.map(({ url }) => url)];
    return {
      name: basics.name,
      headline: basics.label ?? sections.work[0]?.position,
      contact: {
        email: basics.email,
        phone: basics.phone,
        links: [...new Set(links.filter((url) => url !== undefined))],
      },
      github: githubOf(basics.profiles),
      projects: sections.projects.flatMap(({ name, description, summary, highlights, url }) => {
        const about = description ?? summary ?? highlights[0];
        return name && about ? [{ name, summary: about, url }] : [];
      }),
      notes: notes.filter((note) => note.text),
    };
  },
);
