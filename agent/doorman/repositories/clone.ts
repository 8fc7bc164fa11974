/** Copies of a repository. git has no limit on size or time of its own, so each transfer is watched. */
import { readdirSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Repository } from "../../profile/profile.ts";
import { identityOf } from "../../profile/repository.ts";
import { isAuthored } from "./authored.ts";
import { cloneBundle } from "./bundle.ts";
import { git, gitUntil, headOf, listFiles, type Snapshot } from "./git.ts";
import { type Limits, MB } from "./limits.ts";
import { Trouble } from "./trouble.ts";

const WATCH_MS = 100;

export function bytesIn(folder: string): number {
  try {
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

async function transfer(
  repository: Repository,
  args: string[],
  seconds: number,
  fault: () => Trouble | undefined = () => undefined,
): ReturnType<typeof gitUntil> {
  const stop = new AbortController();
  const deadline = setTimeout(() => stop.abort(new Trouble("slow", `it took over ${seconds} seconds`)), seconds * 1000);
  const look = (): void => {
    const trouble = fault();
    if (trouble) stop.abort(trouble);
  };
  const watch = setInterval(look, WATCH_MS);
  // Only a loopback address gets this far without TLS. No other may be redirected to plain HTTP.
  const plain = repository.location.startsWith("http:") ? ["-c", "protocol.http.allow=always"] : [];
  try {
    const said = await gitUntil(stop.signal, [...plain, ...args]);
    look();
    stop.signal.throwIfAborted();
    return said;
  } finally {
    clearTimeout(deadline);
    clearInterval(watch);
  }
}

async function download(repository: Repository, args: string[], gitDir: string, limits: Limits): Promise<void> {
  const oversized = new Trouble("oversized", `it is larger than the limit of ${limits.cloneBytes / MB} MB`);
  await transfer(repository, args, limits.cloneSeconds, () =>
    bytesIn(gitDir) > limits.cloneBytes ? oversized : undefined,
  );
}

/** Asks for the newest commit, and copies nothing. */
export async function remoteHead(
  repository: Repository,
  limits: Limits,
): Promise<{ commit: string; movedTo?: string }> {
  const ask = ["ls-remote", "--", urlOf(repository), "HEAD"];
  const { output, warnings } = await transfer(repository, ask, limits.answerSeconds);
  const commit = /^(\w+)\tHEAD$/m.exec(output)?.[1];
  if (!commit) throw new Trouble("empty", "it has no commits");
  const target = /redirecting to (\S+?)(\.git)?\/?$/m.exec(warnings)?.[1];
  return target && identityOf(target) !== identityOf(repository.location) ? { commit, movedTo: target } : { commit };
}

/** A small download can unpack to more than fits in memory. */
export async function checkSize(snapshot: Snapshot, limits: Limits): Promise<void> {
  const files = await listFiles(snapshot);
  if (files.length > limits.files)
    throw new Trouble("oversized", `it has more than the limit of ${limits.files} files`);
  if (files.filter(isAuthored).reduce((sum, { size }) => sum + size, 0) > limits.sourceBytes)
    throw new Trouble("oversized", `its source files come to more than the limit of ${limits.sourceBytes / MB} MB`);
}

/** The newest commit, without history. */
export async function cloneHead(repository: Repository, gitDir: string, limits: Limits): Promise<Snapshot> {
  const clone = ["clone", "-q", "--bare", "--depth=1", "--single-branch", "--no-tags", "--template="];
  if (repository.kind === "bundle") await cloneBundle(repository.location, gitDir);
  else await download(repository, [...clone, "--", urlOf(repository), gitDir], gitDir, limits);
  return headOf(gitDir);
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
  const fetch = [
    "--git-dir",
    gitDir,
    "fetch",
    "-q",
    "--depth=1",
    "--no-tags",
    "--no-auto-gc",
    "--",
    urlOf(repository),
    wanted,
  ];
  await download(repository, fetch, gitDir, limits).catch((error: Error) => {
    const unknown = /couldn't find remote ref|not our ref|invalid refspec/.test(error.message);
    throw unknown ? new Error(`it has no commit, tag or branch ${revision}`) : error;
  });
  return headOf(gitDir, "FETCH_HEAD");
}
