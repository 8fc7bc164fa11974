import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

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
