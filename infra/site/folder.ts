import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import type { Files } from "../files.ts";

const MAX_MEGABYTES = 100;

/** The files of a folder that is to be published. Hidden ones, such as .git and .env, are left out. */
export function readPublicFolder(folder: string, skip: string[] = []): Files {
  const root = realpathSync(folder);
  const files: Files = {};
  let bytes = 0;
  const read = (prefix: string): void => {
    for (const name of readdirSync(join(root, prefix)).sort()) {
      const path = prefix + name;
      if ((name.startsWith(".") && path !== ".well-known") || skip.includes(path)) continue;
      const real = realpathSync(join(root, path));
      if (!real.startsWith(root + sep)) throw new Error(`${path} is a link that leads out of the folder`);
      const entry = statSync(real);
      bytes += entry.size;
      if (bytes > MAX_MEGABYTES * 1e6) throw new Error(`it holds more than ${MAX_MEGABYTES} MB`);
      if (entry.isDirectory()) read(`${path}/`);
      else if (entry.isFile()) files[path] = readFileSync(real);
    }
  };
  read("");
  return files;
}
