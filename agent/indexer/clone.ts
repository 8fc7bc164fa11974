/** Copies of a repository. git has no limit on size or time of its own, so each transfer is watched. */
import { existsSync, readdirSync, statSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Repository } from "../profile/profile.ts";
import { identityOf } from "../profile/repository.ts";
import { git, gitBytes, gitUntil, headOf, listFiles, type Snapshot } from "./git.ts";
import type { Extent } from "./history/history.ts";
import { isAuthored } from "./own-files.ts";
import { Problem } from "./problems.ts";

export const MB = 1_000_000;

/** What keeps one repository from filling the edge's disk, its memory or the job's time. */
export const LIMITS = {
  /** A copy as git stores it, compressed. */
  cloneBytes: 250 * MB,
  /** The files that would be indexed. The index is built in memory. */
  sourceBytes: 150 * MB,
  files: 100_000,
  /** What `git log` prints of a history. It is read into memory. */
  logBytes: 50 * MB,
  commits: 150_000,
  totalBytes: 2000 * MB,
  answerSeconds: 30,
  cloneSeconds: 180,
  /** No copy starts later in a run, so that the job ends by itself before systemd would end it. */
  runSeconds: 900,
};

export type Limits = typeof LIMITS;

/**
 * A git bundle of one commit. `git bundle create` would add the whole history, with whatever was deleted from it,
 * could not be read back if made in a shallow clone, and would differ from run to run.
 */
export async function packBundle({ gitDir, commit }: Snapshot): Promise<Buffer> {
  const objects = await git(["--git-dir", gitDir, "rev-list", "--objects", "--no-object-names", "--no-walk", commit]);
  const repeatable = ["--window=0", "--no-reuse-object", "--threads=1", "--compression=6"];
  const pack = await gitBytes(["--git-dir", gitDir, "pack-objects", "--stdout", "-q", ...repeatable], `${objects}\n`);
  return Buffer.concat([Buffer.from(`# v2 git bundle\n${commit} HEAD\n\n`), pack]);
}

/** Makes a shallow bare repository of such a bundle. */
export async function cloneBundle(bundle: string, gitDir: string): Promise<void> {
  await git(["init", "-q", "--bare", "--template=", gitDir]);
  const [commit = ""] = (await git(["--git-dir", gitDir, "bundle", "unbundle", bundle])).split(" ");
  await writeFile(join(gitDir, "shallow"), `${commit}\n`);
  await git(["--git-dir", gitDir, "update-ref", "HEAD", commit]);
}

const WATCH_MS = 100;

/** Of a folder or a file. */
export function bytesIn(folder: string): number {
  try {
    if (statSync(folder).isFile()) return statSync(folder).size;
    const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
    return names.reduce((sum, name) => sum + (statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0), 0);
  } catch (error) {
    // git makes the folder late, and takes it away when it fails.
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return 0;
    throw error;
  }
}

function urlOf({ kind, location }: Repository): string {
  return kind === "local" ? pathToFileURL(location).href : location;
}

/** Runs git until it takes too long, or what it writes grows too large. */
export async function watched(
  args: string[],
  seconds: number,
  limit?: { path: string; bytes: number; problem: Problem },
): ReturnType<typeof gitUntil> {
  const stop = new AbortController();
  const deadline = setTimeout(() => stop.abort(new Problem("slow", `it took over ${seconds} seconds`)), seconds * 1000);
  const look = (): void => {
    if (limit && bytesIn(limit.path) > limit.bytes) stop.abort(limit.problem);
  };
  const watch = setInterval(look, WATCH_MS);
  try {
    const said = await gitUntil(stop.signal, args);
    look();
    stop.signal.throwIfAborted();
    return said;
  } finally {
    clearTimeout(deadline);
    clearInterval(watch);
  }
}

/** Only a loopback address gets this far without TLS. No other may be redirected to plain HTTP. */
function protocolOf({ location }: Repository): string[] {
  return location.startsWith("http:") ? ["-c", "protocol.http.allow=always"] : [];
}

async function download(repository: Repository, args: string[], gitDir: string, limits: Limits): Promise<void> {
  const problem = new Problem("oversized", `it is larger than the limit of ${limits.cloneBytes / MB} MB`);
  const limit = { path: gitDir, bytes: limits.cloneBytes, problem };
  await watched([...protocolOf(repository), ...args], limits.cloneSeconds, limit);
}

/** Asks for the newest commit, and copies nothing. */
export async function remoteHead(
  repository: Repository,
  limits: Limits,
): Promise<{ commit: string; movedTo?: string }> {
  const ask = ["ls-remote", "--", urlOf(repository), "HEAD"];
  const { output, warnings } = await watched([...protocolOf(repository), ...ask], limits.answerSeconds);
  const commit = /^(\w+)\tHEAD$/m.exec(output)?.[1];
  if (!commit) throw new Problem("empty", "it has no commits");
  const target = /redirecting to (\S+?)(\.git)?\/?$/m.exec(warnings)?.[1];
  return target && identityOf(target) !== identityOf(repository.location) ? { commit, movedTo: target } : { commit };
}

/** A small download can unpack to more than fits in memory. */
export async function checkSize(snapshot: Snapshot, limits: Limits): Promise<void> {
  const files = await listFiles(snapshot);
  if (files.length > limits.files)
    throw new Problem("oversized", `it has more than the limit of ${limits.files} files`);
  if (files.filter(isAuthored).reduce((sum, { size }) => sum + size, 0) > limits.sourceBytes)
    throw new Problem("oversized", `its source files come to more than the limit of ${limits.sourceBytes / MB} MB`);
}

const FETCH = ["fetch", "-q", "--no-tags", "--no-auto-gc", "--no-recurse-submodules"];

/** Moves a copy on to the newest commit, downloading only what it lacks, and drops the commit that it had. */
async function advance(repository: Repository, gitDir: string, limits: Limits): Promise<void> {
  const inside = ["--git-dir", gitDir];
  await download(repository, [...inside, ...FETCH, "--depth=1", "--", urlOf(repository), "HEAD"], gitDir, limits);
  await git([...inside, "update-ref", "HEAD", "FETCH_HEAD"]);
  await git([...inside, "-c", "pack.window=0", "gc", "-q", "--prune=now"]);
}

/** The newest commit, without history. `gitDir` may hold an earlier one. */
export async function cloneHead(repository: Repository, gitDir: string, limits: Limits): Promise<Snapshot> {
  if (existsSync(gitDir)) {
    try {
      await advance(repository, gitDir, limits);
      return await headOf(gitDir);
    } catch (error) {
      if (error instanceof Problem && error.kind === "slow") throw error;
      // The new commit may fit by itself, though not beside the old one.
      await rm(gitDir, { recursive: true });
    }
  }
  const clone = ["clone", "-q", "--bare", "--depth=1", "--single-branch", "--no-tags", "--template="];
  if (repository.kind === "bundle") await cloneBundle(repository.location, gitDir);
  else await download(repository, [...clone, "--", urlOf(repository), gitDir], gitDir, limits);
  return headOf(gitDir);
}

const FILTERS: Record<Extent, string[]> = { files: [], paths: ["--filter=blob:none"], commits: ["--filter=tree:0"] };

/** Harmless slips of old versions of git, which well-known projects carry in their early commits. */
const OLD_SLIPS = [
  ...["badTimezone", "badDate", "zeroPaddedDate", "zeroPaddedFilemode", "badFilemode", "badName", "badEmail"],
  ...["missingEmail", "missingNameBeforeEmail", "missingSpaceBeforeEmail", "missingSpaceBeforeDate"],
].flatMap((slip) => ["-c", `fetch.fsck.${slip}=ignore`]);

/** All that leads up to a commit. If `gitDir` holds an earlier history, only what is new is downloaded. */
export async function fetchHistory(
  repository: Repository,
  commit: string,
  extent: Extent,
  gitDir: string,
  limits: Limits,
): Promise<void> {
  const inside = ["--git-dir", gitDir];
  await git(["init", "-q", "--bare", "--template=", gitDir]);
  await git([...inside, "config", "remote.origin.url", urlOf(repository)]);
  const fetch = [...FETCH, "--keep", "--update-shallow", ...FILTERS[extent], "origin", commit];
  await download(repository, [...inside, ...OLD_SLIPS, ...fetch], gitDir, limits);
  await git([...inside, "update-ref", "HEAD", commit]);
  // Each refresh adds a pack, and a rewritten history leaves commits behind.
  await git([...inside, "-c", "gc.autoDetach=false", "-c", "gc.autoPackLimit=20", "gc", "-q", "--auto", "--prune=now"]);
}

/** A server knows no abbreviations, so this reads its commits, without their files where it allows that. */
async function spellOut(repository: Repository, revision: string, gitDir: string, limits: Limits): Promise<string> {
  const clone = ["clone", "-q", "--bare", "--filter=tree:0", "--template=", "--", urlOf(repository), gitDir];
  await download(repository, clone, gitDir, limits);
  const { commit } = await headOf(gitDir, revision);
  await rm(gitDir, { recursive: true });
  return commit;
}

/** One commit, without history. The revision is a commit, whole or abbreviated, a tag or a branch. */
export async function cloneRevision(
  repository: Repository,
  revision: string,
  gitDir: string,
  limits: Limits,
): Promise<Snapshot> {
  const serverKnows = !/^[\da-f]{4,39}$|^\+|[~^:*\s]/i.test(revision);
  const wanted = serverKnows ? revision : await spellOut(repository, revision, gitDir, limits);
  await git(["init", "-q", "--bare", "--template=", gitDir]);
  const fetch = ["--git-dir", gitDir, ...FETCH, "--depth=1", "--", urlOf(repository), wanted];
  await download(repository, fetch, gitDir, limits).catch((error: Error) => {
    const unknown = /couldn't find remote ref|not our ref|invalid refspec/.test(error.message);
    throw unknown ? new Error(`it has no commit, tag or branch ${revision}`) : error;
  });
  return headOf(gitDir, "FETCH_HEAD");
}
