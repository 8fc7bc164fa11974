import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import type { Server } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { explain } from "../agent/contract/log.ts";
import { interruption, Processes } from "../scripts/demo/processes.ts";
import { CHECKS, deploys } from "./check/checks.ts";
import type { Choices } from "./choices.ts";
import { chooseDrills } from "./drills/harness/drill.ts";
import { loadDrills } from "./drills/harness/load.ts";
import { up } from "./drills/harness/owner.ts";
import { runDrills } from "./drills/harness/runner.ts";
import { modelAnswers } from "./drills/harness/visitor.ts";
import { type Lab, startLab } from "./lab.ts";
import { accelerator } from "./machines/machines.ts";
import { minutes, showProgress } from "./progress.ts";
import { commandProviderFolder, hasLanguageHost } from "./pulumi-plugins.ts";
import { openWindow } from "./window.ts";

const [{ check, drill, bare }, window] = (await once(process, "message")) as [Choices, Server];
const folder = join(import.meta.dirname, "../.doorman", check ? "check" : drill ? "drills" : "rehearsal");
const image = bare ? "bare" : "baked";
const processes = new Processes();

async function rehearse(): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  console.log(
    `Program:  ${hasLanguageHost() ? "plain `pulumi up`, with Pulumi's Node language host" : "inline, because this Pulumi has no Node language host"}`,
  );
  console.log(
    `Commands: ${commandProviderFolder() ? "Pulumi's command provider" : "a stand-in that uses OpenSSH, because the command provider is not installed"}`,
  );
  console.log(`Machines: qemu with ${accelerator()}, from a ${image} image. Logs are in ${folder}`);
  const lab = await startLab(folder, process.env.DOORMAN_TOOLS ?? "", image, processes);
  lab.stack.onOutput = showProgress(join(folder, "pulumi.log"));

  await (check ? runCheck(lab) : drill ? deployAndDrill(lab, drill) : stayUp(lab));
}

async function runCheck(lab: Lab): Promise<void> {
  const began = performance.now();
  for (const [index, { title, run }] of CHECKS.entries()) {
    const started = performance.now();
    console.log(`\n${index + 1}. ${title}`);
    await run(lab);
    console.log(`   ok, in ${minutes(performance.now() - started)}`);
  }
  console.log(`\nThe check took ${minutes(performance.now() - began)}.\n${CHECKS.length} passed, 0 failed`);
}

async function runNamed(lab: Lab, words: string[]): Promise<string[]> {
  return runDrills(await loadDrills(chooseDrills(words)), lab, { serves: modelAnswers, deploy: up });
}

async function deployAndDrill(lab: Lab, words: string[]): Promise<void> {
  await deploys(lab);
  const failures = await runNamed(lab, words);
  if (failures.length > 0) throw new Error(failures.join(", "));
}

async function stayUp(lab: Lab): Promise<void> {
  await deploys(lab).catch((error) => {
    // Servers on which it failed are worth looking at too.
    if (lab.hetzner.servers.all.length < 2) throw error;
    failed(error);
  });
  console.log(`${openWindow(lab, window)}\nTo run drills on it, type their names.`);
  for await (const line of createInterface({ input: process.stdin })) {
    const words = line.match(/\S+/g);
    if (words) await runNamed(lab, words).catch(failed);
  }
  return processes.failure;
}

const interrupted = interruption().then(() => (check || drill ? 1 : 0));
const failed = (error: unknown): number => {
  console.error(`FAILED: ${explain(error)}`);
  return 1;
};
const status = await Promise.race([interrupted, Promise.race([rehearse(), processes.failure]).then(() => 0, failed)]);
await processes.stop();
process.exit(status);
