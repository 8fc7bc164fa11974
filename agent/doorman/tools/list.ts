import type { Mirror } from "../../indexer/catalog.ts";
import { shownFiles } from "../../indexer/shown.ts";
import { define } from "../prompts.ts";
import { labelOf } from "../references.ts";
import { MAX_OUTPUT_BYTES } from "./allowance.ts";
import { inTurn, locate, numberArgument, REPOSITORY, type Reader, Refused } from "./tool.ts";

const MAX_ENTRIES = 80;

const listings = new Map<Mirror, ReturnType<typeof shownFiles>>();

/** Those who ask at once share one listing, which for a large repository takes tens of megabytes. */
function filesOf(mirror: Mirror): ReturnType<typeof shownFiles> {
  const listing = listings.get(mirror) ?? inTurn(() => shownFiles(mirror)).finally(() => listings.delete(mirror));
  listings.set(mirror, listing);
  return listing;
}

export const list: Reader = {
  definition: define("list", "Lists a folder, or without a path, the top of the repository.", {
    ...REPOSITORY,
    path: { type: "string" },
    from: { type: "integer", description: "The entry to start at." },
  }),

  async run(input, { turn, dossier: { mirrors } }) {
    const { mirror, path } = await locate(input, mirrors);
    const from = numberArgument(input, "from") ?? 1;
    const folder = path && `${path}/`;
    const inside = (await filesOf(mirror)).filter((file) => file.path.startsWith(folder));
    const entries = [...new Set(inside.map((file) => file.path.slice(folder.length).replace(/\/.*/s, "/")))];
    if (entries.length === 0) throw new Refused("There is no such folder. List the one above it.");
    turn.showWork(`Looking through ${path ? labelOf(mirrors, mirror, path) : mirror.name}`);

    let bytes = 0;
    const names = entries
      .slice(from - 1, from - 1 + MAX_ENTRIES)
      .map((entry) => labelOf(mirrors, mirror, folder + entry))
      .filter((name) => {
        bytes += Buffer.byteLength(name) + 1;
        return bytes <= MAX_OUTPUT_BYTES;
      });
    const folders = entries.filter((entry) => entry.endsWith("/")).length;
    const next = from + names.length;
    const rest = next <= entries.length ? [`Give from ${next} for more.`] : [];
    return [`${entries.length - folders} files and ${folders} folders:`, ...names, ...rest].join("\n");
  },
};
