import { readFiles } from "./git.ts";
import { linesOf, type Place } from "./place.ts";
import { keysOf } from "./ranking/evidence.ts";
import { lookUp } from "./ranking/index-file.ts";
import { parseQuestion } from "./ranking/question.ts";
import { rank } from "./ranking/rank.ts";

export interface Hit extends Place {
  /** Relative to what the question could score, so that hits from several repositories can be merged. */
  score: number;
  lines: string[];
}

/** Ranges of lines for a question in plain words, best first. */
export async function search(
  { gitDir, indexFile }: { gitDir: string; indexFile: string },
  text: string,
  limit: number,
): Promise<Hit[]> {
  const question = parseQuestion(text);
  if (question.words.size === 0) return [];
  const ranked = rank(await lookUp(indexFile, keysOf(question)), question, limit);
  const linesByPath = new Map<string, string[]>();
  for await (const [{ path }, content] of readFiles(gitDir, [...new Set(ranked.map(({ file }) => file))])) {
    linesByPath.set(path, linesOf(content));
  }
  return ranked.map(({ file: { path }, from, to, score }) => {
    const lines = linesByPath.get(path)?.slice(from, to) ?? [];
    return { path, startLine: from + 1, endLine: from + lines.length, score, lines };
  });
}
