import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { git } from "../../agent/doorman/repositories/git.ts";
import type { Repository } from "../../agent/profile/profile.ts";
import { MANIFEST, ROOT } from "./root.ts";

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
