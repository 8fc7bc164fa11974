/** Backups on the owner's machine: where they are kept, and how one is taken. */
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { finished } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { type Login, runOn } from "../boxes/ssh.ts";
import { type ArchiveKey, seal } from "./archive.ts";

/** Outside the checkout, which an owner may well delete after a destroy. */
export function backupFolder(name: string): string {
  return join(homedir(), ".doorman", "backups", name);
}

export function backupPath(name: string, takenAt: Date): string {
  return join(backupFolder(name), `${takenAt.toISOString().replaceAll(":", "")}.backup`);
}

export function newestBackup(name: string): string | undefined {
  const folder = backupFolder(name);
  const files = existsSync(folder) ? readdirSync(folder) : [];
  const newest = files
    .filter((file) => /^\d{4}-.*Z\.backup$/.test(file))
    .sort()
    .at(-1);
  return newest && join(folder, newest);
}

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
