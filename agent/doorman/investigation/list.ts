import { entriesAt } from "../repositories/git.ts";
import { define, locate, MAX_OUTPUT_BYTES, numberArgument, type ReadOnlyTool, Refused } from "./tool.ts";

const MAX_ENTRIES = 80;
const FOLDER_MODE = "040000";

export const list: ReadOnlyTool = {
  definition: define(
    "list",
    "Lists a folder, or without a path, the top of the repository.",
    { path: { type: "string" }, from: { type: "integer", description: "The entry to start at." } },
    [],
  ),

  async run(input, { turn, knowledge, evidence }) {
    const { mirror, path } = await locate(input, knowledge.mirrors);
    const from = numberArgument(input, "from") ?? 1;
    const entries = await entriesAt(mirror, path && `${path}/`);
    if (entries.length === 0) throw new Refused("There is no such folder. List the one above it.");
    turn.showWork(`Looking through ${path ? evidence.label(mirror, path) : mirror.name}`);

    let bytes = 0;
    const names = entries
      .slice(from - 1, from - 1 + MAX_ENTRIES)
      .map((entry) => evidence.label(mirror, entry.path) + (entry.mode === FOLDER_MODE ? "/" : ""))
      .filter((name) => {
        bytes += Buffer.byteLength(name) + 1;
        return bytes <= MAX_OUTPUT_BYTES;
      });
    const folders = entries.filter(({ mode }) => mode === FOLDER_MODE).length;
    const next = from + names.length;
    const rest = next <= entries.length ? `\nGive from ${next} for more.` : "";
    return evidence.fromCode([`${entries.length - folders} files and ${folders} folders:`, ...names].join("\n")) + rest;
  },
};
