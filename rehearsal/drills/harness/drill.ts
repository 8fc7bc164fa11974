import { readdirSync } from "node:fs";
import { registerHooks } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Lab } from "../../machines/lab.ts";

/** Notes something to put right when the drill ends, whether it passed or not. The last one noted is done first. */
export type Afterwards = (undo: () => unknown) => void;

/** The default export of a file in rehearsal/drills/. It starts on a system that answers, and leaves one. */
export interface Drill {
  title: string;
  /** It is for `--one-server`, which no other drill is. */
  needsOneServer?: true;
  /** It removes whatever is deployed, and makes a deployment of its own. Such drills run first. */
  startsOver?: true;
  /** It leaves no system. Such drills run last, and `up` runs before the next one. */
  endsDeployment?: true;
  run(lab: Lab, afterwards: Afterwards): Promise<void>;
}

export const DRILLS_FOLDER = join(import.meta.dirname, "..");

export function drillNames(): string[] {
  return readdirSync(DRILLS_FOLDER)
    .flatMap((file) => /^([a-z-]+)\.ts$/.exec(file)?.[1] ?? [])
    .sort();
}

/** The drills that the words name, in the order given. */
export function chooseDrills(words: string[], names: string[] = drillNames()): string[] {
  const unknown = words.filter((word) => word !== "all" && !names.includes(word));
  if (unknown.length > 0)
    throw new Error(`There is no drill ${unknown.join(" or ")}. Choose all, or: ${names.join(", ")}.`);
  return [...new Set(words.flatMap((word) => (word === "all" ? names : word)))];
}

/** Prints one thing that a drill has shown. */
export function note(text: string): void {
  console.log(text.replace(/^/gm, "   "));
}

// Node 22 has this, but the typings are Node 20's, for the agents' sake.
declare module "module" {
  type Resolve = (specifier: string, context: object) => { url: string };
  function registerHooks(hooks: { resolve(specifier: string, context: object, next: Resolve): { url: string } }): {
    deregister(): void;
  };
}

/** Reads drills, and what they import from their folder, anew. So one can be edited and run again without a new deployment. */
export async function loadDrills(names: string[]): Promise<Map<string, Drill>> {
  const folder = pathToFileURL(`${DRILLS_FOLDER}/`).href;
  const version = `?at=${Date.now()}`;
  const hooks = registerHooks({
    resolve(specifier, context, next) {
      const found = next(specifier, context);
      return found.url.startsWith(folder) ? { ...found, url: found.url + version } : found;
    },
  });
  try {
    const drills = new Map<string, Drill>();
    for (const name of names) drills.set(name, (await import(join(DRILLS_FOLDER, `${name}.ts`))).default);
    return drills;
  } finally {
    hooks.deregister();
  }
}
