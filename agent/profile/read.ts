import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { Mistakes } from "./mistakes.ts";
import type { Profile, Repository } from "./profile.ts";
import { ResumeFile } from "./resume.ts";
import { profileFile } from "./schema.ts";
import { readJson, readText, readYaml, refusal, type SourceFile } from "./source-file.ts";
import { suggestionFor } from "./suggestion.ts";
import { visible } from "./values.ts";

/** The profile is matched against every question, and only a few paragraphs of it fit in a briefing. */
const MAX_PROFILE_BYTES = 24_000;

export interface Owner {
  profile: Profile;
  repositories: Repository[];
  /** The mirror job expands this user to their repositories, so that new ones need no deploy. */
  github?: string | undefined;
}

interface Files {
  folder: string;
  yaml?: string | undefined;
  resume?: string | undefined;
  notes: string[];
}

function findFiles(path: string): Files {
  const unreadable = (cause: string): Mistakes => new Mistakes("The profile cannot be read:", [cause]);
  if (!existsSync(path)) throw unreadable(`There is no ${path}.`);
  const named = statSync(path).isDirectory() ? undefined : path;
  const folder = named ? dirname(path) : path;
  // A résumé may lie in any folder, among files that were never meant to be public.
  if (named && /\.json$/i.test(named)) return { folder, resume: named, notes: [] };

  const matching = (pattern: RegExp): string[] =>
    readdirSync(folder)
      .filter((name) => pattern.test(name.normalize()))
      .sort();
  const only = (pattern: RegExp): string | undefined => {
    const [name, other] = matching(pattern);
    if (other) throw unreadable(`${folder} holds both ${name} and ${other}. Remove one.`);
    return name && join(folder, name);
  };
  const [yaml, resume] = [named ?? only(/^profile\.ya?ml$/i), only(/^r[eé]sum[eé]\.json$/i)];
  if (!yaml && !resume) throw unreadable(`There is no ${join(folder, "profile.yaml")}, and no resume.json beside it.`);
  return { folder, yaml, resume, notes: matching(/^[^.].*\.(md|markdown)$/i) };
}

function check<T>(schema: z.ZodType<T>, file: SourceFile): T {
  const { data, error } = schema.safeParse(file.value);
  if (!error) return data;
  const describe = (keys: PropertyKey[], fault: string): string =>
    `${file.placeOf(keys)}: ${z.core.toDotPath(keys) || "the file"} ${fault}`;
  throw refusal(
    error.issues.flatMap((issue) =>
      issue.code === "unrecognized_keys"
        ? issue.keys.map((key) =>
            describe([...issue.path, key], `is not a key that a profile has. ${suggestionFor(key, issue.path[0])}`),
          )
        : describe(issue.path, issue.message),
    ),
  );
}

function readResume(path: string, alone: boolean): z.output<typeof ResumeFile> {
  const needed = (key: string) => ({ path: ["basics", key], error: "is missing" });
  const complete = ResumeFile.refine(({ name }) => name, needed("name")).refine(
    ({ headline }) => headline,
    needed("label"),
  );
  return check(alone ? complete : ResumeFile, readJson(path));
}

function readNote(folder: string, name: string): Profile["notes"][number] {
  const lines = visible(readText(join(folder, name))).split("\n");
  const text = lines.map((line) => line.trimEnd()).join("\n");
  return { title: name.replace(/\.\w+$/, "").normalize(), text: text.trim() };
}

/** Reads a profile's folder, its YAML file or a JSON Resume, or throws with every mistake in the file. */
export function readProfile(path: string): Owner {
  const files = findFiles(path);
  const resume = files.resume ? readResume(files.resume, !files.yaml) : undefined;
  const schema = profileFile(files.folder, resume);
  const { repos, github, contact, projects, ...own } = files.yaml
    ? check(schema, readYaml(files.yaml))
    : schema.parse({});

  const profile: Profile = {
    name: own.name,
    headline: own.headline,
    timeZone: own.timeZone,
    contact: {
      email: contact.email ?? resume?.contact.email,
      phone: contact.phone ?? resume?.contact.phone,
      links: contact.links.length > 0 ? contact.links : (resume?.contact.links ?? []),
    },
    projects: projects.length > 0 ? projects : (resume?.projects ?? []),
    notes: [...files.notes.map((name) => readNote(files.folder, name)), ...(resume?.notes ?? [])].filter(
      ({ text }) => text,
    ),
  };
  const bytes = Buffer.byteLength(JSON.stringify(profile));
  if (bytes > MAX_PROFILE_BYTES) {
    const file = files.yaml ?? files.resume;
    throw refusal([
      `${file} and its notes come to ${bytes} bytes. The limit is ${MAX_PROFILE_BYTES}; shorten the notes.`,
    ]);
  }
  // An owner who lists repositories has chosen them, whatever account the résumé links to.
  return { profile, repositories: repos, github: github ?? (repos.length === 0 ? resume?.github : undefined) };
}
