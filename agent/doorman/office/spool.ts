import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { charactersOf, type Entry, isTalk, MAX_ENTRIES, MAX_ENTRIES_BYTES } from "../../protocol/records.ts";
import { explain, log } from "../../runtime/program.ts";
import { clip } from "../../runtime/text.ts";

const MAX_BYTES = 4_000_000;
/** Talk is free to make, so it must not be able to crowd the audit trail out. */
const MAX_TALK_BYTES = 3_000_000;
/** Leaves room for all the answers that are under way. */
const BEHIND_BYTES = 500_000;
/** What has been delivered stays in the file until there is this much of it, or nothing else. */
const STALE_BYTES = 1_000_000;
const GATHER_MS = 100;
const RETRY_MS = 2000;
const REJECTED = "The office rejected a record.";

/** The office understood a request, and will refuse it however often it is sent. */
export class Rejected extends Error {}

/** With a full disk the doorman goes on from memory, and visitors are still answered. */
function onDisk(file: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    log(`Could not write ${file}: ${explain(error)}`);
  }
}

export function replaceFile(file: string, text: string): void {
  onDisk(file, () => {
    writeFileSync(`${file}.new`, text, { mode: 0o600 });
    renameSync(`${file}.new`, file);
  });
}

function parse(line: string): Entry[] {
  try {
    const entry = JSON.parse(line);
    return entry.kind ? [entry] : [];
  } catch {
    // A crash or a full disk cut this one short.
    return [];
  }
}

const lineOf = (entry: Entry): string => `${JSON.stringify(entry)}\n`;
const bytesOf = (entry: Entry): number => Buffer.byteLength(lineOf(entry));

/** It keeps whose it was, so that erasing a visitor takes it too. */
function alertFor({ visitor, nick, conversation, kind, text }: Entry, why: string): Entry {
  const name = (value: string): string => clip(String(value), 64);
  return {
    id: randomUUID(),
    at: new Date().toISOString(),
    visitor: name(visitor),
    nick: name(nick),
    conversation: name(conversation),
    kind: "alert",
    text: clip(`${REJECTED} ${why} It was, as "${kind}": ${text}`, charactersOf("alert")),
  };
}

/** The entries that the office has not yet acknowledged. */
export class Spool {
  #file: string;
  #deliver: (entries: Entry[]) => Promise<unknown>;
  #entries: Entry[];
  #bytes: number;
  #staleBytes = 0;
  #sent = 0;
  #dropped = 0;
  /** Halved by each rejection, until the entry at fault goes alone. */
  #batchSize = MAX_ENTRIES;
  #isFailing = false;
  #timer: NodeJS.Timeout | undefined;
  #sending: Promise<void> | undefined;

  constructor(file: string, deliver: (entries: Entry[]) => Promise<unknown>) {
    this.#file = file;
    this.#deliver = deliver;
    this.#entries = existsSync(file) ? readFileSync(file, "utf8").split("\n").flatMap(parse) : [];
    this.#bytes = this.#entries.reduce((sum, entry) => sum + bytesOf(entry), 0);
    this.#rewrite();
    this.#sendIn(GATHER_MS);
  }

  add(entry: Entry): void {
    const line = lineOf(entry);
    const bytes = this.#bytes + Buffer.byteLength(line);
    if (bytes > (isTalk(entry.kind) ? MAX_TALK_BYTES : MAX_BYTES)) {
      if (this.#dropped++ === 0) log("The spool is full, so entries are dropped until the office is back.");
      return;
    }
    this.#bytes = bytes;
    this.#entries.push(entry);
    onDisk(this.#file, () => appendFileSync(this.#file, line, { mode: 0o600 }));
    this.#sendIn(GATHER_MS);
  }

  /** Starts work that makes entries, but no faster than the office takes them. Nothing waits for one that is down. */
  async paced<T>(work: () => T | Promise<T>): Promise<T> {
    while (this.#bytes > BEHIND_BYTES && !this.#isFailing) await this.#sendOnce();
    return work();
  }

  /** Resolves when all that is here now has been delivered, or a try has failed. */
  async flush(): Promise<void> {
    const last = this.#sent + this.#entries.length;
    while (this.#sent < last) {
      await this.#sendOnce();
      if (this.#isFailing) return;
    }
  }

  #sendIn(ms: number): void {
    if (this.#entries.length > 0 && !this.#sending) this.#timer ??= setTimeout(() => this.#sendOnce(), ms).unref();
  }

  #sendOnce(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#sending ??= this.#send().finally(() => {
      this.#sending = undefined;
      this.#sendIn(this.#isFailing ? RETRY_MS : 0);
    });
    return this.#sending;
  }

  async #send(): Promise<void> {
    const batch: Entry[] = [];
    let bytes = 0;
    for (const entry of this.#entries.slice(0, this.#batchSize)) {
      const size = bytesOf(entry);
      if (bytes + size > MAX_ENTRIES_BYTES && batch.length > 0) break;
      batch.push(entry);
      bytes += size;
    }
    try {
      await this.#deliver(batch);
      this.#isFailing = false;
      this.#batchSize = Math.min(2 * this.#batchSize, MAX_ENTRIES);
      this.#remove(batch.length, bytes);
    } catch (error) {
      this.#isFailing = !(error instanceof Rejected);
      if (this.#isFailing) return;
      this.#batchSize = Math.ceil(batch.length / 2);
      if (batch.length === 1) this.#setAside(batch[0] as Entry, explain(error));
    }
  }

  #setAside(entry: Entry, why: string): void {
    log(`${REJECTED} ${why}`);
    if (entry.kind === "alert" && String(entry.text).startsWith(REJECTED)) {
      this.#remove(1, bytesOf(entry));
    } else {
      this.#entries[0] = alertFor(entry, why);
      this.#bytes += bytesOf(this.#entries[0]) - bytesOf(entry);
    }
  }

  #remove(count: number, bytes: number): void {
    this.#entries.splice(0, count);
    this.#sent += count;
    this.#bytes -= bytes;
    this.#staleBytes += bytes;
    if (this.#entries.length === 0 || this.#staleBytes > STALE_BYTES) this.#rewrite();
    if (this.#dropped > 0) log(`The full spool dropped ${this.#dropped} entries.`);
    this.#dropped = 0;
  }

  #rewrite(): void {
    this.#staleBytes = 0;
    replaceFile(this.#file, this.#entries.map(lineOf).join(""));
  }
}
