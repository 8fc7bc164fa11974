import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { git } from "../../agent/indexer/git.ts";
import { refreshMirrors, releaseOf } from "../../agent/indexer/mirror.ts";
import type { Repository } from "../../agent/profile/profile.ts";
import type { Portfolio } from "../../agent/profile/read.ts";
import { explain } from "../../agent/runtime/program.ts";
import { MANIFEST, ROOT } from "../../infra/package/root.ts";
import { bundle } from "../../infra/services/bundle.ts";

/** The example answers from this project's last commit. A package has no history, so its files are committed in `state`. */
export async function withOwnSource(repositories: Repository[], state: string): Promise<Repository[]> {
  if (existsSync(join(ROOT, ".git")) || !repositories.some(({ location }) => location === ROOT)) return repositories;
  const gitDir = join(state, "example.git");
  rmSync(gitDir, { recursive: true, force: true });
  await git(["init", "-q", "--bare", "--template=", gitDir]);
  const tree = ["-C", ROOT, "--git-dir", gitDir, "--work-tree", ROOT];
  await git([...tree, "add", "--", "package.json", "README.md", "LICENSE", ...MANIFEST.files]);
  await git([...tree, "-c", "user.name=doorman", "-c", "user.email=doorman@example.com", "commit", "-qm", "Package"]);
  return repositories.map((found) => (found.location === ROOT ? { ...found, location: gitDir } : found));
}

/** Twice an hour is the most that is sure to stay within GitHub's allowance. */
export const REFRESH_MS = 30 * 60_000;

/** Takes the place of the edge's timer, and prints each problem once. After the first refresh it gives a way to ask for another. */
export async function keepMirrored(
  portfolio: () => Portfolio,
  apiUrl: string,
  state: string,
  folder: string,
): Promise<() => Promise<void>> {
  const release = releaseOf(await bundle("agent/indexer/main.ts"));
  let told: string[] = [];
  let running = Promise.resolve();
  const once = async (): Promise<void> => {
    const { repositories, github, identities } = portfolio();
    const options = { github: { apiUrl, user: github }, identities, release };
    const { problems } = await refreshMirrors(await withOwnSource(repositories, state), folder, options);
    for (const problem of problems) if (!told.includes(problem)) console.error(problem);
    told = problems;
  };
  const refresh = (): Promise<void> => (running = running.then(once, once));
  const { repositories, github } = portfolio();
  for (const { kind, location } of repositories) if (kind === "remote") console.log(`Mirroring ${location}`);
  if (github) console.log(`Mirroring the repositories of ${github} on GitHub`);
  await refresh();
  setInterval(() => refresh().catch((error) => console.error(explain(error))), REFRESH_MS).unref();
  return refresh;
}
