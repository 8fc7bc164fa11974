import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { SOCKET_PATH } from "../../../agent/protocol/chat.ts";
import { explain } from "../../../agent/runtime/program.ts";
import type { Files } from "../../boxes/files.ts";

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

const OURS = ["chat", "embed", "doorman", SOCKET_PATH.slice(1)];

/** The owner's own static site, if the `site` setting names one. What is wrong with it joins `mistakes`. */
export function readOwnSite(site: string | undefined, base: string, mistakes: string[]): Files | undefined {
  if (!site) return undefined;
  const folder = resolve(base, site);
  try {
    if (!existsSync(join(folder, "index.html"))) throw new Error("it has no index.html. Name the built site's folder");
    const taken = OURS.filter((name) => existsSync(join(folder, name)));
    if (taken.length > 0) throw new Error(`the chat needs /${taken.join(" and /")}. Give yours another name`);
    return readPublicFolder(folder);
  } catch (error) {
    mistakes.push(`site ${folder} cannot be served: ${explain(error)}.`);
    return undefined;
  }
}
