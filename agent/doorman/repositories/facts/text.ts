import { lineAt, linesOf, type Place } from "../place.ts";

/** The text of some files, by path, nearest to the root first. */
export type Texts = Map<string, string>;

export function lineOf(path: string, line: number): Place {
  return { path, startLine: line, endLine: line };
}

export function lineAround(path: string, text: string, offset: number): Place {
  return lineOf(path, lineAt(text, offset));
}

export function wholeFile(path: string, text: string): Place {
  return { path, startLine: 1, endLine: linesOf(text).length };
}

/** Makes a repository's text fit to stand in a sentence of ours: one line, bounded, with no control character, link or address. */
export function quotable(text: string, limit: number): string {
  const words = text.split(/[\p{C}\s`]+/u).map((word) => (/:\/\/|@[\w-]+\.[a-z]/i.test(word) ? "…" : word));
  const characters = [...words.join(" ").trim()];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join("")}…` : characters.join("");
}

/** Adds up amounts by name, largest first. */
export function ranked(amounts: [string, number][]): [string, number][] {
  const totals = new Map<string, number>();
  for (const [name, amount] of amounts) totals.set(name, (totals.get(name) ?? 0) + amount);
  return [...totals].sort((a, b) => b[1] - a[1]);
}

/** Undefined for what is not JSON: one broken manifest must not cost a repository its other facts. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function jsonSection(text: string, key: string): Record<string, unknown> {
  const section = Object(parseJson(text))[key];
  return section && typeof section === "object" ? section : {};
}
