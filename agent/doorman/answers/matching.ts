import { termsOf } from "../repositories/terms.ts";

const MATCHES = 2;

/** The paragraphs that share the most of a question's rarer words. */
export function bestMatches(question: string, paragraphs: string[]): string[] {
  const wanted = new Set(termsOf(question));
  const shared = paragraphs.map((paragraph) => new Set(termsOf(paragraph).filter((term) => wanted.has(term))));
  const weights = new Map([...wanted].map((term) => [term, 1 / shared.filter((terms) => terms.has(term)).length]));
  return paragraphs
    .map((text, index) => ({
      text,
      score: [...(shared[index] ?? [])].reduce((sum, term) => sum + (weights.get(term) ?? 0), 0),
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MATCHES)
    .map(({ text }) => text);
}
