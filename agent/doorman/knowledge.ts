import type { Profile } from "../profile/profile.ts";
import type { Mirror } from "./repositories/catalog.ts";
import { type Hit, search } from "./repositories/search.ts";

/** All that the doorman can answer from. */
export interface Knowledge {
  profile: Profile;
  mirrors: Mirror[];
}

const EXCERPTS = 3;

export function mentioned<T extends { name: string }>(question: string, things: T[]): T[] {
  const words = (text: string): string =>
    ` ${text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim()} `;
  return things.filter(({ name }) => words(question).includes(words(name)));
}

/** The repositories that a question names, or else all of them. */
export function mirrorsFor(question: string, mirrors: Mirror[]): Mirror[] {
  const named = mentioned(question, mirrors);
  return named.length > 0 ? named : mirrors;
}

export async function findExcerpts(question: string, mirrors: Mirror[]): Promise<{ mirror: Mirror; hit: Hit }[]> {
  const found = [];
  for (const mirror of mirrorsFor(question, mirrors)) {
    found.push(...(await search(mirror, question, EXCERPTS)).map((hit) => ({ mirror, hit })));
  }
  return found.sort((a, b) => b.hit.score - a.hit.score).slice(0, EXCERPTS);
}
