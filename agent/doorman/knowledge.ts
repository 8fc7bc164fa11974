import { statSync } from "node:fs";
import { explain } from "../contract/log.ts";
import type { Profile } from "../profile/profile.ts";
import { catalogFile, type Mirror, readCatalog } from "./repositories/catalog.ts";
import { type Hit, search } from "./repositories/search.ts";

/** All that the doorman can answer from. */
export interface Knowledge {
  profile: Profile;
  mirrors: Mirror[];
}

const LOOK_EVERY_MS = 30_000;

/** Gives the knowledge as of the mirror job's last run, and passes on that run's problems. */
export function watchKnowledge(profile: Profile, folder: string, report: (problem: string) => void): () => Knowledge {
  let knowledge: Knowledge = { profile, mirrors: [] };
  let readAsOf: number | undefined;
  const current = (): Knowledge => {
    const changedAt = statSync(catalogFile(folder), { throwIfNoEntry: false })?.mtimeMs;
    if (changedAt !== readAsOf) {
      const { mirrors, problems } = readCatalog(folder);
      [knowledge, readAsOf] = [{ profile, mirrors }, changedAt];
      problems.forEach(report);
    }
    return knowledge;
  };
  // A catalog that cannot be read must neither end the process nor every answer: the last good one serves.
  const latest = (): Knowledge => {
    try {
      return current();
    } catch (error) {
      report(`Could not read the list of repositories: ${explain(error)}`);
      return knowledge;
    }
  };
  setInterval(latest, LOOK_EVERY_MS).unref();
  return latest;
}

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

export interface Excerpt {
  mirror: Mirror;
  hit: Hit;
}

export async function findExcerpts(question: string, mirrors: Mirror[], limit: number): Promise<Excerpt[]> {
  const found: Excerpt[] = [];
  for (const mirror of mirrors) found.push(...(await search(mirror, question, limit)).map((hit) => ({ mirror, hit })));
  return found.sort((a, b) => b.hit.score - a.hit.score).slice(0, limit);
}
