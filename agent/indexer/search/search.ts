import { readFile } from "node:fs/promises";
import { excluder, type Place, type Snapshot } from "../git.ts";
import type { Past } from "../history/history.ts";
import { maskedLines, readTexts } from "../shown.ts";
import { type Head, type Index, type IndexedFile, lookUp, type PassageTable } from "./index-file.ts";
import { keysOf, knowsSubject, ownershipBy, standingFor, weigh } from "./scores.ts";
import { parseQuestion, type Question } from "./terms.ts";

/** Lines counted from 0, without `to`, which may lie past the file's end. */
interface Range {
  from: number;
  to: number;
}

interface Ranked extends Range {
  file: IndexedFile;
  score: number;
}

type Ownership = ReturnType<typeof ownershipBy>;

const MIN_LINES = 10;
/** Each further range of one file keeps this share of its score, so that other files get a turn. */
const REPEAT = 0.5;

/** A file's rows, the best first: those that match, or the first if only its path does. */
function rowsByScore(table: PassageTable, scores: Float64Array, file: number): number[] {
  const first = table.file.indexOf(file);
  const rows: number[] = [];
  for (let row = first; table.file[row] === file; row++) if (scores[row]) rows.push(row);
  return rows.length > 0 ? rows.sort((a, b) => (scores[b] as number) - (scores[a] as number)) : [first];
}

function rangeOf(table: PassageTable, row: number): Range {
  const from = table.from[row] as number;
  return { from, to: Math.max(table.to[row] as number, from + MIN_LINES) };
}

function rank(index: Index, question: Question, limit: number, ownershipOf: Ownership): Ranked[] {
  if (!knowsSubject(index, question)) return [];
  const { words, names, passages, worth } = weigh(index, question);
  const bestPassage = new Float64Array(index.files.length);
  for (let row = 0; row < passages.length; row++) {
    const file = index.passages.file[row] as number;
    const score = passages[row] as number;
    if (score > (bestPassage[file] as number)) bestPassage[file] = score;
  }

  const standingOf = standingFor(index, question.text);
  const scoreOf = (at: number, passage: number): number => {
    const { path } = index.files[at] as IndexedFile;
    // Whoever names a definition wants it, even if it lies among the tests.
    return (
      (standingOf(at, path) * ownershipOf(path) * ((words[at] as number) + passage) + (names[at] as number)) / worth
    );
  };
  const best: { at: number; score: number }[] = [];
  bestPassage.forEach((passage, at) => {
    if (!words[at] && !names[at] && !passage) return;
    const score = scoreOf(at, passage);
    if (score <= (best[limit - 1]?.score ?? -Infinity)) return;
    best.splice(best.findLastIndex((other) => other.score >= score) + 1, 0, { at, score });
    best.splice(limit);
  });

  const ranked = best.flatMap(({ at }) => {
    const file = index.files[at] as IndexedFile;
    const chosen: Ranked[] = [];
    for (const row of rowsByScore(index.passages, passages, at)) {
      if (chosen.length >= limit) break;
      const { from, to } = rangeOf(index.passages, row);
      if (chosen.some((other) => from < other.to && other.from < to)) continue;
      chosen.push({ file, from, to, score: scoreOf(at, passages[row] as number) * REPEAT ** chosen.length });
    }
    return chosen;
  });
  return ranked.sort((a, b) => b.score - a.score).slice(0, limit);
}

export interface Hit extends Place {
  /** Relative to what the question could score, so that hits from several repositories can be merged. */
  score: number;
  lines: string[];
}

type Searched = Omit<Snapshot, "commit"> & Pick<Past, "sharesFile"> & { indexFile: string };

/** A search of a large repository takes tens of megabytes and a git process, so they go one at a time. */
let turn: Promise<unknown> = Promise.resolve();
/** What the last search read, for as long as another waits. */
let kept: { head: Head; sharesFile: string | undefined; ownershipOf: Ownership } | undefined;

/** Ranges of lines for a question in plain words, best first. */
export async function search(mirror: Searched, text: string, limit: number): Promise<Hit[]> {
  const question = parseQuestion(text);
  if (question.words.size === 0) return [];
  const hits = turn.then(() => find(mirror, question, limit));
  const over = hits
    .catch(() => {})
    .then(() => {
      if (turn === over) kept = undefined;
    });
  turn = over;
  return hits;
}

async function readOwnership(sharesFile: string | undefined): Promise<Ownership> {
  // Without the shares, the same lines are found in another order.
  return ownershipBy(
    sharesFile
      ? await readFile(sharesFile, "utf8")
          .then(JSON.parse)
          .catch(() => undefined)
      : undefined,
  );
}

async function find(
  { gitDir, exclude, indexFile, sharesFile }: Searched,
  question: Question,
  limit: number,
): Promise<Hit[]> {
  const index = await lookUp(indexFile, keysOf(question), kept?.head);
  if (kept?.head !== index.head || kept.sharesFile !== sharesFile)
    kept = { head: index.head, sharesFile, ownershipOf: await readOwnership(sharesFile) };
  const isExcluded = excluder(exclude);
  const ranked = rank(index, question, limit, kept.ownershipOf).filter(
    ({ file }) => file.secrets && !isExcluded(file.path),
  );
  const linesByPath = new Map<string, string[]>();
  for await (const [{ path, secrets = [] }, content] of readTexts(gitDir, [
    ...new Set(ranked.map(({ file }) => file)),
  ])) {
    linesByPath.set(path, maskedLines(content, secrets));
  }
  return ranked.map(({ file: { path }, from, to, score }) => {
    const lines = linesByPath.get(path)?.slice(from, to) ?? [];
    return { path, startLine: from + 1, endLine: from + lines.length, score, lines };
  });
}
