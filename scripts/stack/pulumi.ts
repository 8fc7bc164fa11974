import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { attach, execute } from "../../infra/execute.ts";
import type { StackOptions } from "./options.ts";

export function projectFolder({ cwd = "." }: StackOptions): string {
  if (existsSync(join(cwd, "Pulumi.yaml"))) return resolve(cwd);
  throw new Error(`${resolve(cwd)} holds no Pulumi.yaml. Go to the project's folder, or name it with --cwd.`);
}

function flags(options: StackOptions): string[] {
  return ["--cwd", projectFolder(options), ...(options.stack ? ["--stack", options.stack] : [])];
}

/** Runs Pulumi on the stack and gives what it printed. */
export async function pulumi(options: StackOptions, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await execute("pulumi", [...args, ...flags(options), "--non-interactive"]);
  if (status === 0) return stdout.toString();
  if (/no stack (named|selected)/.test(stderr)) {
    const missing = options.stack ? `There is no stack named ${options.stack}` : "No stack is selected";
    throw new Error(`${missing}. \`pulumi stack ls\` lists yours; name one with --stack.`);
  }
  throw new Error(`\`pulumi ${args[0]}\` failed: ${stderr.trim().replace(/^error: /, "")}`);
}

/** Runs Pulumi on the stack in the owner's terminal, and tells whether it succeeded. */
export async function pulumiInTerminal(options: StackOptions, ...args: string[]): Promise<boolean> {
  return (await attach("pulumi", [...args, ...flags(options)])) === 0;
}
