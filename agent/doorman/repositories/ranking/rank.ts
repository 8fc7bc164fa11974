import { knowsSubject, weigh } from "./evidence.ts";
import type { Index, IndexedFile, PassageTable } from "./index-file.ts";
import type { Question } from "./question.ts";
import { standingFor } from "./roles.ts";

/** Lines counted from 0, without `to`, which may lie past the file's end. */
interface Range {
  from: number;
  to: number;
}

export interface Ranked extends Range {
  file: IndexedFile;
  score: number;
}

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

export function rank(index: Index, question: Question, limit: number): Ranked[] {
  if (!knowsSubject(index, question)) return [];
  const { words, names, passages, worth } = weigh(index, question);
  const bestPassage = new Float64Array(index.files.length);
  index.passages.file.forEach((file, row) => {
    bestPassage[file] = Math.max(bestPassage[file] as number, passages[row] as number);
  });

  const standingOf = standingFor(question.text);
  const candidates = index.files.flatMap((file, at) => {
    const [ofWords = 0, ofNames = 0, ofPassage = 0] = [words[at], names[at], bestPassage[at]];
    if (ofWords + ofNames + ofPassage === 0) return [];
    const standing = standingOf(file.path);
    // Whoever names a definition wants it, even if it lies among the tests.
    const scoreWith = (passage: number): number => (standing * (ofWords + passage) + ofNames) / worth;
    return [{ file, at, scoreWith, best: scoreWith(ofPassage) }];
  });

  const ranked = candidates
    .sort((a, b) => b.best - a.best)
    .slice(0, limit)
    .flatMap(({ file, at, scoreWith }) => {
      const chosen: Ranked[] = [];
      for (const row of rowsByScore(index.passages, passages, at)) {
        if (chosen.length >= limit) break;
        const { from, to } = rangeOf(index.passages, row);
        if (chosen.some((other) => from < other.to && other.from < to)) continue;
        chosen.push({ file, from, to, score: scoreWith(passages[row] as number) * REPEAT ** chosen.length });
      }
      return chosen;
    });
  return ranked.sort((a, b) => b.score - a.score).slice(0, limit);
}
