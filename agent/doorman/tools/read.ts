import { type Authorship, authorship } from "../../indexer/history/lookup.ts";
import { shownLines } from "../../indexer/shown.ts";
import { define } from "../prompts.ts";
import { labelOf } from "../references.ts";
import { MAX_OUTPUT_BYTES } from "./allowance.ts";
import { inTurn, locate, numberArgument, REPOSITORY, type Reader, Refused, showLines } from "./tool.ts";

const MAX_LINES = 120;
const WRITERS: Record<Authorship, string> = { owner: "the owner", other: "others", unknown: "it is unknown who" };

/** As "the owner wrote lines 1-4, 9; others wrote lines 5-8". */
function whoWrote(authors: Authorship[], startLine: number): string {
  const runs = new Map<Authorship, string[]>();
  for (let from = 0, to = 0; from < authors.length; from = ++to) {
    const author = authors[from] as Authorship;
    while (authors[to + 1] === author) to++;
    runs.set(author, [...(runs.get(author) ?? []), `${startLine + from}${to > from ? `-${startLine + to}` : ""}`]);
  }
  return [...runs].map(([author, ranges]) => `${WRITERS[author]} wrote lines ${ranges.join(", ")}`).join("; ");
}

export const read: Reader = {
  definition: define(
    "read",
    `Gives up to ${MAX_LINES} numbered lines of a file, and which of them the owner wrote. A line counts for the authors and co-authors of its last change, so say "worked on" of scattered lines.`,
    { ...REPOSITORY, path: { type: "string" }, start_line: { type: "integer" }, end_line: { type: "integer" } },
    ["path"],
  ),

  async run(input, { turn, dossier, places }) {
    const { mirror, path } = await locate(input, dossier.mirrors);
    const startLine = numberArgument(input, "start_line") ?? 1;
    const wantedEnd = numberArgument(input, "end_line") ?? Infinity;
    const all = await inTurn(() => shownLines(mirror, path));
    if (!all)
      throw new Refused(
        "There is no such file that can be read: it is missing, withheld, binary or too large. Use list or search to find one.",
      );
    turn.showWork(`Reading ${labelOf(dossier.mirrors, mirror, path)}`);
    const lines = all.slice(startLine - 1, Math.min(wantedEnd, startLine - 1 + MAX_LINES));
    if (lines.length === 0) throw new Refused(`That range is empty. The file ends at line ${all.length}.`);
    const { text, endLine } = showLines(places, mirror, { path, startLine, lines }, MAX_OUTPUT_BYTES);
    const authors = whoWrote(await authorship(mirror, { path, startLine, endLine }), startLine);
    const rest =
      endLine < all.length ? ` It goes on to line ${all.length}: give start_line ${endLine + 1} for more.` : "";
    return `${text}\nBy git's record, ${authors}.${rest}`;
  },
};
