import { registerHooks } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { DRILLS_FOLDER, type Drill } from "./drill.ts";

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
