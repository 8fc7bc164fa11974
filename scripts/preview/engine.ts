/**
 * `node engine.ts up|preview STACK FILE` runs that command on the current folder's project with the policy pack, and
 * writes a report to FILE. It is a process of its own because an inline program shares the environment that it runs in.
 */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type EngineEvent, LocalWorkspace, type Stack } from "@pulumi/pulumi/automation/index.js";
import { hasLanguageHost } from "./pulumi.ts";
import { reportOf } from "./summary.ts";

const [operation, stackName = "", file = ""] = process.argv.slice(2);
const workDir = process.cwd();

async function inlineStack(): Promise<Stack> {
  const { default: program } = await import("../../infra/index.ts");
  const args = { stackName, projectName: "doorman", program: async () => program() };
  const stack = await LocalWorkspace.selectStack(args, { workDir });
  // What the language host tells a pack.
  const config = Object.entries(await stack.getAllConfig()).map(([key, { value }]) => [key, value]);
  Object.assign(stack.workspace.envVars, {
    PULUMI_CONFIG: JSON.stringify(Object.fromEntries(config)),
    PULUMI_NODEJS_PROJECT: args.projectName,
    PULUMI_NODEJS_STACK: stackName.replace(/.*\//, ""),
  });
  return stack;
}

const events: EngineEvent[] = [];
let ok = false;
try {
  const stack = await (hasLanguageHost() ? LocalWorkspace.selectStack({ stackName, workDir }) : inlineStack());
  const options = {
    policyPacks: [join(import.meta.dirname, hasLanguageHost() ? "../../infra/policy" : "policy-host.sh")],
    onEvent: (event: EngineEvent) => events.push(event),
    onOutput: (text: string) => process.stdout.write(text),
    suppressOutputs: true,
    color: "never" as const,
  };
  await (operation === "up" ? stack.up(options) : stack.preview(options));
  ok = true;
} catch (error) {
  // The rest of the message repeats what has been printed.
  console.error(/stderr: (.*?)\n err\?:/s.exec(String(error))?.[1] ?? error);
}
writeFileSync(file, JSON.stringify(reportOf(ok, events)));
process.exit(0);
