/** Folders and repositories for tests. */

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Files, writeFiles } from "../../infra/boxes/files.ts";
import { ROOT } from "../../infra/package/root.ts";

const root = realpathSync(mkdtempSync(join(tmpdir(), "doorman-")));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

/** A new folder that goes when the process does. */
export function scratch(files: Files = {}): string {
  const folder = mkdtempSync(join(root, "t"));
  writeFiles(folder, files);
  return folder;
}

export function gitIn(folder: string, ...args: string[]): string {
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const author = ["-c", "user.name=Example", "-c", "user.email=example@example.com"];
  return execFileSync("git", [...author, ...args], { cwd: folder, env, encoding: "utf8", stdio: "pipe" }).trim();
}

/** Commits the files, in a new repository unless it is given one. */
export function commit(files: Files, folder: string = scratch()): string {
  writeFiles(folder, files);
  for (const args of [["init"], ["add", "-Af"], ["commit", "-m", "Change"]]) gitIn(folder, ...args);
  return folder;
}

/** Pulumi.prod.yaml and profile/ as they are shipped. In an owner's clone, the real ones are the owner's. */
export const EXAMPLE = join(import.meta.dirname, "example");

/** A copy of the example's profile, whose repository is this checkout. */
export function exampleProfile(): string {
  const read = (name: string): string => readFileSync(join(EXAMPLE, "profile", name), "utf8");
  const profile = read("profile.yaml").replace("source: ..", `source: ${JSON.stringify(ROOT)}`);
  const photo = readFileSync(join(EXAMPLE, "profile/photo.png"));
  return scratch({ "profile.yaml": profile, "about.md": read("about.md"), "photo.png": photo });
}
