import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The checkout, or the installed package. */
export const ROOT = join(import.meta.dirname, "../..");

export const MANIFEST: { name: string; files: string[]; dependencies: Record<string, string> } = JSON.parse(
  readFileSync(join(ROOT, "package.json"), "utf8"),
);
