/**
 * The index is one file: the header's length, a JSON header, a table of passages, the dictionary in buckets of JSON,
 * and the postings. A search reads the first three, its head, and one bucket and one list for each key.
 */
import { open } from "node:fs/promises";
import type { TreeFile } from "../git.ts";
import type { Secret } from "../shown.ts";

export interface IndexedFile extends TreeFile {
  /** The number of identifiers in it. */
  length: number;
  /** The lines to mask. An earlier release's index does not say, and nothing is shown from it. */
  secrets?: Secret[];
}

/** Columns, with a row for each passage. The passages of one file are neighbours. */
export interface PassageTable<Column = Uint32Array> {
  file: Column;
  from: Column;
  to: Column;
  length: Column;
}

export interface Index {
  files: IndexedFile[];
  passages: PassageTable;
  /** For each key, in order of passage: the passage's row times `COUNTS`, plus how often the key is in it. */
  postings: Map<string, Uint32Array>;
}

/** All postings in order of key, and how many each key has. */
export interface SortedPostings {
  keys: string[];
  sizes: Uint32Array;
  cells: Uint32Array;
}

export const COUNTS = 32;

/** A term of the text is its own key. These prefixes, which no term can have, mark the other kinds. */
export const KEY = { path: "/", fileName: ".", name: "~", definition: "=" };

interface Header {
  files: IndexedFile[];
  rows: number;
  bucketEnds: number[];
}

type Entry = [key: string, start: number, length: number];

const BUCKETS = 2048;
const CELL = Uint32Array.BYTES_PER_ELEMENT;
const COLUMNS = ["file", "from", "to", "length"] as const;

function bucketOf(key: string): number {
  let hash = 0;
  for (let at = 0; at < key.length; at++) hash = (hash * 31 + key.charCodeAt(at)) >>> 0;
  return hash % BUCKETS;
}

const pack = (cells: number[]): Buffer => Buffer.from(Uint32Array.from(cells).buffer);

export function encodeIndex(files: IndexedFile[], passages: PassageTable<number[]>, postings: SortedPostings): Buffer {
  const buckets = Array.from({ length: BUCKETS }, (): Entry[] => []);
  let start = 0;
  for (const [id, key] of postings.keys.entries()) {
    const size = postings.sizes[id] as number;
    buckets[bucketOf(key)]?.push([key, start, size]);
    start += size;
  }
  const dictionary = buckets.map((bucket) => Buffer.from(JSON.stringify(bucket)));
  const bucketEnds: number[] = [];
  for (const bucket of dictionary) bucketEnds.push((bucketEnds.at(-1) ?? 0) + bucket.length);
  const header = Buffer.from(JSON.stringify({ files, rows: passages.file.length, bucketEnds } satisfies Header));
  const table = COLUMNS.map((column) => pack(passages[column]));
  return Buffer.concat([pack([header.length]), header, ...table, ...dictionary, Buffer.from(postings.cells.buffer)]);
}

/** The part that is the same for every question. */
export interface Head extends Header {
  /** Tells the file that it came from. */
  stamp: string;
  table: Uint32Array;
  dictionaryAt: number;
}

/** The index, with the postings of these keys only. An earlier search's head is used if the file is still the same. */
export async function lookUp(indexFile: string, keys: string[], known?: Head): Promise<Index & { head: Head }> {
  const handle = await open(indexFile);
  try {
    const { size, ino, ctimeMs } = await handle.stat();
    const stamp = [indexFile, size, ino, ctimeMs].join();
    // A short read would leave zeros, which pass for postings.
    const within = (at: number, bytes: number): number => {
      if (at + bytes > size) throw new Error("The search index is damaged. The next refresh builds it again.");
      return bytes;
    };
    const read = async (at: number, bytes: number): Promise<Buffer> =>
      (await handle.read(Buffer.alloc(within(at, bytes)), 0, bytes, at)).buffer;
    const readCells = async (at: number, cells: number): Promise<Uint32Array> =>
      (await handle.read(new Uint32Array(within(at, cells * CELL) / CELL), 0, cells * CELL, at)).buffer;
    const readHead = async (): Promise<Head> => {
      const [headerBytes = 0] = await readCells(0, 1);
      const header: Header = JSON.parse((await read(CELL, headerBytes)).toString());
      const table = await readCells(CELL + headerBytes, header.rows * COLUMNS.length);
      return { ...header, stamp, table, dictionaryAt: CELL + headerBytes + table.byteLength };
    };
    const head = known?.stamp === stamp ? known : await readHead();
    const { files, rows, bucketEnds, table, dictionaryAt } = head;
    const column = (name: keyof PassageTable): Uint32Array =>
      table.subarray(rows * COLUMNS.indexOf(name), rows * (COLUMNS.indexOf(name) + 1));
    const postingsAt = dictionaryAt + (bucketEnds.at(-1) ?? 0);

    const listOf = async (key: string): Promise<[string, Uint32Array]> => {
      const [from = 0, to = 0] = [bucketEnds[bucketOf(key) - 1], bucketEnds[bucketOf(key)]];
      const bucket: Entry[] = JSON.parse((await read(dictionaryAt + from, to - from)).toString());
      const entry = bucket.find(([other]) => other === key);
      return [key, entry ? await readCells(postingsAt + entry[1] * CELL, entry[2]) : new Uint32Array()];
    };
    const passages = { file: column("file"), from: column("from"), to: column("to"), length: column("length") };
    return { head, files, passages, postings: new Map(await Promise.all(keys.map(listOf))) };
  } finally {
    await handle.close();
  }
}
