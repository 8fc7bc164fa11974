import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

export interface Built {
  text: string;
  /** Every file that decides the text. */
  inputs: string[];
}

function fingerprint(inputs: string[]): string {
  return inputs
    .reduce((hash, path) => hash.update(`${path}\0`).update(readFileSync(path)), createHash("sha256"))
    .digest("hex");
}

/** Builds again only if an input's content has changed. Bundling the agents is most of a start's and a preview's time. */
export async function cachedBuild(file: string, build: () => Promise<Built>): Promise<string> {
  try {
    const kept: Built & { fingerprint: string } = JSON.parse(readFileSync(file, "utf8"));
    if (kept.fingerprint === fingerprint(kept.inputs)) return kept.text;
  } catch {
    // It was never built, or an input is gone.
  }
  const built = await build();
  try {
    const partial = `${file}.${randomUUID()}`;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(partial, JSON.stringify({ ...built, fingerprint: fingerprint(built.inputs) }));
    renameSync(partial, file);
  } catch {
    // An installation that cannot be written to does without.
  }
  return built.text;
}
