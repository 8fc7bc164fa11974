import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { explain, log } from "../../contract/log.ts";
import { type Entry, MAX_ENTRIES } from "../../contract/records.ts";

const MAX_BYTES = 4_000_000;
/** Talk is free to make, so it must not be able to crowd the audit trail out. */
const MAX_TALK_BYTES = 3_000_000;
const GATHER_MS = 100;
const RETRY_MS = 2000;

function parse(line: string): Entry[] {
  try {
    return [JSON.parse(line)];
  } catch {
    // A crash or a full disk cut this one short.
    return [];
  }
}

/** The entries that the office has not yet acknowledged. It is all that the edge keeps. */
export class Spool {
  #file: string;
  #deliver: (entries: Entry[]) => Promise<unknown>;
  #entries: Entry[];
  #bytes = 0;
  #dropped = 0;
  #timer: NodeJS.Timeout | undefined;
  #sending: Promise<void> | undefined;

  constructor(file: string, deliver: (entries: Entry[]) => Promise<unknown>) {
    this.#file = file;
    this.#deliver = deliver;
    this.#entries = existsSync(file) ? readFileSync(file, "utf8").split("\n").flatMap(parse) : [];
    this.#rewrite();
    this.#sendIn(GATHER_MS);
  }

  add(entry: Entry): void {
    const line = `${JSON.stringify(entry)}\n`;
    const bytes = this.#bytes + Buffer.byteLength(line);
    if (bytes > (entry.kind === "heard" || entry.kind === "said" ? MAX_TALK_BYTES : MAX_BYTES)) {
      if (this.#dropped++ === 0) log("The spool is full, so entries are dropped until the office is back.");
      return;
    }
    this.#bytes = bytes;
    this.#entries.push(entry);
    this.#onDisk(() => appendFileSync(this.#file, line, { mode: 0o600 }));
    this.#sendIn(GATHER_MS);
  }

  /** Tries now, and resolves when that try is over. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#sending ??= this.#send().finally(() => {
      [this.#sending, this.#timer] = [undefined, undefined];
      this.#sendIn(RETRY_MS);
    });
    return this.#sending;
  }

  #sendIn(ms: number): void {
    if (this.#entries.length > 0) this.#timer ??= setTimeout(() => this.flush(), ms).unref();
  }

  async #send(): Promise<void> {
    let delivered = false;
    try {
      while (this.#entries.length > 0) {
        const batch = this.#entries.slice(0, MAX_ENTRIES);
        await this.#deliver(batch);
        this.#entries.splice(0, batch.length);
        delivered = true;
      }
      if (this.#dropped > 0) log(`The full spool dropped ${this.#dropped} entries.`);
      this.#dropped = 0;
    } catch {
      // They stay, for the next try.
    }
    if (delivered) this.#rewrite();
  }

  #rewrite(): void {
    const text = this.#entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
    this.#bytes = Buffer.byteLength(text);
    this.#onDisk(() => {
      writeFileSync(`${this.#file}.new`, text, { mode: 0o600 });
      renameSync(`${this.#file}.new`, this.#file);
    });
  }

  /** With a full disk the entries are still in memory, and visitors are still answered. */
  #onDisk(write: () => void): void {
    try {
      write();
    } catch (error) {
      log(`Could not write the spool: ${explain(error)}`);
    }
  }
}
