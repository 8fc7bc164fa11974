/** gamja is upstream's work, under the AGPL. It is fetched on the deploying machine, and served unchanged. */
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { parseTar } from "nanotar";
import { LOBBY, SOCKET_PATH } from "../../../agent/protocol/chat.ts";
import { explain } from "../../../agent/runtime/program.ts";
import { type Files, writeFiles } from "../../boxes/files.ts";
import type { SiteSettings } from "../../settings/settings.ts";
import { readPublicFolder } from "./own-site.ts";

export interface Gamja {
  files: Files;
  /** Where a visitor can get its source. */
  source: string;
}

const UPSTREAM = "https://codeberg.org/emersion/gamja";
const DOWNLOAD_DEADLINE_MS = 60_000;
const INSTALL_DEADLINE_MS = 300_000;
const MAX_BYTES = 100e6;
const NEEDED = ["index.html", "LICENSE", "package-lock.json"];
/** gamja puts a random string in place of the star. Cloudflare closes a socket that has no pings. */
const CONFIG = {
  server: { url: SOCKET_PATH, autojoin: LOBBY, nick: "guest-*", autoconnect: true, auth: "optional", ping: 30 },
};

const run = promisify(execFile);

function digestOf(files: Files): string {
  const hash = createHash("sha512");
  for (const path of Object.keys(files).sort()) {
    const content = files[path] as Files[string];
    hash.update(`${path}\0${content.length}\0`).update(content);
  }
  return hash.digest("hex");
}

/** The plain files, without the folder that holds them all. They stay in memory until they are known to be right. */
function filesIn(archive: Buffer): Files {
  const entries = parseTar(new Uint8Array(gunzipSync(archive, { maxOutputLength: MAX_BYTES })));
  return Object.fromEntries(
    entries.filter(({ type }) => type === "file").map(({ name, data = "" }) => [name.replace(/^[^/]*\//, ""), data]),
  );
}

/** A host makes its archives anew from time to time, with the same files and other bytes. So either digest will do. */
async function download(url: string, sha512: string, into: string): Promise<void> {
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_DEADLINE_MS) });
  if (!response.ok) throw new Error(`the download answered ${response.status}`);
  const archive = Buffer.from(await response.arrayBuffer());
  if (createHash("sha512").update(archive).digest("hex") === sha512) {
    writeFiles(into, { ".archive.tar.gz": archive });
    await run("tar", ["-xzf", ".archive.tar.gz", "--strip-components=1", "--no-same-owner"], { cwd: into });
    return;
  }
  const files = filesIn(archive);
  if (digestOf(files) !== sha512) throw new Error(`its files' SHA-512 is ${digestOf(files)}, which is not gamjaSha512`);
  writeFiles(into, files);
}

/** Makes the folder `name` in the cache, whole or not at all. One that is there is used, so a preview is repeatable. */
async function installOnce(cache: string, name: string, fill: (folder: string) => unknown): Promise<string> {
  const installed = join(cache, name);
  if (existsSync(installed)) return installed;
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, "partial-"));
  try {
    await fill(folder);
    const missing = NEEDED.filter((file) => !existsSync(join(folder, file)));
    if (missing.length > 0) throw new Error(`it has no ${missing.join(" and no ")}`);
    const flags = [
      "--omit=dev",
      "--ignore-scripts",
      "--no-bin-links",
      "--no-audit",
      "--no-fund",
      "--no-update-notifier",
    ];
    await run("npm", ["ci", "--prefix", folder, ...flags], { cwd: folder, timeout: INSTALL_DEADLINE_MS });
    renameSync(folder, installed);
    return installed;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function installFolder(folder: string, cache: string): Promise<string> {
  const files = readPublicFolder(folder, ["node_modules"]);
  return installOnce(cache, digestOf(files), (into) => writeFiles(into, files));
}

/** gamja with its dependencies and our configuration. Undefined if it is switched off or, with a warning, cannot be had. */
export async function getGamja(
  { gamja, gamjaSource, gamjaSha512 }: SiteSettings,
  base: string,
  cache: string,
  warn: (warning: string) => void,
): Promise<Gamja | undefined> {
  if (!gamja) return undefined;
  const isUrl = /^https?:\/\//i.test(gamjaSource);
  try {
    const folder = isUrl
      ? await installOnce(cache, gamjaSha512, (into) => download(gamjaSource, gamjaSha512, into))
      : await installFolder(resolve(base, gamjaSource), cache);
    // A query may hold a token for a private mirror.
    const source = isUrl ? gamjaSource.replace(/\?.*/, "") : UPSTREAM;
    const notice = `gamja is free software, under the terms in LICENSE beside this file.\nIts source: ${source}\n`;
    return { source, files: { ...readPublicFolder(folder), "config.json": JSON.stringify(CONFIG), SOURCE: notice } };
  } catch (error) {
    warn(`Going without gamja, so /chat/ is our own chat. ${gamjaSource} was not installed: ${explain(error)}`);
    return undefined;
  }
}
