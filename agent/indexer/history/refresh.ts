/** Gets each mirror its history, in a folder of its own, so that a history that does not fit costs the mirror nothing. */
import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Repository } from "../../profile/profile.ts";
import { bytesIn, cloneHead, fetchHistory, LIMITS, type Limits } from "../clone.ts";
import { git, headOf, listFiles, type Snapshot } from "../git.ts";
import { couldNotReadHistory, hasNoOwnCommit, isShallow, Problem, problemOf } from "../problems.ts";
import { inputsOf, isIntact, makeSealed, salvage } from "../sealed.ts";
import { attribute, computeHistory, readCommits } from "./compute.ts";
import { type Extent, type History, type KeptHistory, NO_HISTORY, type Past, type Shares } from "./history.ts";

export interface HistoryRun {
  folder: string;
  identities: string[];
  release: string | undefined;
  limits: Limits;
  deadline: number;
}

interface Shipped {
  history: History;
  shares: Shares;
}

export const shippedBeside = (bundle: string): string => `${bundle}.json`;

/** What travels with a local repository: counts and dates, but no subject, and no folder that its last commit lacks. */
export async function packHistory(snapshot: Snapshot, identities: string[]): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "doorman-"));
  try {
    const { history, sharesFile } = await computeHistory(snapshot, snapshot, identities, folder, LIMITS).catch(
      (): Past => ({ history: NO_HISTORY }),
    );
    const present = new Set((await listFiles(snapshot)).map(({ path }) => path.split("/")[0]));
    const folders = history.folders.filter(({ name }) => present.has(name));
    const shares = sharesFile ? JSON.parse(await readFile(sharesFile, "utf8")) : [];
    return JSON.stringify({ history: { ...history, folders, latest: [] }, shares } satisfies Shipped);
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function unpackHistory(shipped: string, folder: string): Promise<Past> {
  const { history, shares }: Shipped = JSON.parse(shipped);
  if (history.role === "unknown") return { history };
  const sharesFile = join(folder, "shares");
  await writeFile(sharesFile, JSON.stringify(shares), { flush: true });
  return { history, sharesFile };
}

/** A local repository is read where it lies, and a bundle brings its counts along. */
async function historyAtHand(source: Repository, snapshot: Snapshot, run: HistoryRun) {
  if (source.kind === "bundle") {
    const file = shippedBeside(source.location);
    const state = existsSync(file) ? await readFile(file, "utf8") : JSON.stringify({ history: NO_HISTORY });
    return { state, fill: (folder: string) => unpackHistory(state, folder) };
  }
  const { gitDir } = await headOf(source.location);
  // Deepening a shallow clone changes its history and not its newest commit.
  const state = await git(["--git-dir", gitDir, "rev-list", "--max-parents=0", snapshot.commit]);
  const past = { gitDir, commit: snapshot.commit };
  return { state, fill: (folder: string) => computeHistory(past, snapshot, run.identities, folder, run.limits) };
}

/** `room` is what the copies and the earlier histories have left of the disk. */
export async function refreshHistory(
  source: Repository,
  snapshot: Snapshot,
  { made: old, tooLarge: before }: KeptHistory,
  room: number,
  run: HistoryRun,
): Promise<KeptHistory & { remark: string | undefined }> {
  const tooLarge = { ...before };
  const limits = { ...run.limits, cloneBytes: Math.min(run.limits.cloneBytes, room) };
  const tooBig = new Problem("oversized", "it does not fit within the limits on mirrors");

  const make = async (
    commit: string,
    extent: Extent,
    state: string,
    fill: (folder: string) => Promise<Past>,
  ): Promise<KeptHistory["made"]> => {
    const inputs = inputsOf(run.release, run.identities, snapshot.exclude, commit, extent, state);
    const isCurrent = old?.sealed.inputs === inputs && bytesIn(old.sealed.folder) <= room;
    if (isCurrent && (await isIntact(old.sealed))) return old;
    const [past, sealed] = await makeSealed(join(run.folder, "history-"), inputs, async (folder) => {
      const past = await fill(folder);
      if (bytesIn(folder) > room) throw tooBig;
      return past;
    });
    return { ...past, ...(extent !== "files" && { blame: undefined }), sealed, commit, extent };
  };

  /** What was fetched before is built on, and is enough if it has that commit. */
  const fromRemote = (commit: string, extent: Extent, mayFetch: boolean): Promise<KeptHistory["made"]> =>
    make(commit, extent, "", async (folder) => {
      const gitDir = join(folder, "git");
      const reused = old?.extent === extent && (await salvage(join(old.sealed.folder, "git"), old.sealed, gitDir));
      if (!reused || old.commit !== commit) {
        if (!mayFetch || Date.now() >= run.deadline)
          throw new Problem("late", "the refresh ran out of time before its turn");
        await fetchHistory(source, commit, extent, gitDir, limits);
      }
      return computeHistory({ gitDir, commit }, snapshot, run.identities, folder, limits);
    });

  const newest = async (): Promise<KeptHistory["made"]> => {
    if (source.kind !== "remote") {
      const { state, fill } = await historyAtHand(source, snapshot, run);
      return make(snapshot.commit, "files", state, fill);
    }
    for (const extent of ["files", "paths"] as const) {
      const isHeld = old?.extent === extent;
      const hasLess = old?.extent === "paths" && !isHeld && old.commit === snapshot.commit;
      if (hasLess || (!isHeld && limits.cloneBytes < 2 * (tooLarge[extent] ?? 0))) continue;
      try {
        return await fromRemote(snapshot.commit, extent, true);
      } catch (error) {
        const { kind } = problemOf(error);
        if (kind !== "oversized" && (kind !== "slow" || extent === "paths" || isHeld)) throw error;
        tooLarge[extent] = limits.cloneBytes;
      }
    }
    throw tooBig;
  };

  try {
    const made = await newest();
    const isCut = made && !made.history.complete && source.kind !== "bundle";
    if (isCut) return { made, tooLarge, remark: isShallow(source.name) };
    return { made, tooLarge, remark: made?.likely && hasNoOwnCommit(source.name, made.likely) };
  } catch (error) {
    const problem = problemOf(error);
    // The history up to an earlier commit is still true, and the next refresh builds on it.
    const stays = old && source.kind === "remote" && problem.kind !== "oversized";
    const made = stays ? await fromRemote(old.commit, old.extent, false).catch(() => undefined) : undefined;
    return { made, tooLarge, remark: couldNotReadHistory(source.name, problem, made !== undefined) };
  }
}

/** For a look before deploying: what the job would say of the owner's part, from the least that can be downloaded. */
export async function historyRemark(
  source: Repository,
  commit: string,
  identities: string[],
): Promise<string | undefined> {
  const folder = await mkdtemp(join(tmpdir(), "doorman-"));
  try {
    const local = source.kind === "local" ? await headOf(source.location) : undefined;
    const past = local ?? { gitDir: join(folder, "git"), commit };
    if (!local) await fetchHistory(source, commit, "commits", past.gitDir, LIMITS);
    const { commits, complete } = await readCommits(past, "no paths", folder, LIMITS);
    if (!complete) return isShallow(source.name);
    // A .mailmap can only add commits, so it is fetched only when none is found without it.
    if (!(await attribute(commits, identities, undefined)).likely) return undefined;
    const newest = local ?? (await cloneHead(source, join(folder, "newest"), LIMITS));
    const { likely } = await attribute(commits, identities, newest);
    return likely && hasNoOwnCommit(source.name, likely);
  } catch (error) {
    return couldNotReadHistory(source.name, problemOf(error), false);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
