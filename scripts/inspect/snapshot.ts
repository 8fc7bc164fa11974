import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { explain } from "../../agent/contract/log.ts";
import { checkSize, cloneHead, cloneRevision } from "../../agent/doorman/repositories/clone.ts";
import { headOf, type Snapshot } from "../../agent/doorman/repositories/git.ts";
import { LIMITS } from "../../agent/doorman/repositories/limits.ts";
import { troubleOf } from "../../agent/doorman/repositories/trouble.ts";
import type { Repository } from "../../agent/profile/profile.ts";
import { locateRepository } from "../../agent/profile/repository.ts";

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
export async function openRepository(
  given: string,
  revision: string | undefined,
): Promise<Snapshot & { name: string }> {
  if (revision?.trim() === "") throw new Error("--rev is empty. Give a commit, tag or branch, or leave it out.");
  const repository = locate(given);
  try {
    const snapshot = await snapshotOf(repository, revision?.trim());
    await checkSize(snapshot, LIMITS);
    return { ...snapshot, name: repository.name };
  } catch (error) {
    throw new Error(`Could not read ${repository.location}: ${troubleOf(error).message}.`);
  }
}
