import { existsSync, readFileSync } from "node:fs";
import { rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Repository } from "../profile/profile.ts";
import type { Facts } from "./facts/facts.ts";
import type { Snapshot } from "./git.ts";
import { type KeptHistory, NO_HISTORY, type Past } from "./history/history.ts";
import type { Sealed } from "./sealed.ts";

/** One repository, ready to be asked about. */
export interface Mirror extends Snapshot, Past {
  name: string;
  webUrl?: string | undefined;
  /** What GitHub shows under its name. */
  description?: string | undefined;
  indexFile: string;
  facts: Facts;
  /** Where it was copied from. */
  location?: string;
  sealed?: Sealed;
}

/** A pull request of the owner's that was merged into someone else's project. */
export interface Contribution {
  /** As `owner/name`. */
  repository: string;
  title: string;
  url: string;
  mergedOn: string;
}

/** What the mirror job leaves for the doorman, who can only read it. */
export interface Catalog {
  mirrors: Mirror[];
  /** The latest first, and no more than 100. */
  contributions: Contribution[];
  /** For the owner: one line each, with its remedy. */
  problems: string[];
  /** Those of the problems that stop nothing from working, and so fail no check. */
  remarks?: string[];
  /** The rest is what the job remembers between runs. This names the code that computed the facts and indexes. */
  release?: string | undefined;
  /** The last list of repositories that GitHub gave. */
  github?: { user: string; repositories: Repository[] } | undefined;
  /** Commits that were too large, with the cause, so that they are not downloaded again. */
  oversized?: Record<string, string>;
  /** By location. */
  histories?: Record<string, KeptHistory>;
}

export function catalogFile(folder: string): string {
  return join(folder, "catalog.json");
}

/** With a second copy, a damaged catalog loses no mirror even while their host is down. */
const spareFile = (folder: string): string => join(folder, "catalog.spare.json");

const Outline = z.looseObject({ mirrors: z.array(z.looseObject({ name: z.string() })), problems: z.array(z.string()) });

function parse(file: string): Catalog {
  const read: Catalog = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : { mirrors: [], problems: [] };
  if (!Outline.safeParse(read).success) throw new Error(`${file} is damaged. The next refresh writes it again.`);
  // During an upgrade, the catalog is still the last release's.
  const mirrors = read.mirrors.map((mirror) => ({ ...mirror, history: mirror.history ?? NO_HISTORY }));
  return { ...read, contributions: read.contributions ?? [], mirrors };
}

export function readCatalog(folder: string): Catalog {
  return parse(catalogFile(folder));
}

/** For the job, which starts afresh rather than fail. */
export function recoverCatalog(folder: string): Catalog {
  for (const file of [catalogFile(folder), spareFile(folder)].filter(existsSync)) {
    try {
      return parse(file);
    } catch {
      // The next one may be whole.
    }
  }
  return { mirrors: [], contributions: [], problems: [] };
}

export async function writeCatalog(folder: string, catalog: Catalog): Promise<void> {
  for (const file of [spareFile(folder), catalogFile(folder)]) {
    await writeFile(`${file}.new`, JSON.stringify(catalog), { flush: true });
    await rename(`${file}.new`, file);
  }
}
