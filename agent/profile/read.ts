import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isNode, LineCounter, parseDocument } from "yaml";
import { z } from "zod";
import { explain } from "../contract/log.ts";
import { Mistakes } from "./mistakes.ts";
import type { Profile, Repository } from "./profile.ts";
import { locateRepository } from "./repository.ts";

/** The profile goes into every prompt, so its size sets the price of an answer. */
const MAX_PROFILE_BYTES = 24_000;

const text = z
  .string({ error: ({ input }) => (input === undefined ? "is missing" : "must be text; put it in quotes") })
  .trim()
  .min(1, "is empty")
  .transform((value) => value.replace(/\s+/g, " ").normalize());
const link = text.pipe(z.url({ protocol: /^https?$/, error: "must be a full address that starts with https://" }));
const timeZone = text.refine((zone) => {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone: zone }));
  } catch {
    return false;
  }
}, "is not a time zone; write it like Europe/Berlin");

/** A key with nothing after it counts as left out. */
function optional<T extends z.ZodType>(schema: T) {
  return z.preprocess((value) => (value === "" ? undefined : value), schema.optional());
}

function list<T extends z.ZodType>(item: T) {
  return z.preprocess((value) => (value ? [value].flat() : []), z.array(item));
}

function repository(base: string) {
  const entry = z.strictObject({
    source: text,
    name: optional(text.pipe(z.string().regex(/^\w[\w.-]{0,59}$/, "may hold only letters, digits, . _ and -"))),
    public: optional(z.stringbool({ error: "must be true or false" })),
    url: optional(link),
  });
  return z
    .preprocess((value) => (typeof value === "string" ? { source: value } : value), entry)
    .transform((given, context): Repository => {
      try {
        const found = locateRepository(given.source, base);
        const webUrl = given.url?.replace(/\/+$/, "") ?? found.webUrl;
        return { ...found, name: given.name ?? found.name, public: given.public ?? found.public, webUrl };
      } catch (error) {
        context.addIssue(explain(error));
        return z.NEVER;
      }
    });
}

function profileFile(base: string) {
  const contact = z.strictObject({
    email: optional(text.pipe(z.email("is not an email address"))),
    phone: optional(text),
    links: list(link),
  });
  return z.strictObject(
    {
      name: text,
      headline: text,
      timeZone: optional(timeZone),
      contact: z.preprocess((value) => value || {}, contact),
      repos: list(repository(base)).superRefine((repos, context) => {
        for (const [index, { name }] of repos.entries()) {
          if (repos.findIndex((other) => other.name.toLowerCase() === name.toLowerCase()) === index) continue;
          context.addIssue({ code: "custom", path: [index], message: `is the second named ${name}; give it a name` });
        }
      }),
      projects: list(z.strictObject({ name: text, summary: text, url: optional(link) })),
    },
    { error: ({ code }) => (code === "invalid_type" ? "must hold keys such as name and headline" : undefined) },
  );
}

function readText(path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path)).replace(/\r\n?/g, "\n");
  } catch (error) {
    throw new Mistakes("The profile cannot be read:", [`${path} must be a UTF-8 text file. ${explain(error)}`]);
  }
}

function readNotes(folder: string): Profile["notes"] {
  const names = readdirSync(folder).filter((name) => /^[^.].*\.md$/i.test(name));
  return names
    .sort()
    .map((name) => ({ title: name.slice(0, -3), text: readText(join(folder, name)).trim().normalize() }));
}

/** Reads a profile folder, or throws with every mistake in it. */
export function readProfile(path: string): { profile: Profile; repositories: Repository[] } {
  const folder = /\.ya?ml$/i.test(path) ? dirname(path) : path;
  const file = folder === path ? join(folder, "profile.yaml") : path;
  if (!existsSync(file)) throw new Mistakes("The profile cannot be read:", [`There is no ${file}.`]);

  const lineCounter = new LineCounter();
  // With the failsafe schema every value is text, so a phone number keeps its plus sign and its zeros.
  const source = readText(file).replaceAll("\u00a0", " ");
  const document = parseDocument(source, { schema: "failsafe", lineCounter, prettyErrors: false });
  const at = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;
  const offsetOf = (keys: PropertyKey[]): number => {
    const node = document.getIn(keys, true);
    return isNode(node) ? (node.range?.[0] ?? 0) : keys.length > 0 ? offsetOf(keys.slice(0, -1)) : 0;
  };
  const refuse = (mistakes: string[]): Mistakes => new Mistakes("The profile has mistakes:", mistakes);
  if (document.errors.length > 0) {
    // The parser's own words for a tab do not mention it.
    const tab = source.search(/^ *\t/m);
    if (tab >= 0) throw refuse([`${at(tab)}: This line is indented with a tab. YAML needs spaces.`]);
    throw refuse(document.errors.map((error) => `${at(error.pos[0])}: ${error.message}`));
  }

  const parsed = profileFile(folder).safeParse(document.toJS());
  if (!parsed.success) {
    const describe = (keys: PropertyKey[], fault: string): string =>
      `${at(offsetOf(keys))}: ${z.core.toDotPath(keys) || "the file"} ${fault}`;
    throw refuse(
      parsed.error.issues.flatMap((issue) =>
        issue.code === "unrecognized_keys"
          ? issue.keys.map((key) => describe([...issue.path, key], "is not a key that a profile has"))
          : describe(issue.path, issue.message),
      ),
    );
  }
  const { repos, ...rest } = parsed.data;
  const profile = { ...rest, notes: readNotes(folder) };
  const bytes = Buffer.byteLength(JSON.stringify(profile));
  if (bytes > MAX_PROFILE_BYTES) {
    throw refuse([
      `${file} and its notes come to ${bytes} bytes. The limit is ${MAX_PROFILE_BYTES}; shorten the notes.`,
    ]);
  }
  return { profile, repositories: repos };
}
