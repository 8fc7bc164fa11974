/** `doorman site`. */
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { refreshMirrors } from "../../agent/indexer/mirror.ts";
import { getPhoto } from "../../agent/profile/photo.ts";
import { readProfile } from "../../agent/profile/read.ts";
import { Mistakes } from "../../agent/runtime/program.ts";
import type { Files } from "../../infra/boxes/files.ts";
import { AgentSettings } from "../../infra/settings/settings.ts";
import { counted } from "../../web/pages/entries.ts";
import { renderPages } from "../../web/pages/pages.ts";
import { prepareSite } from "../../web/site.ts";
import { withOwnSource } from "../demo/mirrors.ts";
import type { ProfileOptions } from "./dossier.ts";
import { temporaryFolder } from "./inspect.ts";
import { harmless, withProgress } from "./terminal.ts";

/** Lists what the last run wrote. Only those files are ever replaced or removed. */
const LIST = ".doorman-site";

function writeInto(folder: string, files: Files): void {
  const list = join(folder, LIST);
  const before = existsSync(list) ? readFileSync(list, "utf8").split(/\r?\n/) : [];
  const ours = before.filter((path) => /^\w[\w.-]*(\/\w[\w.-]*)*$/.test(path));
  const paths = Object.keys(files);
  const taken = paths.filter((path) => !ours.includes(path) && existsSync(join(folder, path)));
  if (taken.length > 0) {
    const heading = `Nothing was written. Move these out of ${folder}, or name another folder:`;
    throw new Mistakes(heading, taken);
  }
  mkdirSync(folder, { recursive: true });
  // First, so that a run which is cut short can be repeated.
  writeFileSync(list, [...ours, ...paths].join("\n"));
  for (const path of ours.filter((path) => !paths.includes(path) && existsSync(join(folder, path)))) {
    rmSync(join(folder, path));
    if (readdirSync(dirname(join(folder, path))).length === 0) rmdirSync(dirname(join(folder, path)));
  }
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  writeFileSync(list, `${paths.join("\n")}\n`);
  // GitHub Pages would otherwise leave out a project whose name starts with an underscore.
  if (paths.some((path) => path.includes("/_"))) writeFileSync(join(folder, ".nojekyll"), "");
}

export async function writeSite(folder: string, options: ProfileOptions & { url?: string }): Promise<void> {
  if (!folder.trim() || statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new Error(`"${folder}" is not a folder. Name one, or one that is still to be made.`);
  const { profile, repositories, github, identities, remarks, photo: source } = readProfile(options.profile);
  const warn = (line: string): void => console.error(harmless(line));
  remarks.forEach(warn);
  for (const { location } of repositories.filter((repository) => repository.kind === "local" && !repository.public))
    warn(`${location} is local, and left out. Mark it "public: true" in the profile to show it.`);
  const shown = repositories.filter((repository) => repository.kind !== "local" || repository.public);
  const state = temporaryFolder();
  const apiUrl = AgentSettings.parse(options.set).githubApiUrl;
  const [catalog, photo] = await withProgress(
    "Reading the repositories…",
    Promise.all([
      refreshMirrors(await withOwnSource(shown, state), state, { github: { apiUrl, user: github }, identities }),
      getPhoto(source, state, warn),
    ]),
  );
  catalog.problems.forEach(warn);
  // As with a deployment, only counts and dates of a local repository's past leave this machine.
  for (const { name, history, facts } of catalog.mirrors) {
    if (!shown.some((repository) => repository.name === name && repository.kind === "local")) continue;
    history.latest = [];
    history.folders = history.folders.filter((folder) => facts.layout.folders.some(({ name }) => name === folder.name));
  }

  const { edition, files } = await prepareSite(profile, { url: options.url, doorman: "none", photo });
  writeInto(folder, { ...files, ...renderPages(edition, catalog) });
  const pages = counted(catalog.mirrors.length, "project page");
  console.log(harmless(`Wrote the CV of ${profile.name} and ${pages}. Open ${join(folder, "index.html")}.`));
  if (!options.url) console.log("Before you publish it, add --url: a sitemap and a sharing image need the address.");
}
