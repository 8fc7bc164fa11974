import { log } from "../../contract/log.ts";
import { start } from "../../contract/start.ts";
import type { Repository } from "../../profile/profile.ts";
import { refreshMirrors } from "./mirror.ts";

export interface MirrorConfig {
  repositories: Repository[];
  mirrors: string;
}

start(async (config: MirrorConfig) => {
  const { mirrors, problems } = await refreshMirrors(config.repositories, config.mirrors);
  for (const { name, commit } of mirrors) log(`Mirrored ${name} at ${commit.slice(0, 7)}.`);
  problems.forEach(log);
});
