import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Facts } from "./facts/facts.ts";
import type { Snapshot } from "./git.ts";

/** One repository, ready to be asked about. */
export interface Mirror extends Snapshot {
  name: string;
  webUrl?: string | undefined;
  indexFile: string;
  facts: Facts;
}

/** What the mirror job leaves for the doorman, who can only read it. */
export interface Catalog {
  mirrors: Mirror[];
  problems: string[];
}

export function catalogFile(folder: string): string {
  return join(folder, "catalog.json");
}

export function readCatalog(folder: string): Catalog {
  const file = catalogFile(folder);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : { mirrors: [], problems: [] };
}
