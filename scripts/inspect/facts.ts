import { computeFacts } from "../../agent/doorman/repositories/facts/facts.ts";
import { describe } from "../../agent/doorman/repositories/facts/statements.ts";
import type { InspectOptions } from "./commands.ts";
import { printJson, printLines, reference } from "./print.ts";
import { openRepository } from "./snapshot.ts";

export async function showFacts(repo: string, { rev, json }: InspectOptions): Promise<void> {
  const { name, ...snapshot } = await openRepository(repo, rev);
  const facts = await computeFacts(snapshot);
  if (json) printJson(facts);
  else printLines([`${name} at ${snapshot.commit.slice(0, 7)}`, ...Object.values(describe(name, facts, reference))]);
}
