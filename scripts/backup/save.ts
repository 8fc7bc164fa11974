import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { finished } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { backupPath } from "../../infra/backups.ts";
import type { Login } from "../../infra/boxes/login.ts";
import { runOn } from "../stack/ssh.ts";
import { type ArchiveKey, seal } from "./archive.ts";

export interface Backup extends ArchiveKey {
  /** The deployment's. */
  name: string;
  office: Login;
  /** Prints the snapshot. */
  command: string;
}

/** Gives the archive's path, or nothing if the office has no data yet. */
export async function saveBackup(backup: Backup, output?: string): Promise<string | undefined> {
  const snapshot = await runOn(backup.office, backup.command);
  if (snapshot.length === 0) return undefined;
  // A login script that prints something would otherwise spoil every backup unnoticed.
  await checkGzip(snapshot);
  const now = new Date();
  const path = output ?? backupPath(backup.name, now);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(`${path}.partial`, seal(snapshot, backup, now), { mode: 0o600, flush: true });
    renameSync(`${path}.partial`, path);
  } finally {
    rmSync(`${path}.partial`, { force: true });
  }
  return path;
}

function checkGzip(snapshot: Buffer): Promise<void> {
  return finished(createGunzip().end(snapshot).resume()).catch((cause) => {
    throw new Error("What the office sent is not a whole snapshot", { cause });
  });
}
