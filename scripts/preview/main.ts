/** `npm run preview`. The stand-ins do not ship, so a preview on them is a program of the rehearsal's. */
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { Command, Option } from "commander";
import { ROOT } from "../../infra/package/root.ts";
import { publish, withPack } from "./pulumi.ts";
import { realSummary } from "./summary.ts";

const { base, stack } = new Command("npm run preview --")
  .description("Prints what this checkout would change, as Markdown, and fails if it breaks a rule of the policy pack.")
  .option("--base <REF>", "the branch to bring up on the stand-ins first", "main")
  .addOption(new Option("--stack <NAME>", "preview this real stack instead").conflicts("base"))
  .parse()
  .opts<{ base: string; stack?: string }>();

if (stack === undefined) {
  const onStandIns = spawnSync(process.execPath, [join(ROOT, "rehearsal/preview.ts"), base], { stdio: "inherit" });
  process.exitCode = onStandIns.status ?? 1;
} else {
  await publish(async () => {
    if (!stack) throw new Error("--stack needs a stack's name. `pulumi stack ls` lists yours.");
    const plan = await withPack("preview", stack, ROOT, process.env);
    return { ok: plan.ok, summary: realSummary(stack, plan) };
  });
}
