/** What of a repository may be listed and read. The indexer has found the secrets: the doorman only obeys. */
import { entriesAt, linesOf, listFiles, readFiles, type Snapshot, type TreeFile } from "./git.ts";
import { isNotebook, readCells, withoutOutputs } from "./notebook.ts";
import { isReadable, isThirdHand, MAX_FILE_BYTES } from "./own-files.ts";

/** Where a secret is, never what it is. Without a line, the whole file is withheld. */
export interface Secret {
  path: string;
  line?: number;
  /** For one that runs over several lines. */
  endLine?: number;
}

/** What the indexer's search for secrets found. */
export interface Scan {
  secrets: Secret[];
  /** False if there was too much vendored and generated text to search. None of it is shown then. */
  vendoredScanned: boolean;
}

/** A mirror. Facts that an earlier release computed have no scan, and then nothing is shown. */
type Scanned = Snapshot & { facts: Partial<Scan> };

export const MASK = "[secret withheld]";

/** Streams each file's text, unmasked, and the size of its code. A notebook's text is its cells. */
export async function* readTexts<T extends TreeFile>(gitDir: string, files: T[]): AsyncGenerator<[T, string, number]> {
  const sieveFor = ({ path }: T): ((piece: Buffer) => Buffer) | undefined =>
    isNotebook(path) ? withoutOutputs() : undefined;
  for await (const [file, text] of readFiles(gitDir, files, { sieveFor, maxBytes: 4 * MAX_FILE_BYTES })) {
    const cells = isNotebook(file.path) ? readCells(text) : { text, codeBytes: file.size };
    if (cells && cells.text.length <= MAX_FILE_BYTES) yield [file, cells.text, cells.codeBytes];
  }
}

/** The lines of one file, with the mask in the place of each that holds one of its secrets. */
export function maskedLines(text: string, secrets: Secret[], mask: string = MASK): string[] {
  const lines = linesOf(text);
  for (const { line = 1, endLine = line } of secrets) lines.fill(mask, line - 1, endLine);
  return lines;
}

/** Without the files that are withheld whole. Each of the others comes with the secrets to mask in it. */
export function cleared<T extends TreeFile>(files: T[], secrets: Secret[]): (T & { secrets: Secret[] })[] {
  const byPath = new Map<string, Secret[]>();
  for (const secret of secrets) byPath.set(secret.path, [...(byPath.get(secret.path) ?? []), secret]);
  return files
    .map((file) => ({ ...file, secrets: byPath.get(file.path) ?? [] }))
    .filter(({ secrets }) => secrets.every(({ line }) => line !== undefined));
}

/** The files that may be listed: also those that are binary or too large to read, but no link and no submodule. */
export async function shownFiles(mirror: Scanned): Promise<{ path: string; size: number }[]> {
  const { secrets } = mirror.facts;
  return secrets ? cleared(await listFiles(mirror), secrets).map(({ path, size }) => ({ path, size })) : [];
}

/** Undefined for a file that is missing, binary, too large, excluded or withheld. The path is spelled as it is listed. */
export async function shownLines(mirror: Scanned, path: string): Promise<string[] | undefined> {
  const { secrets, vendoredScanned } = mirror.facts;
  // git would refuse these, or take them for another spelling of a path.
  const isOdd = path.length > 4096 || /\0|(^|\/)\.{0,2}(\/|$)/.test(path);
  if (!secrets || isOdd || (!vendoredScanned && isThirdHand(path))) return undefined;
  const found = (await entriesAt(mirror, path)).filter((entry) => entry.path === path && entry.mode.startsWith("100"));
  for await (const [file, text] of readTexts(mirror.gitDir, cleared(found.filter(isReadable), secrets))) {
    return maskedLines(text, file.secrets);
  }
  return undefined;
}

const MAX_NAMED = 5;

/** One line for the owner, which stays the same while the places do. */
export function secretsProblem(name: string, { secrets = [] }: Partial<Scan>): string | undefined {
  if (secrets.length === 0) return undefined;
  const places = secrets
    .slice(0, MAX_NAMED)
    .map(({ path, line }) => path.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, "?").slice(-100) + (line ? `:${line}` : ""));
  const more = secrets.length > MAX_NAMED ? ` and ${secrets.length - MAX_NAMED} more` : "";
  return `${name} seems to hold secrets in ${places.join(", ")}${more}, which visitors are not shown. Revoke any that is real, since git's history keeps it, then remove it; or list the file under exclude in the profile.`;
}
