import { posix } from "node:path";
import { listFiles, type Snapshot } from "../git.ts";
import { isReadable, isThirdHand } from "../own-files.ts";
import { findSecrets } from "../secrets.ts";
import { cleared, maskedLines, readTexts } from "../shown.ts";
import { COUNTS, encodeIndex, type IndexedFile, KEY, type PassageTable, type SortedPostings } from "./index-file.ts";
import { passagesOf } from "./passages.ts";
import { identifiersOf, termsOf, termsOfIdentifier } from "./terms.ts";

function doubled(cells: Uint32Array): Uint32Array {
  const larger = new Uint32Array(cells.length * 2);
  larger.set(cells);
  return larger;
}

/** Collects postings in one log and sorts them by key at the end. A growing list for each key costs more. */
export class Postings {
  readonly #ids = new Map<string, number>();
  /** By key's id: where its newest posting lies in the log, or 0. */
  #newest: Uint32Array = new Uint32Array(1024);
  /** Pairs of a key's id and a posting. */
  #log: Uint32Array = new Uint32Array(1024);
  #end = 0;
  #passageStart = 0;
  #row = 0;

  idOf(key: string): number {
    const id = this.#ids.get(key) ?? this.#ids.size;
    this.#ids.set(key, id);
    if (id === this.#newest.length) this.#newest = doubled(this.#newest);
    return id;
  }

  /** Counts one occurrence of each key in the current passage. */
  count(ids: number[]): void {
    for (const id of ids) {
      const at = this.#newest[id] as number;
      if (at > this.#passageStart) {
        const posting = this.#log[at] as number;
        if (posting % COUNTS < COUNTS - 1) this.#log[at] = posting + 1;
      } else {
        if (this.#end === this.#log.length) this.#log = doubled(this.#log);
        this.#log[this.#end++] = id;
        this.#newest[id] = this.#end;
        this.#log[this.#end++] = this.#row * COUNTS + 1;
      }
    }
  }

  endPassage(): void {
    this.#row++;
    this.#passageStart = this.#end;
  }

  sorted(): SortedPostings {
    const log = this.#log;
    const sizes = new Uint32Array(this.#ids.size);
    for (let at = 0; at < this.#end; at += 2) (sizes[log[at] as number] as number)++;
    let total = 0;
    const next = sizes.map((size) => {
      total += size;
      return total - size;
    });
    const cells = new Uint32Array(total);
    for (let at = 0; at < this.#end; at += 2) cells[(next[log[at] as number] as number)++] = log[at + 1] as number;
    return { keys: [...this.#ids.keys()], sizes, cells };
  }
}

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

  const own = (await listFiles(snapshot)).filter((file) => isReadable(file) && !isThirdHand(file.path));
  const { secrets } = await findSecrets(snapshot);
  for await (const [file, text] of readTexts(snapshot.gitDir, cleared(own, secrets))) {
    if (text.trim() === "") continue;
    // What belongs to the whole file is posted under its first passage.
    const { dir, name, base } = posix.parse(file.path);
    for (const part of [...dir.split("/"), name]) postings.count(ofPath(part));
    for (const spelling of [name, base]) postings.count(ofFileName(spelling));

    const lines = maskedLines(text, file.secrets, "").map((line) => line.slice(0, MAX_LINE_LENGTH));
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
