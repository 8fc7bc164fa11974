import { posix } from "node:path";
import { isAuthored } from "./authored.ts";
import { listFiles, readFiles, type Snapshot } from "./git.ts";
import { linesOf } from "./place.ts";
import { encodeIndex, type IndexedFile, KEY, type PassageTable } from "./ranking/index-file.ts";
import { passagesOf } from "./ranking/passages.ts";
import { Postings } from "./ranking/postings.ts";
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
  const files: IndexedFile[] = [];
  const passages: PassageTable<number[]> = { file: [], from: [], to: [], length: [] };
  const postings = new Postings();
  const idsOf = (prefix: string, termsIn: (text: string) => string[]) =>
    remembered((text) => termsIn(text).map((term) => postings.idOf(prefix + term)));
  const ofText = idsOf("", termsOfIdentifier);
  const ofName = idsOf(KEY.name, termsOfIdentifier);
  const ofPath = idsOf(KEY.path, termsOf);
  const ofDefinition = idsOf(KEY.definition, (name) => [name]);
  const ofFileName = idsOf(KEY.fileName, (name) => [name]);

  for await (const [file, text] of readFiles(snapshot.gitDir, (await listFiles(snapshot)).filter(isAuthored))) {
    if (text.trim() === "") continue;
    // What belongs to the whole file is posted under its first passage.
    const { dir, name, base } = posix.parse(file.path);
    for (const part of [...dir.split("/"), name]) postings.count(ofPath(part));
    for (const spelling of [name, base]) postings.count(ofFileName(spelling));

    const lines = linesOf(text).map((line) => line.slice(0, MAX_LINE_LENGTH));
    let length = 0;
    for (const { from, to, defines, within } of passagesOf(file.path, lines)) {
      const identifiers = identifiersOf(lines.slice(from, to).join("\n"));
      for (const identifier of identifiers) postings.count(ofText(identifier));
      for (const name of defines ? [...within, defines] : within) postings.count(ofName(name));
      if (defines) postings.count(ofDefinition(defines));
      postings.endPassage();
      passages.file.push(files.length);
      passages.from.push(from);
      passages.to.push(to);
      passages.length.push(identifiers.length);
      length += identifiers.length;
    }
    files.push({ ...file, length });
  }
  return encodeIndex(files, passages, postings.sorted());
}
