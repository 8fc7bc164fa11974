import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import { Mistakes } from "../runtime/program.ts";
import { passagesOf } from "./passages.ts";
import { unreadDates } from "./periods.ts";
import { type Profile, type Repository, SECTIONS, type Section } from "./profile.ts";
import { leftOutOf, ResumeFile } from "./resume.ts";
import { profileFile, suggestionFor } from "./schema.ts";
import { readJson, readText, readYaml, refusal, type SourceFile } from "./source-file.ts";
import { shapeOf, visible, withoutBlanks } from "./values.ts";

/** Of its passages. Every call to a model holds all of them. */
const MAX_PROFILE_BYTES = 30_000;

export interface Portfolio {
  profile: Profile;
  repositories: Repository[];
  /** The indexer expands this user to their repositories, so that new ones need no deploy. */
  github?: string | undefined;
  /** The addresses and names under which the owner commits. Visitors are not told them. */
  identities: string[];
  /** A file on this machine, or a URL. */
  photo?: string | undefined;
  /** What was left out, and why, for the owner to read. */
  remarks: string[];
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

function readResume(path: string, alone: boolean): z.output<typeof ResumeFile> & { remarks: string[] } {
  const needed = (key: string) => ({ path: ["basics", key], error: "is missing" });
  const complete = ResumeFile.refine(({ name }) => name, needed("name")).refine(
    ({ headline }) => headline,
    needed("label"),
  );
  const file = readJson(path);
  const resume = check(alone ? complete : ResumeFile, file);
  const leftOut = leftOutOf(file.value as Record<string, unknown>);
  return {
    ...resume,
    remarks: leftOut.map(([keys, reason]) => `${file.placeOf(keys)}: ${z.core.toDotPath(keys)} ${reason}.`),
  };
}

function readNote(folder: string, name: string): Profile["notes"][number] {
  const lines = visible(readText(join(folder, name))).split("\n");
  // No reader of the rendered page would see front matter or a comment.
  const text = lines
    .map((line) => line.trimEnd())
    .join("\n")
    .replace(/^---\n[\w-]+:.*?\n---$|<!--.*?-->/gms, (hidden, at) => (at === 0 || hidden[0] === "<" ? "" : hidden));
  return { title: name.replace(/\.\w+$/, "").normalize(), text: text.trim() };
}

/** Reads a profile's folder, its YAML file or a JSON Resume, or throws with every mistake in the file. */
export function readProfile(path: string): Portfolio {
  const files = findFiles(path);
  const resume = files.resume ? readResume(files.resume, !files.yaml) : undefined;
  const schema = profileFile(files.folder, resume);
  const own = files.yaml ? check(schema, readYaml(files.yaml)) : schema.parse({});
  const remarks = resume?.remarks ?? [];
  const either = <T>(key: string, given: T[], fromResume: T[] = []): T[] => {
    if (given.length > 0 && fromResume.length > 0)
      remarks.push(`${files.resume}: ${key} is left out, since ${files.yaml} has its own.`);
    return given.length > 0 ? given : fromResume;
  };

  const { name, headline, timeZone, contact, lookingFor, answers, suggestions, repos } = own;
  const written = {
    ...{ name, headline, timeZone, lookingFor: withoutBlanks(lookingFor), answers, suggestions },
    summary: own.summary ?? resume?.summary,
    location: own.location ?? resume?.location,
    contact: {
      email: contact.email ?? resume?.contact.email,
      phone: contact.phone ?? resume?.contact.phone,
      links: either("its list of links", contact.links, resume?.contact.links),
    },
    cv: shapeOf(Object.keys(SECTIONS) as Section[], (key) => either(key, own[key], resume?.cv[key])),
    projects: either("projects", own.projects, resume?.projects),
    notes: files.notes.map((name) => readNote(files.folder, name)).filter(({ text }) => text),
  };
  const passages = passagesOf(written);
  remarks.push(...unreadDates(written));
  const bytes = Buffer.byteLength(
    passages.map(({ text }) => text).join() + [...new Set(passages.flatMap(({ headings }) => headings))],
  );
  if (bytes > MAX_PROFILE_BYTES) {
    const file = files.yaml ?? files.resume;
    throw refusal([
      `${file} and its notes come to ${bytes} bytes. The limit is ${MAX_PROFILE_BYTES}; shorten the notes.`,
    ]);
  }
  const user = own.github ?? resume?.github;
  const usual = [written.contact.email, name, user && `${user}@users.noreply.github.com`];
  const photo = own.photo ?? resume?.photo;
  return {
    profile: { ...written, passages },
    repositories: repos,
    // An owner who lists repositories has chosen them, whatever account the résumé links to.
    github: repos.length === 0 ? user : own.github,
    identities: own.identities.length > 0 ? own.identities : usual.filter((identity) => identity !== undefined),
    photo: photo && (URL.canParse(photo) ? photo : resolve(files.folder, photo)),
    remarks,
  };
}
