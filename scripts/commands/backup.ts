import { createWriteStream, existsSync, readFileSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import { explain } from "../../agent/runtime/program.ts";
import { runOn } from "../../infra/boxes/ssh.ts";
import { unseal } from "../../infra/retire/archive.ts";
import { backupFolder, newestBackup, saveBackup } from "../../infra/retire/backups.ts";
import { officeData } from "../../infra/retire/retire.ts";
import type { StackOptions } from "./options.ts";
import { openStack, readStack, type Stack } from "./stack.ts";

export interface BackupOptions extends StackOptions {
  output?: string;
}

export interface RestoreOptions extends StackOptions {
  daily?: string;
  extract?: string;
}

function refuseToOverwrite(file: string | undefined): void {
  if (file && existsSync(file)) throw new Error(`${file} already exists. Name a new file.`);
}

export async function backUp(options: BackupOptions): Promise<void> {
  refuseToOverwrite(options.output);
  const { settings, keys, logins } = await openStack(options);
  const backup = { ...keys.archive, name: settings.name, office: logins.office, command: officeData("snapshot") };
  const path = await saveBackup(backup, options.output);
  if (!path) throw new Error("The office has no data yet.");
  console.log(`Saved ${path}. Only this stack's rootSecret opens it.`);
}

function snapshotIn(archive: string | undefined, { settings, keys }: Stack): Buffer {
  const path = archive ?? newestBackup(settings.name);
  if (!path) throw new Error(`There is no backup in ${backupFolder(settings.name)}. Name the archive.`);
  console.log(`Opening ${path}.`);
  try {
    return unseal(readFileSync(path), keys.archive);
  } catch (error) {
    throw new Error(`${explain(error).replace(/\.?$/, ".")} Nothing was changed.`);
  }
}

export async function restore(archive: string | undefined, options: RestoreOptions): Promise<void> {
  const { daily, extract } = options;
  if (daily && archive) throw new Error("Give either an archive or --daily.");
  if (extract) {
    refuseToOverwrite(extract);
    const snapshot = snapshotIn(archive, await readStack(options));
    await pipeline([snapshot], createGunzip(), createWriteStream(extract, { mode: 0o600 }));
    return console.log(`Wrote ${extract}, which is not encrypted.`);
  }
  const stack = await openStack(options);
  const report = daily
    ? await runOn(stack.logins.office, officeData("restore", daily))
    : await runOn(stack.logins.office, officeData("restore"), snapshotIn(archive, stack));
  process.stdout.write(report);
}
