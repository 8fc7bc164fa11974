import { posix } from "node:path";
import { isAuthored } from "./authored.ts";
import { listFiles, readFiles, type Snapshot } from "./git.ts";
import { linesOf } from "./place.ts";
import { COUNTS, encodeIndex, type Index, KEY } from "./ranking/index-file.ts";
import { passagesOf } from "./ranking/passages.ts";
import { identifiersOf, termsOf, termsOfIdentifier } from "./terms.ts";

/** A longer line is data or minified code. */
const MAX_LINE_LENGTH = 2000;

function remembered<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    let value = known.get(text);
    if (value === undefined) {
      // A substring would keep the whole file that it was cut from alive.
      const copy = Buffer.from(text).toString();
      value = compute(copy);
      known.set(copy, value);
    }
    return value;
  };
}

export async function buildIndex(snapshot: Snapshot): Promise<Buffer> {
  const index: Index<number[]> = {
    files: [],
    passages: { file: [], from: [], to: [], length: [] },
    postings: new Map(),
  };
  const { files, passages, postings } = index;
  const listOf = (key: string): number[] => {
    const list = postings.get(key) ?? [];
    postings.set(key, list);
    return list;
  };
  const termsIn = remembered(termsOfIdentifier);
  const textLists = remembered((identifier) => termsIn(identifier).map(listOf));
  const nameLists = remembered((name) => termsIn(name).map((term) => listOf(KEY.name + term)));
  const definitionList = remembered((name) => listOf(KEY.definition + name));
  const pathLists = remembered((part) => termsOf(part).map((term) => listOf(KEY.path + term)));
  /** Counts one more occurrence in the passage that is being read. */
  const count = (list: number[]): void => {
    const none = passages.file.length * COUNTS;
    const last = list.length > 0 ? (list[list.length - 1] as number) : 0;
    if (last <= none) list.push(none + 1);
    else if (last < none + COUNTS - 1) list[list.length - 1] = last + 1;
  };

  for await (const [file, text] of readFiles(snapshot.gitDir, (await listFiles(snapshot)).filter(isAuthored))) {
    if (text.trim() === "") continue;
    // What belongs to the whole file is posted under its first passage.
    const { dir, name, base } = posix.parse(file.path);
    for (const part of [...dir.split("/"), name]) pathLists(part).forEach(count);
    for (const spelling of [name, base]) count(listOf(KEY.fileName + spelling));

    const lines = linesOf(text).map((line) => line.slice(0, MAX_LINE_LENGTH));
    let length = 0;
    for (const { from, to, defines, within } of passagesOf(file.path, lines)) {
      const identifiers = identifiersOf(lines.slice(from, to).join("\n"));
      for (const identifier of identifiers) for (const list of textLists(identifier)) count(list);
      for (const name of defines ? [...within, defines] : within) nameLists(name).forEach(count);
      if (defines) count(definitionList(defines));
      passages.file.push(files.length);
      passages.from.push(from);
      passages.to.push(to);
      passages.length.push(identifiers.length);
      length += identifiers.length;
    }
    files.push({ ...file, length });
  }
  return encodeIndex(index);
}
