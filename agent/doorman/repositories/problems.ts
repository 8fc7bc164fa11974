/** What the owner is told. A sentence stays the same while its cause does, so that it need be told only once. */
import type { Source } from "./sources.ts";
import type { Trouble } from "./trouble.ts";

function remedy({ kind }: Trouble, { discovered }: Source): string {
  const drop = discovered ? "list the ones you want under repos in place of github" : "take it out of the profile";
  return {
    missing: `Correct its address, or ${drop}.`,
    private: `Make it public, correct its address, or ${drop}.`,
    empty: `Commit to its default branch, or ${drop}.`,
    oversized: `Take the largest files out of its newest commit, or ${drop}.`,
    full: `Make room by mirroring fewer repositories, or ${drop}.`,
    slow: `The next refresh tries again; if that fails too, ${drop}.`,
    late: "The next refresh goes on from here.",
    other: `The next refresh tries again; if that fails too, check its address or ${drop}.`,
  }[kind];
}

export function couldNotMirror(source: Source, trouble: Trouble, keptCommit: string | undefined): string {
  const stays = keptCommit ? ` The copy of ${keptCommit.slice(0, 7)} stays.` : "";
  return `Could not mirror ${source.name} from ${source.location}: ${trouble.message}.${stays} ${remedy(trouble, source)}`;
}

export function hasMoved({ name, location }: Source, movedTo: string): string {
  return `${name} has moved from ${location} to ${movedTo}. Put the new address in the profile, before another repository takes the old one.`;
}
