import type { Mirror } from "../../indexer/catalog.ts";
import { type Hit, search as searchMirror } from "../../indexer/search/search.ts";
import { mentions } from "../../runtime/text.ts";
import { define } from "../prompts.ts";
import { labelOf } from "../references.ts";
import { MAX_OUTPUT_BYTES } from "./allowance.ts";
import { mirrorNamed, REPOSITORY, type Reader, Refused, showLines, textArgument } from "./tool.ts";

const SHOWN = 4;
const NAMED = 8;

/** The repositories that a query names, or else all of them. */
function mirrorsFor(query: string, mirrors: Mirror[]): Mirror[] {
  const named = mirrors.filter(({ name }) => mentions(query, name));
  return named.length > 0 ? named : mirrors;
}

export const search: Reader = {
  definition: define(
    "search",
    "Finds the lines that best match some words or identifiers, in one repository or in all. It does not tell who wrote them.",
    { ...REPOSITORY, query: { type: "string" } },
    ["query"],
  ),

  async run(input, { turn, dossier, places }) {
    const [query, name] = [textArgument(input, "query"), textArgument(input, "repository")];
    if (!query) throw new Refused("Give a query.");
    const mirrors = name ? [mirrorNamed(name, dossier.mirrors)] : mirrorsFor(query, dossier.mirrors);
    const where = mirrors.length === 1 ? mirrors[0]?.name : "the repositories";
    turn.showWork(`Searching ${where}`);

    const found: [Mirror, Hit][] = [];
    const unread: string[] = [];
    for (const mirror of mirrors) {
      const hits = await searchMirror(mirror, query, NAMED).catch(() => void unread.push(mirror.name));
      for (const hit of hits ?? []) found.push([mirror, hit]);
    }
    if (found.length === 0 && unread.length > 0) throw new Error(`Could not search ${unread.join(", ")}.`);
    if (found.length === 0) return `Nothing in ${where} matches "${query}". Try other words, or list a folder.`;
    found.sort((a, b) => b[1].score - a[1].score);
    const excerpts = found
      .slice(0, SHOWN)
      .map(([mirror, hit]) => showLines(places, mirror, hit, MAX_OUTPUT_BYTES / SHOWN).text);
    const others = found
      .slice(SHOWN, NAMED)
      .map(([mirror, hit]) => `${labelOf(dossier.mirrors, mirror, hit.path)} from line ${hit.startLine}`);
    return [...excerpts, ...(others.length > 0 ? [`Also matching, to read: ${others.join(", ")}`] : [])].join("\n\n");
  },
};
