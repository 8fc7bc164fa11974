/** Folders that never change once the catalog names them, with a digest that tells if one has been damaged. */
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { chmod, cp, mkdtemp, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { git } from "./git.ts";

export interface Sealed {
  folder: string;
  digest: string;
  /** A digest of what it was made from. */
  inputs: string;
}

export function inputsOf(...inputs: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(inputs)).digest("hex");
}

async function digestOf(folder: string): Promise<string> {
  const hash = createHash("sha256");
  for (const name of (await readdir(folder, { recursive: true })).sort()) {
    hash.update(`${name}\0`);
    if ((await stat(join(folder, name))).isDirectory()) continue;
    for await (const chunk of createReadStream(join(folder, name))) hash.update(chunk);
  }
  return hash.digest("hex");
}

/** A new folder that is filled whole, or taken away again. */
export async function makeSealed<T>(
  prefix: string,
  inputs: string,
  fill: (folder: string) => Promise<T>,
): Promise<[T, Sealed]> {
  const folder = await mkdtemp(prefix);
  try {
    const made = await fill(folder);
    // mkdtemp's folder is private, and the doorman is another user.
    await chmod(folder, 0o755);
    return [made, { folder, digest: await digestOf(folder), inputs }];
  } catch (error) {
    await rm(folder, { recursive: true, force: true });
    throw error;
  }
}

export async function isIntact(sealed: Sealed | undefined): Promise<boolean> {
  return sealed !== undefined && sealed.digest === (await digestOf(sealed.folder).catch(() => undefined));
}

/** Copies the repository in such a folder, to save a download. False if it is itself what was damaged. */
export async function salvage(from: string, sealed: Sealed | undefined, gitDir: string): Promise<boolean> {
  try {
    await cp(from, gitDir, { recursive: true });
    if (!(await isIntact(sealed))) await git(["--git-dir", gitDir, "fsck", "--no-dangling"]);
    return true;
  } catch {
    await rm(gitDir, { recursive: true, force: true });
    return false;
  }
}
