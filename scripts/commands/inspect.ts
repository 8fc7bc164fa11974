/** `doorman facts` and `doorman search`. */
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { checkSize, cloneHead, cloneRevision, fetchHistory, LIMITS } from "../../agent/indexer/clone.ts";
import { computeFacts } from "../../agent/indexer/facts/facts.ts";
import { describe } from "../../agent/indexer/facts/statements.ts";
import { headOf, type Snapshot } from "../../agent/indexer/git.ts";
import { computeHistory } from "../../agent/indexer/history/compute.ts";
import { type History, NO_HISTORY } from "../../agent/indexer/history/history.ts";
import { describeHistory } from "../../agent/indexer/history/statements.ts";
import { problemOf } from "../../agent/indexer/problems.ts";
import { buildIndex } from "../../agent/indexer/search/build.ts";
import { type Hit, search } from "../../agent/indexer/search/search.ts";
import { secretsProblem } from "../../agent/indexer/shown.ts";
import type { Repository } from "../../agent/profile/profile.ts";
import { locateRepository } from "../../agent/profile/repository.ts";
import { explain } from "../../agent/runtime/program.ts";
import { printJson, printLines, reference } from "./terminal.ts";

export interface InspectOptions {
  rev?: string;
  json?: boolean;
  author?: string[];
}

const EXIT_STATUS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

/** A folder that goes when the process does, at Ctrl-C too. */
export function temporaryFolder(): string {
  for (const [signal, status] of Object.entries(EXIT_STATUS)) process.once(signal, () => process.exit(status));
  const folder = mkdtempSync(join(tmpdir(), "doorman-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

function locate(given: string): Repository {
  try {
    if (!given.trim()) throw new Error("is empty");
    return locateRepository(given, process.cwd());
  } catch (error) {
    // What was given is not repeated: it may hold a token.
    throw new Error(`The repository ${explain(error)}.`);
  }
}

async function snapshotOf(repository: Repository, revision: string | undefined): Promise<Snapshot> {
  if (repository.kind === "local") {
    if (!statSync(repository.location).isDirectory()) throw new Error("it is a file, not a repository");
    return headOf(repository.location, revision);
  }
  const gitDir = join(temporaryFolder(), "git");
  return revision ? cloneRevision(repository, revision, gitDir, LIMITS) : cloneHead(repository, gitDir, LIMITS);
}

/** A local repository is read where it lies, and a remote one is copied for as long as this process runs. */
async function openRepository(
  given: string,
  revision: string | undefined,
): Promise<{ snapshot: Snapshot; repository: Repository }> {
  if (revision?.trim() === "") throw new Error("--rev is empty. Give a commit, tag or branch, or leave it out.");
  const repository = locate(given);
  try {
    const snapshot = await snapshotOf(repository, revision?.trim());
    await checkSize(snapshot, LIMITS);
    return { snapshot, repository };
  } catch (error) {
    throw new Error(`Could not read ${repository.location}: ${problemOf(error).message}.`);
  }
}

/** A history that cannot be had is unknown, and the facts are still shown. */
async function historyOf(
  repository: Repository,
  snapshot: Snapshot,
  authors: string[],
): Promise<{ history: History; remark: string | undefined }> {
  const folder = temporaryFolder();
  const past = repository.kind === "local" ? snapshot : { ...snapshot, gitDir: join(folder, "git") };
  try {
    if (past !== snapshot) await fetchHistory(repository, past.commit, "paths", past.gitDir, LIMITS);
    const { history, likely } = await computeHistory(past, snapshot, authors, folder, LIMITS);
    if (!history.complete) return { history, remark: "It is a shallow clone, so its history is cut short." };
    const hint = likely?.length ? `No commit matches --author. Likely authors: ${likely.join(", ")}.` : undefined;
    return { history, remark: authors.length > 0 ? hint : "Give --author to see one person's part in it." };
  } catch (error) {
    return { history: NO_HISTORY, remark: `Could not read its history: ${problemOf(error).message}.` };
  }
}

export async function showFacts(repo: string, { rev, json, author = [] }: InspectOptions): Promise<void> {
  if (author.some((one) => !one.trim())) throw new Error("--author is empty. Give an address or a name from git.");
  const { snapshot, repository } = await openRepository(repo, rev);
  const [facts, { history, remark }] = await Promise.all([
    computeFacts(snapshot),
    historyOf(repository, snapshot, author),
  ]);
  if (json) {
    if (remark && !history.complete) console.error(remark);
    return printJson({ ...facts, history });
  }
  const { name } = repository;
  printLines([
    `${name} at ${snapshot.commit.slice(0, 7)}`,
    ...Object.values(describe(name, facts, reference)),
    ...(author[0] ? Object.values(describeHistory(name, history, author[0])) : []),
    ...[remark, secretsProblem(name, facts)].filter((line) => line !== undefined),
  ]);
}

const RESULTS = 10;
const PREVIEW_LINES = 4;
const PREVIEW_COLUMNS = 116;

function preview(hit: Hit): string[] {
  const lines = hit.lines.filter((line) => line.trim()).slice(0, PREVIEW_LINES);
  return [reference(hit), ...lines.map((line) => `    ${line.slice(0, PREVIEW_COLUMNS)}`)];
}

export async function showSearch(repo: string, question: string, { rev, json }: InspectOptions): Promise<void> {
  if (!question.trim()) throw new Error("The question is empty.");
  const { snapshot, repository } = await openRepository(repo, rev);
  const indexFile = join(temporaryFolder(), "index");
  writeFileSync(indexFile, await buildIndex(snapshot));
  const hits = await search({ ...snapshot, indexFile }, question, RESULTS);
  if (json) printJson(hits.map(({ path, startLine, endLine }) => ({ path, startLine, endLine })));
  else printLines(hits.length > 0 ? hits.flatMap(preview) : [`Nothing in ${repository.name} matches the question.`]);
}
