import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { chmod, cp, mkdir, mkdtemp, readdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Repository } from "../../profile/profile.ts";
import { type Catalog, catalogFile, type Mirror, readCatalog } from "./catalog.ts";
import { bytesIn, checkSize, cloneHead, remoteHead } from "./clone.ts";
import { computeFacts } from "./facts/facts.ts";
import type { Snapshot } from "./git.ts";
import type { GitHub } from "./github.ts";
import { LIMITS, type Limits, MB } from "./limits.ts";
import { couldNotMirror, hasMoved } from "./problems.ts";
import { buildIndex } from "./search-index.ts";
import { findSources, type Source } from "./sources.ts";
import { Trouble, troubleOf } from "./trouble.ts";

export interface MirrorOptions {
  github?: GitHub | undefined;
  /** Names the running code. When it changes, facts and indexes are computed again. */
  release?: string;
  limits?: Limits;
}

/** A folder that holds one commit and its index, and never changes once the catalog names it. */
type Copy = Pick<Mirror, "gitDir" | "commit" | "indexFile" | "facts">;
type Head = Awaited<ReturnType<typeof remoteHead>> | Trouble;

/** One refresh. */
interface Run {
  folder: string;
  limits: Limits;
  deadline: number;
  sameRelease: boolean;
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

async function removeCopiesExcept(kept: Copy[], folder: string): Promise<void> {
  const inUse = new Set(kept.map(folderOf));
  for (const name of await readdir(folder)) {
    if (name.startsWith("copy-") && !inUse.has(join(folder, name))) await rm(join(folder, name), { recursive: true });
  }
}

async function askForHeads(sources: Source[], limits: Limits): Promise<Head[]> {
  const heads: Head[] = [];
  const queue = sources.entries();
  const ask = async (): Promise<void> => {
    for (const [at, source] of queue) heads[at] = await remoteHead(source, limits).catch(troubleOf);
  };
  await Promise.all(Array.from({ length: ASKED_AT_ONCE }, ask));
  return heads;
}

async function makeCopy(fill: (gitDir: string) => Promise<Snapshot>, room: number, run: Run): Promise<Copy> {
  const folder = await mkdtemp(join(run.folder, "copy-"));
  try {
    const snapshot = await fill(join(folder, "git"));
    await checkSize(snapshot, run.limits);
    const indexFile = join(folder, "index");
    await writeFile(indexFile, await buildIndex(snapshot));
    if (bytesIn(folder) > room)
      throw new Trouble("full", `all copies together would pass the limit of ${run.limits.totalBytes / MB} MB`);
    // mkdtemp's folder is private, and the doorman is another user.
    await chmod(folder, 0o755);
    return { ...snapshot, indexFile, facts: await computeFacts(snapshot) };
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    throw error;
  }
}

async function copyHead(source: Source, commit: string, room: number, run: Run): Promise<Copy> {
  try {
    const refused = run.wasOversized[commit];
    if (refused) throw new Trouble("oversized", refused);
    if (Date.now() >= run.deadline) throw new Trouble("late", "the refresh ran out of time before its turn");
    return await makeCopy((gitDir) => cloneHead(source, gitDir, run.limits), room, run);
  } catch (error) {
    if (error instanceof Trouble && error.kind === "oversized") run.oversized[commit] = error.message;
    throw error;
  }
}

/** Another release's facts and index may not even have the shape that this one reads. */
async function keep(old: Copy, run: Run): Promise<Copy> {
  if (run.sameRelease) return old;
  const fill = async (gitDir: string): Promise<Snapshot> => {
    await cp(old.gitDir, gitDir, { recursive: true });
    return { gitDir, commit: old.commit };
  };
  return makeCopy(fill, Infinity, run);
}

async function update(
  source: Source,
  head: Head,
  old: Copy | undefined,
  room: number,
  run: Run,
): Promise<{ copy: Copy | undefined; trouble?: Trouble }> {
  const kept = async (): Promise<Copy | undefined> => old && keep(old, run).catch(() => undefined);
  if (head instanceof Trouble) return { copy: await kept(), trouble: head };
  try {
    const unchanged = old?.commit === head.commit ? await kept() : undefined;
    return { copy: unchanged ?? (await copyHead(source, head.commit, room, run)) };
  } catch (error) {
    return { copy: await kept(), trouble: troubleOf(error) };
  }
}

/** Brings every mirror up to date. One that fails keeps its last good copy, and does not stop the others. */
export async function refreshMirrors(
  repositories: Repository[],
  folder: string,
  { github, release, limits = LIMITS }: MirrorOptions = {},
): Promise<Catalog> {
  await mkdir(folder, { recursive: true });
  const last = readCatalog(folder);
  // A state folder that was moved or copied names copies that are not its own.
  const before = last.mirrors.filter((old) => dirname(folderOf(old)) === folder && existsSync(old.indexFile));
  // Replaced copies go only now, a round later, because an answer in progress may have been reading them.
  await removeCopiesExcept(before, folder);

  const sameRelease = last.release === release;
  const wasOversized = (sameRelease && last.oversized) || {};
  const run: Run = {
    folder,
    limits,
    deadline: Date.now() + limits.runSeconds * 1000,
    sameRelease,
    wasOversized,
    oversized: {},
  };
  const { sources, ...found } = await findSources(repositories, github, last.github);
  const catalog: Catalog = { mirrors: [], ...found, release, oversized: run.oversized };
  const heads = await askForHeads(sources, limits);
  const olds = sources.map(({ name, location }) =>
    before.find((old) => (old.location ? old.location === location : old.name === name)),
  );
  // A copy that exists keeps its room, so that a newcomer never pushes out a last good copy.
  const sizes = olds.map((old) => (old ? bytesIn(folderOf(old)) : 0));

  for (const [at, source] of sources.entries()) {
    const [head, old] = [heads[at] as Head, olds[at]];
    const room = limits.totalBytes - sizes.reduce((sum, size, other) => sum + (other === at ? 0 : size), 0);
    const { copy, trouble } = await update(source, head, old, room, run);
    sizes[at] = copy ? bytesIn(folderOf(copy)) : 0;
    const { name, location, webUrl, description = source.discovered ? undefined : old?.description } = source;
    if (copy) catalog.mirrors.push({ ...copy, name, location, webUrl, description });
    if (trouble) catalog.problems.push(couldNotMirror(source, trouble, copy?.commit));
    const movedTo = head instanceof Trouble || source.discovered ? undefined : (head.movedTo ?? source.movedTo);
    if (movedTo) catalog.problems.push(hasMoved(source, movedTo));
  }
  await writeFile(`${catalogFile(folder)}.new`, JSON.stringify(catalog), { flush: true });
  await rename(`${catalogFile(folder)}.new`, catalogFile(folder));
  return catalog;
}
