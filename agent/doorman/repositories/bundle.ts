import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { git, gitBytes, type Snapshot } from "./git.ts";

/**
 * A git bundle of one commit. `git bundle create` would add the whole history, with whatever was deleted from it,
 * could not be read back if made in a shallow clone, and would differ from run to run.
 */
export async function packBundle({ gitDir, commit }: Snapshot): Promise<Buffer> {
  const objects = await git(["--git-dir", gitDir, "rev-list", "--objects", "--no-object-names", "--no-walk", commit]);
  const repeatable = ["--window=0", "--no-reuse-object", "--threads=1", "--compression=6"];
  const pack = await gitBytes(["--git-dir", gitDir, "pack-objects", "--stdout", "-q", ...repeatable], `${objects}\n`);
  return Buffer.concat([Buffer.from(`# v2 git bundle\n${commit} HEAD\n\n`), pack]);
}

/** Makes a shallow bare repository of such a bundle. */
export async function cloneBundle(bundle: string, gitDir: string): Promise<void> {
  await git(["init", "-q", "--bare", "--template=", gitDir]);
  const [commit = ""] = (await git(["--git-dir", gitDir, "bundle", "unbundle", bundle])).split(" ");
  await writeFile(join(gitDir, "shallow"), `${commit}\n`);
  await git(["--git-dir", gitDir, "update-ref", "HEAD", commit]);
}
