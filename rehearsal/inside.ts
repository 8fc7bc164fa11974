import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import type { Server } from "node:net";
import { join } from "node:path";
import { explain } from "../agent/contract/log.ts";
import { interruption, Processes } from "../scripts/demo/processes.ts";
import { CHECKS, deploys } from "./check/checks.ts";
import { startLab } from "./lab.ts";
import { accelerator } from "./machines/machines.ts";
import { minutes, showProgress } from "./progress.ts";
import { commandProviderFolder, hasLanguageHost } from "./pulumi-plugins.ts";
import { openWindow } from "./window.ts";

const [{ check }, window] = (await once(process, "message")) as [{ check?: true }, Server];
const folder = join(import.meta.dirname, "../.doorman", check ? "check" : "rehearsal");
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
  console.log(`Machines: qemu with ${accelerator()}. Logs are in ${folder}`);
  const lab = await startLab(folder, process.env.DOORMAN_TOOLS ?? "", processes);
  lab.stack.onOutput = showProgress(join(folder, "pulumi.log"));

  if (!check) {
    await deploys(lab).catch((error) => {
      // Servers on which it failed are worth looking at too.
      if (lab.hetzner.servers.all.length < 2) throw error;
      console.error(`FAILED: ${explain(error)}`);
    });
    console.log(openWindow(lab, window));
    return processes.failure;
  }
  const began = performance.now();
  for (const [index, { title, run }] of CHECKS.entries()) {
    const started = performance.now();
    console.log(`\n${index + 1}. ${title}`);
    await run(lab);
    console.log(`   ok, in ${minutes(performance.now() - started)}`);
  }
  console.log(`\nThe check took ${minutes(performance.now() - began)}.\n${CHECKS.length} passed, 0 failed`);
}

const interrupted = interruption().then(() => (check ? 1 : 0));
const failed = (error: unknown): number => {
  console.error(`FAILED: ${explain(error)}`);
  return 1;
};
const status = await Promise.race([interrupted, Promise.race([rehearse(), processes.failure]).then(() => 0, failed)]);
await processes.stop();
process.exit(status);
