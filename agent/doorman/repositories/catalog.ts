import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Repository } from "../../profile/profile.ts";
import type { Facts } from "./facts/facts.ts";
import type { Snapshot } from "./git.ts";

/** One repository, ready to be asked about. */
export interface Mirror extends Snapshot {
  name: string;
  webUrl?: string | undefined;
  /** What GitHub shows under its name. */
  description?: string | undefined;
  indexFile: string;
  facts: Facts;
  /** Where it was copied from. */
  location?: string;
}

/** What the mirror job leaves for the doorman, who can only read it. */
export interface Catalog {
  mirrors: Mirror[];
  /** For the owner: one line each, with its remedy. */
  problems: string[];
  /** The rest is what the job remembers between runs. This names the code that computed the facts and indexes. */
  release?: string | undefined;
  /** The last list of repositories that GitHub gave. */
  github?: { user: string; repositories: Repository[] } | undefined;
  /** Commits that were too large, with the cause, so that they are not downloaded again. */
  oversized?: Record<string, string>;
}

export function catalogFile(folder: string): string {
  return join(folder, "catalog.json");
}

export function readCatalog(folder: string): Catalog {
  const file = catalogFile(folder);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : { mirrors: [], problems: [] };
}
