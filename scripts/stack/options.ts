import type { Command } from "commander";

export interface StackOptions {
  stack?: string;
  cwd?: string;
}

/** Adds the two flags by which Pulumi's own commands find a stack. */
export function stackOptions(command: Command): Command {
  return command
    .option("-s, --stack <NAME>", "the Pulumi stack; by default the selected one")
    .option("-C, --cwd <DIR>", "the folder that holds Pulumi.yaml; by default the current one");
}
