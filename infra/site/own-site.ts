import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { SOCKET_PATH } from "../../agent/contract/chat.ts";
import { explain } from "../../agent/contract/log.ts";
import type { Files } from "../files.ts";
import { readPublicFolder } from "./folder.ts";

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
