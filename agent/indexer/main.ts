import { readFileSync } from "node:fs";
import type { Repository } from "../profile/profile.ts";
import { log, start } from "../runtime/program.ts";
import type { GitHub } from "./github.ts";
import { refreshMirrors, releaseOf } from "./mirror.ts";

export interface MirrorConfig {
  repositories: Repository[];
  github?: GitHub | undefined;
  identities: string[];
  mirrors: string;
}

start(async (config: MirrorConfig) => {
  // This program is one bundled file.
  const release = releaseOf(readFileSync(process.argv[1] as string));
  const { mirrors, problems } = await refreshMirrors(config.repositories, config.mirrors, {
    github: config.github,
    identities: config.identities,
    release,
  });
  for (const { name, commit } of mirrors) log(`Mirrored ${name} at ${commit.slice(0, 7)}.`);
  problems.forEach(log);
});
