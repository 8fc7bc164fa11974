/** Snapshots of the secretary's database, and the way back from one. A snapshot is a gzipped SQLite file. */
import { createReadStream, createWriteStream, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { backup, DatabaseSync } from "@photostructure/sqlite";
import { dayOf } from "../../runtime/time.ts";
import { carryOver } from "./merge.ts";
import { openStore, type Store } from "./store.ts";

const DAILY_COPIES = 7;
const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;

async function inNewFolder<T>(parent: string, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(parent, "secretary-"));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}

/** Safe while the secretary writes. Copying the file is not: its latest rows are in the write-ahead log. */
export function snapshot(database: string, output: Writable): Promise<void> {
  return inNewFolder(tmpdir(), (folder) => {
    const copy = join(folder, "copy.db");
    const source = new DatabaseSync(database, { readOnly: true, timeout: 30_000 });
    try {
      source.prepare("VACUUM INTO ?").run(copy);
    } finally {
      source.close();
    }
    return pipeline(createReadStream(copy), createGzip(), output);
  });
}

function dailyFolder(database: string): string {
  return join(dirname(database), "backups");
}

function dailyCopies(database: string): string[] {
  const names = existsSync(dailyFolder(database)) ? readdirSync(dailyFolder(database)) : [];
  return names.flatMap((name) => /^(\d{4}-\d\d-\d\d)\.db\.gz$/.exec(name)?.[1] ?? []).sort();
}

/** An old copy goes only once the new one is whole. */
export async function keepDailyCopy(database: string, now: Date): Promise<void> {
  const folder = dailyFolder(database);
  const partial = join(folder, "partial");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  try {
    await snapshot(database, createWriteStream(partial, { mode: 0o600, flush: true }));
    renameSync(partial, join(folder, `${dayOf(now)}.db.gz`));
  } finally {
    rmSync(partial, { force: true });
  }
  for (const day of dailyCopies(database).slice(0, -DAILY_COPIES)) rmSync(join(folder, `${day}.db.gz`));
}

export function dailyCopy(database: string, day: string): Readable {
  const days = dailyCopies(database);
  if (days.includes(day)) return createReadStream(join(dailyFolder(database), `${day}.db.gz`));
  throw new Error(`The office has no copy from ${day}. It has: ${days.join(", ") || "none"}.`);
}

function openSound(file: string): Store {
  const store = openStore(file);
  try {
    const verdict = store.prepare("PRAGMA quick_check(1)").get().quick_check;
    if (verdict !== "ok")
      throw Object.assign(new Error(`The database is damaged: ${verdict}`), { errcode: SQLITE_CORRUPT });
    return store;
  } catch (error) {
    store.close();
    throw error;
  }
}

/** Leaves a sound database in the database's place. Gives where a damaged one went. */
function settle(database: string): string | undefined {
  try {
    openSound(database).close();
    return undefined;
  } catch (error) {
    // The higher bits tell kinds of corruption apart.
    if (![SQLITE_CORRUPT, SQLITE_NOTADB].includes((error as { errcode: number }).errcode & 0xff)) throw error;
    const aside = `${database}.damaged`;
    for (const suffix of ["", "-wal", "-shm"]) {
      if (existsSync(database + suffix)) renameSync(database + suffix, aside + suffix);
    }
    openStore(database).close();
    return aside;
  }
}

/** Adds a snapshot to what the database holds, in one move. The secretary must be stopped. Gives a report. */
export function restore(database: string, input: Readable): Promise<string> {
  return inNewFolder(dirname(database), async (folder) => {
    const next = join(folder, "backup.db");
    await pipeline(input, createGunzip(), createWriteStream(next, { mode: 0o600 }));
    const store = openSound(next);
    let aside: string | undefined;
    try {
      aside = settle(database);
      carryOver(store, database);
      // Through SQLite, in one transaction. A file renamed into place could be overlaid by the old write-ahead log.
      await backup(store, database);
    } finally {
      store.close();
    }
    return aside
      ? `Restored. The office's database was damaged, so what it held since the backup, spend included, is only in ${aside}.`
      : "Restored. What the office has recorded since the backup is kept too, but may have new numbers: see `doorman bookings`.";
  });
}
