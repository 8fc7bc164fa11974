/** What the doorman may ask of a history. It only reads what the indexer wrote, and needs no identity. */
import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { gitUntil, type Place, type Snapshot } from "../git.ts";
import type { Logged, Past } from "./history.ts";

export type Authorship = "owner" | "other" | "unknown";

export const MAX_COMMITS = 20;
const DEADLINE_MS = 5000;

/** Calls `visit` for each commit until it has seen enough. */
async function scan(logFile: string, signal: AbortSignal, visit: (commit: Logged) => boolean): Promise<void> {
  const input = createReadStream(logFile);
  try {
    for await (const line of createInterface({ input })) {
      if (signal.aborted) throw new Error("The history is too long to search.");
      if (visit(JSON.parse(line))) return;
    }
  } finally {
    input.destroy();
  }
}

/** The newest commits that touch a file or folder, and have all the words in their subject. */
export async function commitLog(
  { logFile }: Past,
  {
    path = "",
    words = "",
    ownerOnly,
  }: { path?: string | undefined; words?: string | undefined; ownerOnly?: boolean | undefined } = {},
): Promise<Omit<Logged, "paths">[]> {
  const found: Omit<Logged, "paths">[] = [];
  if (!logFile) return found;
  const place = path
    .split("/")
    .filter((part) => part && part !== ".")
    .join("/");
  const isThere = (other: string): boolean => other === place || other.startsWith(`${place}/`);
  const fold = (text: string): string => text.normalize().toLowerCase();
  const wanted = fold(words).split(/\s+/).filter(Boolean);
  await scan(logFile, AbortSignal.timeout(DEADLINE_MS), ({ id, date, subject, byOwner, paths }) => {
    // A commit with neither touched only what is excluded.
    const isShown = subject !== "" || paths.length > 0;
    const fits = (byOwner || !ownerOnly) && (!place || paths.some(isThere));
    if (isShown && fits && wanted.every((word) => fold(subject).includes(word)))
      found.push({ id, date, subject: subject || "(withheld)", byOwner });
    return found.length === MAX_COMMITS;
  });
  return found;
}

/** One blame at a time, since each can take tens of megabytes. */
let turn: Promise<unknown> = Promise.resolve();

/** Who last changed each line, other than by indenting or moving it. */
export async function authorship(
  { commit, history, logFile, blame }: Past & Pick<Snapshot, "commit">,
  { path, startLine, endLine }: Place,
): Promise<Authorship[]> {
  const unknown = Array.from({ length: endLine - startLine + 1 }, (): Authorship => "unknown");
  // A notebook's lines are counted through its cells, of which git knows nothing.
  if (history.role === "unknown" || !logFile || !blame || /\.ipynb$/i.test(path)) return unknown;
  const signal = AbortSignal.timeout(DEADLINE_MS);
  const ask = async (): Promise<Authorship[]> => {
    const { output } = await gitUntil(signal, [
      ...["--git-dir", blame.gitDir, "-c", "core.deltaBaseCacheLimit=32m"],
      ...["blame", "--porcelain", "-w", "-C", "--no-textconv", "--no-ignore-revs-file"],
      ...blame.ignored.map((id) => `--ignore-rev=${id}`),
      ...[`-L${startLine},${endLine}`, commit, "--", path],
    ]);
    const ids = output.split("\n").flatMap((line) => /^[\da-f]{40,64}(?= \d+ \d+)/.exec(line) ?? []);
    const open = new Set(ids);
    const known = new Map<string, Authorship>();
    await scan(logFile, signal, ({ id, byOwner }) => {
      if (open.delete(id)) known.set(id, byOwner ? "owner" : "other");
      return open.size === 0;
    });
    // A line that was written in a merge is not in the log.
    return unknown.map((_, at) => known.get(ids[at] ?? "") ?? "unknown");
  };
  const answer = turn.then(ask).catch(() => unknown);
  turn = answer;
  return answer;
}
