import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo, Server } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { explain } from "../agent/runtime/program.ts";
import { shellQuoted } from "../infra/boxes/files.ts";
import { hasLanguageHost } from "../scripts/preview/pulumi.ts";
import { interruption, Processes } from "../scripts/processes.ts";
import type { Choices } from "./choices.ts";
import { CHECKS, deploys, retires } from "./drills/check/checks.ts";
import { chooseDrills, type Drill, loadDrills } from "./drills/harness/drill.ts";
import { up, useOneServer } from "./drills/harness/owner.ts";
import { minutes, runDrills, showProgress } from "./drills/harness/runner.ts";
import { modelAnswers } from "./drills/harness/visitor.ts";
import { type Lab, startLab } from "./machines/lab.ts";
import { accelerator } from "./machines/machines.ts";
import { sshArguments } from "./machines/ssh.ts";
import { commandProviderFolder } from "./support/stack.ts";

/** Lets the user's browser and terminal into the namespace, and says how. */
export function openWindow(lab: Lab, socket: Server): string {
  const address = `http://127.0.0.1:${(socket.address() as AddressInfo).port}`;
  const disguise = ({ headers }: IncomingMessage): void => {
    headers.host = lab.settings.hostname;
    if (headers.origin === address) headers.origin = lab.site;
  };
  lab.internet.proxy.attach(createServer().on("request", disguise).on("upgrade", disguise), true).listen(socket);

  const ownUsers = !readFileSync("/proc/self/uid_map", "utf8").includes("4294967295");
  const user = ownUsers ? ["--user", "--preserve-credentials"] : [];
  const enter = ["nsenter", `--target=${process.pid}`, "--net", "--mount", ...user];
  const script = (name: string, command: string[]): string => {
    writeFileSync(
      join(lab.folder, name),
      `#!/bin/sh\nexec ${[...enter, ...command].map(shellQuoted).join(" ")} "$@"\n`,
      { mode: 0o700 },
    );
    return join(lab.folder, name);
  };
  const variables = Object.entries(lab.stack.variables).map(([name, value]) => `${name}=${value}`);
  return `
The rehearsal is up. Ctrl-C ends it.
  The site      ${address}
  The edge      ${script("edge", ["ssh", ...sshArguments(lab.folder, lab.connection("edge"))])}
  The office    ${script("office", ["ssh", ...sshArguments(lab.folder, lab.connection("office"))])}
  Any command   ${script("inside", ["env", `--chdir=${lab.stack.folder}`, ...variables])} pulumi stack`;
}

const [{ check, drill, bare, oneServer }, window] = (await once(process, "message")) as [Choices, Server];
const folder = join(import.meta.dirname, "../.doorman", check ? "check" : drill ? "drills" : "rehearsal");
const image = bare ? "bare" : "baked";
const processes = new Processes();

async function rehearse(): Promise<void> {
  const drills = await drillsNamed(drill ?? []);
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
  if (oneServer) await useOneServer(lab);

  await (check ? runCheck(lab, drills) : drill ? deployAndDrill(lab, drills) : stayUp(lab));
}

async function runCheck(lab: Lab, drills: Map<string, Drill>): Promise<void> {
  const began = performance.now();
  let failures: string[] = [];
  for (const [index, { title, run }] of CHECKS.entries()) {
    if (run === retires && drills.size > 0) failures = await runOn(lab, drills);
    const started = performance.now();
    console.log(`\n${index + 1}. ${title}`);
    await run(lab);
    console.log(`   ok, in ${minutes(performance.now() - started)}`);
  }
  if (failures.length > 0) throw new Error(failures.join(", "));
  console.log(`\nThe check took ${minutes(performance.now() - began)}.\n${CHECKS.length} passed, 0 failed`);
}

/** "all" means those for this layout. */
async function drillsNamed(words: string[]): Promise<Map<string, Drill>> {
  const drills = await loadDrills(chooseDrills(words));
  for (const [name, { needsOneServer }] of drills) {
    if (needsOneServer === oneServer) continue;
    if (words.includes(name)) throw new Error(`${name} runs only ${oneServer ? "without" : "with"} --one-server.`);
    drills.delete(name);
  }
  return drills;
}

function runOn(lab: Lab, drills: Map<string, Drill>): Promise<string[]> {
  return runDrills(drills, lab, { serves: modelAnswers, deploy: up });
}

async function deployAndDrill(lab: Lab, drills: Map<string, Drill>): Promise<void> {
  if (![...drills.values()].some(({ startsOver }) => startsOver)) await deploys(lab);
  const failures = await runOn(lab, drills);
  if (failures.length > 0) throw new Error(failures.join(", "));
}

async function stayUp(lab: Lab): Promise<void> {
  await deploys(lab).catch((error) => {
    // Servers on which it failed are worth looking at too.
    if (lab.hetzner.servers.all.length < lab.boxes().length) throw error;
    failed(error);
  });
  console.log(`${openWindow(lab, window)}\nTo run drills on it, type their names.`);
  for await (const line of createInterface({ input: process.stdin })) {
    const words = line.match(/\S+/g);
    if (words)
      await drillsNamed(words)
        .then((drills) => runOn(lab, drills))
        .catch(failed);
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
