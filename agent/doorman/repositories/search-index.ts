/**
 * An inverted index in one file: the header's length, a JSON header, then buckets of postings, each JSON too.
 * A search reads the header and one bucket for each term, so the doorman holds no index in memory.
 */
import { open } from "node:fs/promises";
import { isAuthored } from "./authored.ts";
import { listFiles, readFiles, type Snapshot, type TreeFile } from "./git.ts";
import { identifiersOf, termsOf, termsOfIdentifier } from "./terms.ts";

export interface IndexedFile extends TreeFile {
  terms: number;
}

/** Pairs, flattened: a file's number, then the term's weight in that file. */
export type Postings = number[];

interface Header {
  files: IndexedFile[];
  bucketEnds: number[];
}

const BUCKETS = 1024;
/** A word in a file's path counts as this many in its text. */
const PATH_WEIGHT = 5;

function bucketOf(term: string): number {
  let hash = 0;
  for (let at = 0; at < term.length; at++) hash = (hash * 31 + term.charCodeAt(at)) >>> 0;
  return hash % BUCKETS;
}

export async function buildIndex(snapshot: Snapshot): Promise<Buffer> {
  const files: IndexedFile[] = [];
  const postings = new Map<string, Postings>();
  const listsOfIdentifier = new Map<string, Postings[]>();
  const listOf = (term: string): Postings => postings.get(term) ?? (postings.set(term, []).get(term) as Postings);
  const count = (list: Postings, weight: number): void => {
    if (list.at(-2) === files.length) list[list.length - 1] = (list.at(-1) ?? 0) + weight;
    else list.push(files.length, weight);
  };

  for await (const [file, text] of readFiles(snapshot.gitDir, (await listFiles(snapshot)).filter(isAuthored))) {
    const identifiers = identifiersOf(text);
    for (const identifier of identifiers) {
      let lists = listsOfIdentifier.get(identifier);
      if (!lists) {
        lists = termsOfIdentifier(identifier).map(listOf);
        listsOfIdentifier.set(identifier, lists);
      }
      for (const list of lists) count(list, 1);
    }
    for (const term of termsOf(file.path)) count(listOf(term), PATH_WEIGHT);
    files.push({ ...file, terms: identifiers.length });
  }

  const buckets = Array.from({ length: BUCKETS }, (): [string, Postings][] => []);
  for (const entry of postings) buckets[bucketOf(entry[0])]?.push(entry);
  const bodies = buckets.map((bucket) => Buffer.from(JSON.stringify(bucket)));
  const bucketEnds: number[] = [];
  for (const body of bodies) bucketEnds.push((bucketEnds.at(-1) ?? 0) + body.length);
  const header = Buffer.from(JSON.stringify({ files, bucketEnds } satisfies Header));
  const length = Buffer.alloc(4);
  length.writeUInt32LE(header.length);
  return Buffer.concat([length, header, ...bodies]);
}

export async function lookUp(
  indexFile: string,
  terms: string[],
): Promise<{ files: IndexedFile[]; postings: Map<string, Postings> }> {
  const handle = await open(indexFile);
  const read = async (from: number, to: number): Promise<Buffer> =>
    (await handle.read(Buffer.alloc(to - from), 0, to - from, from)).buffer;
  try {
    const base = 4 + (await read(0, 4)).readUInt32LE();
    const { files, bucketEnds }: Header = JSON.parse((await read(4, base)).toString());
    const postings = new Map<string, Postings>();
    for (const term of terms) {
      const bucket = bucketOf(term);
      const body = await read(base + (bucketEnds[bucket - 1] ?? 0), base + (bucketEnds[bucket] ?? 0));
      const found = (JSON.parse(body.toString()) as [string, Postings][]).find(([other]) => other === term);
      if (found) postings.set(term, found[1]);
    }
    return { files, postings };
  } finally {
    await handle.close();
  }
}
