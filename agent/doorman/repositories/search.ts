import { readFiles } from "./git.ts";
import { linesOf, type Place } from "./place.ts";
import { type IndexedFile, lookUp } from "./search-index.ts";
import { termsOf } from "./terms.ts";

export interface Hit extends Place {
  score: number;
  lines: string[];
}

const WINDOW_LINES = 16;
const MAX_TERMS = 48;
// BM25's usual constants: how fast repeats stop counting, and how much a file's length counts against it.
const SATURATION = 1.2;
const LENGTH_PENALTY = 0.75;

/** The run of lines that holds the most of the question's rarer terms. */
function bestWindow(lines: string[], rarity: Map<string, number>): number {
  const found = lines.map((line) => termsOf(line).filter((term) => rarity.has(term)));
  let best = { start: 0, score: 0 };
  for (const [start, terms] of found.entries()) {
    if (terms.length === 0) continue;
    const distinct = new Set(found.slice(start, start + WINDOW_LINES).flat());
    const score = [...distinct].reduce((sum, term) => sum + (rarity.get(term) ?? 0), 0);
    if (score > best.score) best = { start, score };
  }
  return best.start;
}

/** Ranks files for a question in plain words, and gives the best lines of each. */
export async function search(
  { gitDir, indexFile }: { gitDir: string; indexFile: string },
  question: string,
  limit: number,
): Promise<Hit[]> {
  const { files, postings } = await lookUp(indexFile, [...new Set(termsOf(question))].slice(0, MAX_TERMS));
  const meanLength = files.reduce((sum, file) => sum + file.terms, 1) / files.length;
  const rarity = new Map<string, number>();
  const scores = new Map<IndexedFile, number>();
  for (const [term, list] of postings) {
    const holders = list.length / 2;
    const rare = Math.log(1 + (files.length - holders + 0.5) / (holders + 0.5));
    rarity.set(term, rare);
    for (let at = 0; at < list.length; at += 2) {
      const file = files[list[at] as number] as IndexedFile;
      const weight = list[at + 1] as number;
      const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * file.terms) / meanLength);
      scores.set(file, (scores.get(file) ?? 0) + (rare * weight) / (weight + damping));
    }
  }

  const ranked = [...scores].sort((a, b) => b[1] - a[1]).slice(0, limit);
  const hits: Hit[] = [];
  for await (const [file, text] of readFiles(
    gitDir,
    ranked.map(([file]) => file),
  )) {
    const all = linesOf(text);
    const start = bestWindow(all, rarity);
    const lines = all.slice(start, start + WINDOW_LINES);
    const score = scores.get(file as IndexedFile) ?? 0;
    hits.push({ path: file.path, startLine: start + 1, endLine: start + lines.length, score, lines });
  }
  return hits;
}
