/** A JSON Resume (jsonresume.org) as a profile. Its street address and its references are private, and stay out. */
import { z } from "zod";
import { ENTRY_LISTS, ENTRY_TEXTS, type Entry, type Project, SECTIONS, type Section } from "./profile.ts";
import { email, githubUser, link, list, optional, shapeOf, text, withoutBlanks } from "./values.ts";

/** A year, a grade or a phone number is often written without quotes. */
const words = z.preprocess((value) => (typeof value === "number" ? String(value) : value), text);
const some = optional(words);
/** The format allows any URI. A page cannot link to them all. */
const webLink = optional(link).catch(undefined);

function object<T extends z.ZodRawShape>(shape: T, error = "must be an object") {
  return z.object(shape, { error });
}

/** `company` and `website` are from before version 1 of the format. */
const ENTRY = {
  ...shapeOf(ENTRY_TEXTS, () => some),
  ...shapeOf(ENTRY_LISTS, () => list(words)),
  company: some,
  url: webLink,
  website: webLink,
};
const entries = list(
  object(ENTRY).transform(
    ({ company, website, ...entry }): Entry =>
      withoutBlanks({ ...entry, name: entry.name ?? company, url: entry.url ?? website }),
  ),
);

const BASICS = {
  ...shapeOf(["name", "label", "summary", "phone", "image", "picture"], () => some),
  email: optional(email),
  url: webLink,
  website: webLink,
  location: optional(object({ city: some, region: some, countryCode: some })),
  profiles: list(object({ network: some, username: some, url: webLink })),
};
const Basics = object(BASICS, "must be an object with name and label, as in a JSON Resume");
const LISTS = [...(Object.keys(SECTIONS) as Section[]), "projects"] as const;

function githubOf(profiles: z.output<typeof Basics>["profiles"]): string | undefined {
  const candidates = profiles.flatMap(({ network, username, url }) => [
    url,
    /^github$/i.test(network ?? "") && username,
  ]);
  return candidates.map((candidate) => githubUser.safeParse(candidate).data).find(Boolean);
}

export const ResumeFile = object(
  { basics: Basics, ...shapeOf(LISTS, () => entries) },
  "must be a JSON Resume",
).transform(({ basics, projects, ...cv }) => {
  const links = [basics.url, basics.website, ...basics.profiles.map(({ url }) => url)];
  return {
    name: basics.name,
    headline: basics.label ?? cv.work[0]?.position,
    summary: basics.summary,
    location:
      Object.values(basics.location ?? {})
        .filter(Boolean)
        .join(", ") || undefined,
    photo: basics.image ?? basics.picture,
    contact: {
      email: basics.email,
      phone: basics.phone,
      links: [...new Set(links.filter((url) => url !== undefined))],
    },
    github: githubOf(basics.profiles),
    cv,
    projects: projects.map((project): Project => ({ ...project, name: project.name ?? project.title ?? "A project" })),
  };
});

/** What a valid résumé holds that its profile will not, each with the reason. */
export function leftOutOf(resume: Record<string, unknown>): [keys: PropertyKey[], reason: string][] {
  type Found = ReturnType<typeof leftOutOf>;
  const within = (value: unknown, known: string[], at: PropertyKey[]): Found =>
    Array.isArray(value)
      ? value.flatMap((item, index) => within(item, known, [...at, index]))
      : Object.entries(withoutBlanks(value ?? {})).flatMap(([key, given]): Found => {
          if (/^(references|address|postalCode)$/.test(key)) return [[[...at, key], "stays private"]];
          if (!known.includes(key)) return [[[...at, key], "is left out, since a profile has no such field"]];
          const isLost = /^(url|website)$/.test(key) && !webLink.parse(given);
          return isLost ? [[[...at, key], "is left out, since it is not a web address"]] : [];
        });
  const basics = resume.basics as Record<string, unknown>;
  const unlinked = ([basics.profiles ?? []].flat() as Record<string, unknown>[]).flatMap(
    (profile, index): Found =>
      profile?.username && !profile.url && !/^github$/i.test(`${profile.network}`)
        ? [[["basics", "profiles", index], "is left out, since it has no url"]]
        : [],
  );
  return [
    ...within(resume, ["$schema", "meta", "basics", ...LISTS], []),
    ...within(basics, Object.keys(BASICS), ["basics"]),
    ...within(basics.location, ["city", "region", "countryCode"], ["basics", "location"]),
    ...within(basics.profiles, ["network", "username", "url"], ["basics", "profiles"]),
    ...unlinked,
    ...LISTS.flatMap((name) => within(resume[name], Object.keys(ENTRY), [name])),
  ];
}
