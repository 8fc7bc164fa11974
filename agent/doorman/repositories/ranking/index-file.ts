/**
 * The index is one file: the header's length, a JSON header, a table of passages, the dictionary in buckets of JSON,
 * and the postings. A search reads the first three, and one bucket and one list for each key, and keeps none of it.
 */
import { open } from "node:fs/promises";
import type { TreeFile } from "../git.ts";

export interface IndexedFile extends TreeFile {
  /** The number of identifiers in it. */
  length: number;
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

/** The index, with the postings of these keys only. */
export async function lookUp(indexFile: string, keys: string[]): Promise<Index> {
  const handle = await open(indexFile);
  const read = async (at: number, bytes: number): Promise<Buffer> =>
    (await handle.read(Buffer.alloc(bytes), 0, bytes, at)).buffer;
  const readCells = async (at: number, cells: number): Promise<Uint32Array> =>
    (await handle.read(new Uint32Array(cells), 0, cells * CELL, at)).buffer;
  try {
    const [headerBytes = 0] = await readCells(0, 1);
    const { files, rows, bucketEnds }: Header = JSON.parse((await read(CELL, headerBytes)).toString());
    const table = await readCells(CELL + headerBytes, rows * COLUMNS.length);
    const column = (name: keyof PassageTable): Uint32Array =>
      table.subarray(rows * COLUMNS.indexOf(name), rows * (COLUMNS.indexOf(name) + 1));
    const dictionaryAt = CELL + headerBytes + table.byteLength;
    const postingsAt = dictionaryAt + (bucketEnds.at(-1) ?? 0);

    const listOf = async (key: string): Promise<[string, Uint32Array]> => {
      const [from = 0, to = 0] = [bucketEnds[bucketOf(key) - 1], bucketEnds[bucketOf(key)]];
      const bucket: Entry[] = JSON.parse((await read(dictionaryAt + from, to - from)).toString());
      const entry = bucket.find(([other]) => other === key);
      return [key, entry ? await readCells(postingsAt + entry[1] * CELL, entry[2]) : new Uint32Array()];
    };
    const passages = { file: column("file"), from: column("from"), to: column("to"), length: column("length") };
    return { files, passages, postings: new Map(await Promise.all(keys.map(listOf))) };
  } finally {
    await handle.close();
  }
}
