import { MAX_FILE_BYTES } from "../repositories/authored.ts";
import { entriesAt, readFiles } from "../repositories/git.ts";
import { linesOf } from "../repositories/place.ts";
import { define, locate, MAX_OUTPUT_BYTES, numberArgument, type ReadOnlyTool, Refused, showLines } from "./tool.ts";

const MAX_LINES = 120;

export const read: ReadOnlyTool = {
  definition: define(
    "read",
    `Gives up to ${MAX_LINES} numbered lines of a file.`,
    { path: { type: "string" }, start_line: { type: "integer" }, end_line: { type: "integer" } },
    ["path"],
  ),

  async run(input, { turn, knowledge, evidence }) {
    const { mirror, path } = await locate(input, knowledge.mirrors);
    const startLine = numberArgument(input, "start_line") ?? 1;
    const wantedEnd = numberArgument(input, "end_line") ?? Infinity;
    const file = (await entriesAt(mirror, path)).find((entry) => entry.path === path);
    if (!file) throw new Refused("There is no such file. Use list or search to find it.");
    if (!file.mode.startsWith("100")) throw new Refused("That is a folder, a link or a submodule, not a file.");
    if (file.size > MAX_FILE_BYTES) throw new Refused("That file is too large to read.");
    turn.showWork(`Reading ${evidence.label(mirror, path)}`);

    for await (const [, text] of readFiles(mirror.gitDir, [file])) {
      const all = linesOf(text);
      const lines = all.slice(startLine - 1, Math.min(wantedEnd, startLine - 1 + MAX_LINES));
      if (lines.length === 0) throw new Refused(`That range is empty. The file ends at line ${all.length}.`);
      const shown = showLines(evidence, mirror, { path, startLine, lines }, MAX_OUTPUT_BYTES);
      const rest = `\nIt goes on to line ${all.length}: give start_line ${shown.endLine + 1} for more.`;
      return shown.text + (shown.endLine < all.length ? evidence.fromCode(rest) : "");
    }
    throw new Refused("That file is not text.");
  },
};
