/** Works out a history from one pass of `git log`. */
import { existsSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type Limits, MB, watched } from "../clone.ts";
import { languageOf } from "../facts/languages.ts";
import { quotable, ranked } from "../facts/text.ts";
import { excluder, git, listFiles, readFiles, type Snapshot } from "../git.ts";
import { isThirdHand } from "../own-files.ts";
import { Problem } from "../problems.ts";
import { holdsSecret } from "../secrets.ts";
import { type History, type Logged, NO_HISTORY, type Past, type Role, type Shares } from "./history.ts";
import { identify, likelyIdentities, OWNER, type Person, withoutNames } from "./people.ts";

interface Commit extends Omit<Logged, "byOwner"> {
  /** The author's, then the co-authors'. */
  signatures: string[];
}

const AUTHOR_PERCENT = 90;
const LATEST = 5;
const MAX_SUBJECT = 120;
const MAX_IGNORED = 200;

/** Only the body can hold a line break, and only a commit starts with an empty field. */
const FORMAT = "%x00%H%n%as%n%s%n%an <%ae>%n%b";
/** Anywhere in the body, since a squash or a cherry-pick leaves it above the trailers. */
const CO_AUTHOR = /^[ \t]*co-authored-by:([^<>\n]*<[^<>\n]*>)/gim;

function parseCommit(record: string): Commit {
  const [header = "", ...paths] = record.split("\0");
  const [id = "", date = "", subject = "", author = ""] = header.split("\n", 4);
  if (paths[0]) paths[0] = paths[0].slice(1);
  const signatures = [
    author,
    ...Array.from(header.matchAll(CO_AUTHOR), ([, signature = ""]) => signature.trim()),
  ].filter((signature) => /^[^<>]*<[^<>]*>$/.test(signature));
  return { id, date, subject, signatures, paths: paths.filter(Boolean) };
}

/** All but merges, newest first. The list goes through a file in `folder`, whose size can be watched. */
export async function readCommits(
  { gitDir, commit }: Snapshot,
  detail: "paths" | "no paths",
  folder: string,
  limits: Limits,
): Promise<{ commits: Commit[]; complete: boolean }> {
  const output = resolve(folder, "commits");
  // A local repository's own settings must not change what is listed.
  const plain = ["--no-show-signature", "--no-notes", "--no-color", "--no-renames", "--root", "--encoding=UTF-8"];
  const log = ["log", "--no-merges", "--no-mailmap", "-z", `--format=${FORMAT}`, ...plain, `--output=${output}`];
  const tooLong = new Problem("oversized", `its log is longer than the limit of ${limits.logBytes / MB} MB`);
  const inside = ["-C", gitDir, "--git-dir", gitDir];
  try {
    const args = [...inside, ...log, ...(detail === "paths" ? ["--name-only"] : []), commit, "--"];
    await watched(args, limits.cloneSeconds, { path: output, bytes: limits.logBytes, problem: tooLong });
    const records = (await readFile(output, "utf8")).slice(1).split("\0\0");
    if (records.length > limits.commits)
      throw new Problem("oversized", `it has more than the limit of ${limits.commits} commits`);
    const commits = records.map(parseCommit);
    const shallow = resolve(gitDir, await git([...inside, "rev-parse", "--git-path", "shallow"]));
    const ends = new Set(existsSync(shallow) ? (await readFile(shallow, "utf8")).split("\n") : []);
    const cut = commits.filter(({ id }) => ends.has(id));
    // Without its parent, a commit seems to have added every file.
    for (const end of cut) end.paths = [];
    return { commits, complete: cut.length === 0 };
  } finally {
    await rm(output, { force: true });
  }
}

/** Who had a part in each commit, and if the owner is in none, who they might be. */
export async function attribute(
  commits: Commit[],
  identities: string[],
  mailmapAt: Snapshot | undefined,
): Promise<{ people: Set<Person>[]; others: string[]; likely: string[] | undefined }> {
  const signed = commits.flatMap(({ signatures }) => signatures);
  const known = await identify([...new Set(signed)], identities, mailmapAt);
  const people = commits.map(({ signatures }) => new Set(signatures.flatMap((one) => known.get(one) ?? [])));
  const others = [...known.keys()].filter((signature) => known.get(signature) !== OWNER);
  if (identities.length === 0 || others.length < known.size) return { people, others, likely: undefined };
  const byPeople = signed.filter((signature) => known.has(signature));
  return { people, others, likely: likelyIdentities(byPeople, identities) };
}

/** Nearly all are clean, and one search of many is much faster than a search of each. */
function withoutSecrets(subjects: string[]): string[] {
  if (!holdsSecret(subjects.join("\n"))) return subjects;
  if (subjects.length === 1) return [""];
  const half = subjects.length >> 1;
  return withoutSecrets(subjects.slice(0, half)).concat(withoutSecrets(subjects.slice(half)));
}

function countOf<T>(items: T[]): Map<T, number> {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

function roleOf(people: Set<Person>[]): Role {
  const counts = countOf(people.flatMap((some) => [...some]));
  const own = counts.get(OWNER);
  if (!own) return "unknown";
  if (100 * own >= AUTHOR_PERCENT * people.filter(({ size }) => size > 0).length) return "author";
  return [...counts].every(([person, count]) => person === OWNER || count < own) ? "main author" : "contributor";
}

function workOf(own: Logged[]): Omit<History, "role" | "complete" | "commits" | "botCommits" | "ownCommits"> {
  const dated = own.filter(({ date }) => date).sort((a, b) => Number(a.date < b.date) - Number(a.date > b.date));
  const days = dated.map(({ date }) => date).reverse();
  const written = new Set([...new Set(own.flatMap(({ paths }) => paths))].filter((p) => !isThirdHand(p)));
  const touched = (nameOf: (path: string) => string | undefined): History["folders"] => {
    const names = own.flatMap(({ paths }) => [...new Set(paths.flatMap((p) => (written.has(p) && nameOf(p)) || []))]);
    return ranked([...countOf(names)]).map(([name, commits]) => ({ name: quotable(name, 60), commits }));
  };
  const latest = dated.filter(({ subject }) => subject).slice(0, LATEST);
  return {
    ...(days[0] && { first: days[0], last: days.at(-1) as string }),
    months: Object.fromEntries(countOf(days.map((day) => day.slice(0, -3)))),
    folders: touched((path) => /^[^/]+(?=\/)/.exec(path)?.[0]),
    languages: touched(languageOf),
    latest: latest.map(({ id, date, subject }) => ({ id, date, subject })),
  };
}

/**
 * Writes the log and the shares into `folder`. `past` holds the commits, perhaps without their files, and `snapshot`
 * the files of the newest. `likely` is given when the whole history has no commit of the owner's.
 */
export async function computeHistory(
  past: Snapshot,
  snapshot: Snapshot,
  identities: string[],
  folder: string,
  limits: Limits,
): Promise<Past & { likely?: string[] | undefined }> {
  const [{ commits, complete }, files] = await Promise.all([
    readCommits(past, "paths", folder, limits),
    listFiles(snapshot),
  ]);
  const { people, others, likely } = await attribute(commits, identities, snapshot);
  const role = complete ? roleOf(people) : "unknown";
  const isExcluded = excluder(snapshot.exclude);
  const hidden = new Set([...new Set(commits.flatMap(({ paths }) => paths))].filter(isExcluded));
  const subjects = withoutNames(
    withoutSecrets(commits.map(({ subject }) => subject.slice(0, 2000))).map((one) => quotable(one, 2 * MAX_SUBJECT)),
    others,
  );
  const log = commits.map(({ id, date, paths }, at): Logged => {
    const shown = paths.filter((path) => !hidden.has(path));
    // A subject tells of all that its commit touched.
    const subject = shown.length < paths.length ? "" : (subjects[at] as string);
    const byOwner = role === "unknown" ? undefined : people[at]?.has(OWNER);
    return {
      id,
      date,
      subject: subject.length > MAX_SUBJECT ? quotable(subject, MAX_SUBJECT) : subject,
      byOwner,
      paths: shown,
    };
  });
  const logFile = join(folder, "log");
  await writeFile(logFile, log.map((commit) => `${JSON.stringify(commit)}\n`).join(""), { flush: true });
  const history: History = {
    ...NO_HISTORY,
    role,
    complete,
    commits: commits.length,
    botCommits: people.filter(({ size }) => size === 0).length,
    ownCommits: people.filter((some) => some.has(OWNER)).length,
  };
  if (role === "unknown") return { history, logFile, likely: complete ? likely : undefined };

  const own = log.filter(({ byOwner }) => byOwner);
  const [mine, all] = [own, log].map((some) => countOf(some.flatMap(({ paths }) => paths)));
  const shares: Shares = files.flatMap(({ path }): Shares => {
    const count = mine?.get(path);
    return count ? [[path, Math.ceil((100 * count) / (all?.get(path) ?? count)) / 100]] : [];
  });
  const sharesFile = join(folder, "shares");
  await writeFile(sharesFile, JSON.stringify(shares), { flush: true });

  const lists = files.filter(({ path, size }) => path === ".git-blame-ignore-revs" && size < MB);
  const listed = new Set<string>();
  for await (const [, text] of readFiles(snapshot.gitDir, lists))
    for (const id of text.match(/^\w+/gm) ?? []) listed.add(id);
  // git refuses to blame at all if it is told to ignore a commit that it does not have.
  const ignored = log.flatMap(({ id }) => (listed.has(id) ? [id] : [])).slice(0, MAX_IGNORED);
  return { history: { ...history, ...workOf(own) }, logFile, sharesFile, blame: { gitDir: past.gitDir, ignored } };
}
