import { lineAt, linesOf, type Place } from "../git.ts";

/** The text of some files, by path, nearest to the root first. */
export type Texts = Map<string, string>;

/** As many lines as a visitor is shown at once. */
export const MAX_CITED_LINES = 40;

export function lineAround(path: string, text: string, offset: number): Place {
  const line = lineAt(text, offset);
  return { path, startLine: line, endLine: line };
}

export function wholeFile(path: string, text: string): Place {
  return { path, startLine: 1, endLine: linesOf(text).length };
}

export function opening(path: string, text: string): Place {
  return { path, startLine: 1, endLine: Math.min(linesOf(text).length, MAX_CITED_LINES) };
}

/** A version is none, as in "vary@1.x". */
const LINK_OR_ADDRESS = /:\/\/|@(?!v?\d+(\.\d|\.?x\b))[\p{L}\d_.-]+\.\p{L}/iu;

/** Makes a repository's text fit to stand in a sentence of ours: one line, bounded, with no control character, link or address. */
export function quotable(text: string, limit: number): string {
  const words = text.split(/[\p{C}\s`]+/u).map((word) => (LINK_OR_ADDRESS.test(word) ? "…" : word));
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
