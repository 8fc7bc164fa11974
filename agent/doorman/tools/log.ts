import { commitLog, MAX_COMMITS } from "../../indexer/history/lookup.ts";
import { clip } from "../../runtime/text.ts";
import { define } from "../prompts.ts";
import { historyReference } from "../references.ts";
import { locate, REPOSITORY, type Reader, textArgument } from "./tool.ts";

export const log: Reader = {
  definition: define("log", `Gives the latest ${MAX_COMMITS} commits that match, and whether each is the owner's.`, {
    ...REPOSITORY,
    path: { type: "string", description: "A file or a folder." },
    words: { type: "string", description: "All must be in the commit's subject." },
    owner_only: { type: "boolean" },
  }),

  async run(input, { turn, dossier }) {
    const { mirror, path } = await locate(input, dossier.mirrors);
    if (!mirror.logFile) return `The log of ${mirror.name} is not available.`;
    turn.showWork(`Reading the history of ${mirror.name}`);
    const [words, ownerOnly] = [textArgument(input, "words"), (input as { owner_only?: unknown }).owner_only === true];
    const commits = await commitLog(mirror, { path, words, ownerOnly });
    const by = (byOwner: boolean | undefined): string =>
      byOwner ? "the owner" : byOwner === false ? "another" : "unknown";
    const filters = [
      path && `touch ${path}`,
      words && `have "${words}" in the subject`,
      ownerOnly && "are the owner's",
    ];
    return [
      `The latest commits of ${mirror.name} (${historyReference(mirror)}) that ${filters.filter(Boolean).join(" and ") || "there are"}${mirror.history.complete ? "" : ", from a history that is cut short"}:`,
      ...commits.map(({ date, subject, byOwner }) => `${date}, by ${by(byOwner)}: ${clip(subject, 100)}`),
      commits.length < MAX_COMMITS
        ? "There are no others."
        : "There may be older ones. Give a path or words to narrow it.",
    ].join("\n");
  },
};
