import { explain } from "../../agent/contract/log.ts";
import type { GitHub } from "../../agent/doorman/repositories/github.ts";
import { refreshMirrors, releaseOf } from "../../agent/doorman/repositories/mirror.ts";
import type { Repository } from "../../agent/profile/profile.ts";
import { bundle } from "../../infra/agents/bundle.ts";

/** Twice an hour is the most that is sure to stay within GitHub's allowance. */
export const REFRESH_MS = 30 * 60_000;

/** Takes the place of the edge's timer. Resolves after the first refresh, and prints each problem once. */
export async function keepMirrored(repositories: Repository[], github: GitHub, folder: string): Promise<void> {
  const release = releaseOf(await bundle("agent/doorman/repositories/main.ts"));
  let told: string[] = [];
  const refresh = async (): Promise<void> => {
    try {
      const { problems } = await refreshMirrors(repositories, folder, { github, release });
      for (const problem of problems) if (!told.includes(problem)) console.error(problem);
      told = problems;
    } finally {
      setTimeout(() => refresh().catch((error) => console.error(explain(error))), REFRESH_MS).unref();
    }
  };
  for (const { kind, location } of repositories) if (kind === "remote") console.log(`Mirroring ${location}`);
  if (github.user) console.log(`Mirroring the repositories of ${github.user} on GitHub`);
  await refresh();
}
