import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { Command, Option } from "commander";
import { explain } from "../../agent/contract/log.ts";
import { previewOnStandIns, previewRealStack } from "./previews.ts";
import { realSummary, standInSummary } from "./summary.ts";

const { base, stack } = new Command("npm run preview --")
  .description("Prints what this checkout would change, as Markdown, and fails if it breaks a rule of the policy pack.")
  .option("--base <REF>", "the branch to bring up on the stand-ins first", "main")
  .addOption(new Option("--stack <NAME>", "preview this real stack instead").conflicts("base"))
  .parse()
  .opts<{ base: string; stack?: string }>();

async function preview(): Promise<{ ok: boolean; summary: string }> {
  if (stack !== undefined) {
    if (!stack) throw new Error("--stack needs a stack's name. `pulumi stack ls` lists yours.");
    const plan = await previewRealStack(stack);
    return { ok: plan.ok, summary: realSummary(stack, plan) };
  }
  const runs = await previewOnStandIns(base);
  return { ok: runs.plan.ok && runs.fromNothing.ok, summary: standInSummary(runs) };
}

function publish(summary: string): void {
  const { GITHUB_STEP_SUMMARY, GITHUB_OUTPUT } = process.env;
  // No text in the summary can know this mark, and so none can end the output and set another.
  const end = randomUUID();
  process.stdout.write(summary);
  if (GITHUB_STEP_SUMMARY) appendFileSync(GITHUB_STEP_SUMMARY, summary);
  if (GITHUB_OUTPUT) appendFileSync(GITHUB_OUTPUT, `summary<<${end}\n${summary}${end}\n`);
}

try {
  const { ok, summary } = await preview();
  publish(summary);
  process.exitCode = ok ? 0 : 1;
} catch (error) {
  console.error(explain(error));
  process.exitCode = 1;
}
