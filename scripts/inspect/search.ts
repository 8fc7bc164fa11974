import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Hit, search } from "../../agent/doorman/repositories/search.ts";
import { buildIndex } from "../../agent/doorman/repositories/search-index.ts";
import type { InspectOptions } from "./commands.ts";
import { printJson, printLines, reference } from "./print.ts";
import { openRepository, temporaryFolder } from "./snapshot.ts";

const RESULTS = 10;
const PREVIEW_LINES = 4;
const PREVIEW_COLUMNS = 116;

function preview(hit: Hit): string[] {
  const lines = hit.lines.filter((line) => line.trim()).slice(0, PREVIEW_LINES);
  return [reference(hit), ...lines.map((line) => `    ${line.slice(0, PREVIEW_COLUMNS)}`)];
}

export async function showSearch(repo: string, question: string, { rev, json }: InspectOptions): Promise<void> {
  if (!question.trim()) throw new Error("The question is empty.");
  const { name, ...snapshot } = await openRepository(repo, rev);
  const indexFile = join(temporaryFolder(), "index");
  writeFileSync(indexFile, await buildIndex(snapshot));
  const hits = await search({ ...snapshot, indexFile }, question, RESULTS);
  if (json) printJson(hits.map(({ path, startLine, endLine }) => ({ path, startLine, endLine })));
  else printLines(hits.length > 0 ? hits.flatMap(preview) : [`Nothing in ${name} matches the question.`]);
}
