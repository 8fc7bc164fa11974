/** Why a repository cannot be had. A sentence stays the same while its cause does, so that the owner is told only once. */
import { explain } from "../runtime/program.ts";
import type { Source } from "./sources.ts";

/** Why a repository cannot be had, in words for its owner. The message follows the repository's name. */
export class Problem extends Error {
  readonly kind: "missing" | "gone" | "private" | "empty" | "oversized" | "full" | "slow" | "late" | "other";

  constructor(kind: Problem["kind"], message: string) {
    super(message);
    this.kind = kind;
  }

  /** Whether it may be over at the next try, and so says nothing about the repository. */
  get mayPass(): boolean {
    return ["slow", "late", "other"].includes(this.kind);
  }

  /** Whether the host says that the repository is not for the public, which no outage or rate limit does. */
  get withdraws(): boolean {
    return ["gone", "private"].includes(this.kind);
  }
}

/** Reads git's complaint, which is in English because we run it so. */
export function problemOf(error: unknown): Problem {
  if (error instanceof Problem) return error;
  const complaint = explain(error);
  // GitHub asks for a password in both cases, so as not to tell which private repositories exist.
  if (/could not read Username|Authentication failed|returned error: 401/.test(complaint))
    return new Problem("private", "it is private or does not exist");
  if (/^fatal: repository 'http.*' not found|returned error: 4(04|10)/m.test(complaint))
    return new Problem("gone", "it does not exist");
  if (/returned error: 451/.test(complaint)) return new Problem("gone", "its host blocks it for legal reasons");
  if (/(not appear to be|not) a git repository|invalid gitfile/.test(complaint))
    return new Problem("missing", "there is no git repository there");
  if (/dubious ownership/.test(complaint)) return new Problem("other", "it belongs to another user of this machine");
  if (/promisor remote/.test(complaint)) return new Problem("other", "it is a partial clone that lacks some files");
  if (/spawn git ENOENT/.test(complaint)) return new Problem("other", "git is not installed");
  const line = /^(?:fatal|error): (?:unable to access '.*?': )?(.*)/m.exec(complaint)?.[1] ?? complaint;
  return new Problem("other", line.replace(/\s+/g, " ").replace(/\.$/, "").slice(0, 200));
}

function remedy({ kind }: Problem, { discovered }: Source): string {
  const drop = discovered ? "list the ones you want under repos in place of github" : "take it out of the profile";
  return {
    missing: `Correct its address, or ${drop}.`,
    gone: `Correct its address, or ${drop}.`,
    private: `Make it public, correct its address, or ${drop}.`,
    empty: `Commit to its default branch, or ${drop}.`,
    oversized: `Take the largest files out of its newest commit, or ${drop}.`,
    full: `Make room by mirroring fewer repositories, or ${drop}.`,
    slow: `The next refresh tries again; if that fails too, ${drop}.`,
    late: "The next refresh goes on from here.",
    other: `The next refresh tries again; if that fails too, check its address or ${drop}.`,
  }[kind];
}

export function couldNotMirror(source: Source, problem: Problem, keptCommit: string | undefined): string {
  const stays = keptCommit ? ` The copy of ${keptCommit.slice(0, 7)} stays.` : "";
  const fate = problem.withdraws ? " Any copy of it is withdrawn." : stays;
  return `Could not mirror ${source.name} from ${source.location}: ${problem.message}.${fate} ${remedy(problem, source)}`;
}

export function hasMoved({ name, location }: Source, movedTo: string): string {
  return `${name} has moved from ${location} to ${movedTo}. Put the new address in the profile, before another repository takes the old one.`;
}

export function couldNotReadHistory(name: string, { message, mayPass }: Problem, earlierStays: boolean): string {
  const outcome = earlierStays
    ? "Its newest commits are not counted"
    : "Visitors are told that your part in it is unknown";
  return `Could not read the history of ${name}: ${message}. ${outcome}.${mayPass ? " The next refresh tries again." : ""}`;
}

export function isShallow(name: string): string {
  return `${name} is a shallow clone, so visitors are told that your part in it is unknown. Run \`git fetch --unshallow\` in it.`;
}

export function hasNoOwnCommit(name: string, likely: string[]): string {
  const advice =
    likely.length > 0 ? ` If one of these is you, add it to identities in the profile: ${likely.join(", ")}.` : "";
  return `${name} has no commit of yours, so visitors are told that your part in it is unknown.${advice}`;
}
