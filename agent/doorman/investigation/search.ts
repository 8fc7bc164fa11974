import { findExcerpts, mirrorsFor } from "../knowledge.ts";
import { define, MAX_OUTPUT_BYTES, mirrorNamed, type ReadOnlyTool, Refused, showLines, textArgument } from "./tool.ts";

const SHOWN = 4;
const NAMED = 8;

export const search: ReadOnlyTool = {
  definition: define(
    "search",
    "Finds the lines that best match some words or identifiers, in one repository or in all.",
    { query: { type: "string" } },
    ["query"],
  ),

  async run(input, { turn, knowledge, evidence }) {
    const [query, name] = [textArgument(input, "query"), textArgument(input, "repository")];
    if (!query) throw new Refused("Give a query.");
    const mirrors = name ? [mirrorNamed(name, knowledge.mirrors)] : mirrorsFor(query, knowledge.mirrors);
    turn.showWork(`Searching ${mirrors.length === 1 ? mirrors[0]?.name : "the repositories"}`);

    const found = await findExcerpts(query, mirrors, NAMED);
    if (found.length === 0) return "Nothing matches. Try other words, or list a folder.";
    const excerpts = found
      .slice(0, SHOWN)
      .map(({ mirror, hit }) => showLines(evidence, mirror, hit, MAX_OUTPUT_BYTES / SHOWN).text);
    const others = found
      .slice(SHOWN)
      .map(({ mirror, hit }) => `${evidence.fromCode(evidence.label(mirror, hit.path))} from line ${hit.startLine}`);
    return [...excerpts, ...(others.length > 0 ? [`Also matching, to read: ${others.join(", ")}`] : [])].join("\n\n");
  },
};
