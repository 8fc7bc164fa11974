import { createHash } from "node:crypto";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Repository } from "../profile/profile.ts";
import { type Catalog, type Mirror, recoverCatalog, writeCatalog } from "./catalog.ts";
import { bytesIn, checkSize, cloneHead, LIMITS, type Limits, MB, remoteHead } from "./clone.ts";
import { computeFacts } from "./facts/facts.ts";
import type { Snapshot } from "./git.ts";
import type { GitHub } from "./github.ts";
import { type KeptHistory, NO_HISTORY } from "./history/history.ts";
import { type HistoryRun, refreshHistory } from "./history/refresh.ts";
import { couldNotMirror, hasMoved, Problem, problemOf } from "./problems.ts";
import { inputsOf, isIntact, makeSealed, salvage } from "./sealed.ts";
import { buildIndex } from "./search/build.ts";
import { secretsProblem } from "./shown.ts";
import { findContributions, findSources, type Source } from "./sources.ts";

export interface MirrorOptions {
  github?: GitHub | undefined;
  /** The addresses and names under which the owner commits. */
  identities?: string[] | undefined;
  /** Names the running code. When it changes, facts and indexes are computed again. */
  release?: string;
  limits?: Limits;
}

/** A folder that holds one commit and its index, and never changes once the catalog names it. */
type Copy = Pick<Mirror, keyof Snapshot | "indexFile" | "facts" | "sealed">;
type Head = Awaited<ReturnType<typeof remoteHead>> | Problem;

/** One refresh. */
interface Run extends HistoryRun {
  wasOversized: Record<string, string>;
  oversized: Record<string, string>;
}

const ASKED_AT_ONCE = 6;

export function releaseOf(code: string | Uint8Array): string {
  return createHash("sha256").update(code).digest("hex");
}

function folderOf({ indexFile }: Copy): string {
  return dirname(indexFile);
}

/** The folders that a catalog names, for these locations or for all. */
function foldersIn({ mirrors, histories = {} }: Catalog, locations?: string[]): string[] {
  return mirrors
    .filter(({ location = "" }) => locations?.includes(location) ?? true)
    .flatMap((mirror) => [folderOf(mirror), histories[mirror.location ?? ""]?.made?.sealed.folder ?? []].flat());
}

async function removeWhere(isDone: (path: string) => boolean, folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    if (/^(copy|history)-/.test(name) && isDone(join(folder, name))) await rm(join(folder, name), { recursive: true });
  }
}

async function askForHeads(sources: Source[], limits: Limits): Promise<Head[]> {
  const heads: Head[] = [];
  const queue = sources.entries();
  const ask = async (): Promise<void> => {
    for (const [at, source] of queue) heads[at] = await remoteHead(source, limits).catch(problemOf);
  };
  await Promise.all(Array.from({ length: ASKED_AT_ONCE }, ask));
  return heads;
}

async function makeCopy(
  { exclude }: Source,
  fill: (gitDir: string) => Promise<Snapshot>,
  room: number,
  run: Run,
): Promise<Copy> {
  const [copy, sealed] = await makeSealed(join(run.folder, "copy-"), inputsOf(run.release, exclude), async (folder) => {
    const snapshot = { ...(await fill(join(folder, "git"))), ...(exclude && { exclude }) };
    await checkSize(snapshot, run.limits);
    const indexFile = join(folder, "index");
    await writeFile(indexFile, await buildIndex(snapshot), { flush: true });
    if (bytesIn(folder) > room)
      throw new Problem("full", `all copies together would pass the limit of ${run.limits.totalBytes / MB} MB`);
    return { ...snapshot, indexFile, facts: await computeFacts(snapshot) };
  });
  return { ...copy, sealed };
}

async function copyHead(source: Source, commit: string, old: Copy | undefined, room: number, run: Run): Promise<Copy> {
  const fill = async (gitDir: string): Promise<Snapshot> => {
    if (old && source.kind === "remote") await salvage(old.gitDir, old.sealed, gitDir);
    return cloneHead(source, gitDir, run.limits);
  };
  // Excluding more may bring a commit within the limits.
  const attempt = inputsOf(commit, source.exclude);
  try {
    const refused = run.wasOversized[attempt];
    if (refused) throw new Problem("oversized", refused);
    if (Date.now() >= run.deadline) throw new Problem("late", "the refresh ran out of time before its turn");
    return await makeCopy(source, fill, room, run);
  } catch (error) {
    if (error instanceof Problem && error.kind === "oversized") run.oversized[attempt] = error.message;
    throw error;
  }
}

/** Facts and index are computed again if they are damaged, another release's, or show what is now excluded. */
async function keep(source: Source, old: Copy, run: Run): Promise<Copy> {
  const { gitDir, commit, exclude, indexFile, facts, sealed } = old;
  if (sealed?.inputs === inputsOf(run.release, source.exclude) && (await isIntact(sealed)))
    return { gitDir, commit, ...(exclude && { exclude }), indexFile, facts, sealed };
  const fill = async (to: string): Promise<Snapshot> => {
    if (!(await salvage(gitDir, sealed, to))) throw new Error("its copy is damaged");
    return { gitDir: to, commit };
  };
  return makeCopy(source, fill, Infinity, run);
}

async function update(
  source: Source,
  head: Head,
  old: Copy | undefined,
  room: number,
  run: Run,
): Promise<{ copy: Copy | undefined; problem?: Problem }> {
  const kept = async (): Promise<Copy | undefined> => old && keep(source, old, run).catch(() => undefined);
  try {
    if (head instanceof Problem) throw head;
    const unchanged = old?.commit === head.commit ? await kept() : undefined;
    return { copy: unchanged ?? (await copyHead(source, head.commit, old, room, run)) };
  } catch (error) {
    const problem = problemOf(error);
    return { copy: problem.withdraws ? undefined : await kept(), problem };
  }
}

/** Histories come after all the copies, and get only the room and the time that those have left. */
async function addHistories(catalog: Catalog, sources: Source[], last: Catalog, run: Run): Promise<string[]> {
  let room = run.limits.totalBytes - catalog.mirrors.reduce((sum, mirror) => sum + bytesIn(folderOf(mirror)), 0);
  const remarks: string[] = [];
  const histories: Record<string, KeptHistory> = {};
  for (const mirror of catalog.mirrors) {
    const source = sources.find(({ name }) => name === mirror.name) as Source;
    const { made: old, tooLarge = {} } = last.histories?.[source.location] ?? {};
    const before = {
      made: old && dirname(old.sealed.folder) === run.folder ? old : undefined,
      tooLarge: last.release === run.release ? tooLarge : {},
    };
    const { remark, ...kept } = await refreshHistory(source, mirror, before, room, run);
    histories[source.location] = kept;
    if (remark) remarks.push(remark);
    if (!kept.made) continue;
    const { history, logFile, sharesFile, blame, sealed } = kept.made;
    Object.assign(mirror, { history }, logFile && { logFile }, sharesFile && { sharesFile }, blame && { blame });
    room -= bytesIn(sealed.folder);
  }
  catalog.histories = histories;
  return remarks;
}

/**
 * Brings every mirror up to date. One that fails does not stop the others, and keeps its last good copy unless its
 * host says that it is private or gone.
 */
export async function refreshMirrors(
  repositories: Repository[],
  folder: string,
  { github, identities = [], release, limits = LIMITS }: MirrorOptions = {},
): Promise<Catalog> {
  await mkdir(folder, { recursive: true });
  const last = recoverCatalog(folder);
  // A state folder that was moved or copied names copies that are not its own.
  last.mirrors = last.mirrors.filter((old) => old.indexFile && dirname(folderOf(old)) === folder);
  // Replaced copies go only now, a round later, because an answer in progress may have been reading them.
  await removeWhere((path) => !foldersIn(last).includes(path), folder);

  const wasOversized = (last.release === release && last.oversized) || {};
  const deadline = Date.now() + limits.runSeconds * 1000;
  const run: Run = { folder, identities, release, limits, deadline, wasOversized, oversized: {} };
  const { sources, outage: _, ...found } = await findSources(repositories, github, last.github);
  const { contributions, remark } = await findContributions(github, last);
  const catalog: Catalog = { mirrors: [], contributions, ...found, release, oversized: run.oversized };
  // Whatever kept the repositories from being listed has been told already.
  const remarks = remark && found.problems.length === 0 ? [remark] : [];
  const heads = await askForHeads(sources, limits);
  const olds = sources.map(({ name, location }) =>
    last.mirrors.find((old) => (old.location ? old.location === location : old.name === name)),
  );
  // A copy that exists keeps its room, so that a newcomer never pushes out a last good copy.
  const sizes = olds.map((old) => (old ? bytesIn(folderOf(old)) : 0));
  const withdrawn: string[] = [];

  for (const [at, source] of sources.entries()) {
    const [head, old] = [heads[at] as Head, olds[at]];
    const room = limits.totalBytes - sizes.reduce((sum, size, other) => sum + (other === at ? 0 : size), 0);
    const { copy, problem } = await update(source, head, old, room, run);
    sizes[at] = copy ? bytesIn(folderOf(copy)) : 0;
    const { name, location, webUrl, description = source.discovered ? undefined : old?.description } = source;
    if (copy) catalog.mirrors.push({ ...copy, name, location, webUrl, description, history: NO_HISTORY });
    if (problem) catalog.problems.push(couldNotMirror(source, problem, copy?.commit));
    if (problem?.withdraws) withdrawn.push(location);
    const movedTo = head instanceof Problem || source.discovered ? undefined : (head.movedTo ?? source.movedTo);
    if (movedTo) catalog.problems.push(hasMoved(source, movedTo));
  }
  const secrets = catalog.mirrors.flatMap(({ name, facts }) => secretsProblem(name, facts) ?? []);
  catalog.remarks = [...secrets, ...remarks, ...(await addHistories(catalog, sources, last, run))];
  catalog.problems.push(...catalog.remarks);
  await writeCatalog(folder, catalog);
  await removeWhere((path) => foldersIn(last, withdrawn).includes(path), folder);
  return catalog;
}
