import type { Command } from "commander";
import { Settings } from "../../infra/settings/settings.ts";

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

export interface TargetOptions extends StackOptions {
  demo?: boolean;
  state?: string;
}

export const DEMO_STATE = ".doorman/demo";
/** In the demo's state folder: how to reach its secretary. */
export const DEMO_ACCESS_FILE = "secretary-access.json";
/** Beside it: where its site and IRC listen, and under which nicks. */
export const DEMO_PLACE_FILE = "place.json";

/** The box and the unit behind each name that `doorman logs` takes. */
export const LOGS = {
  doorman: ["edge", "doorman"],
  ergo: ["edge", "ergochat"],
  nginx: ["edge", "nginx"],
  mirror: ["edge", "doorman-mirror"],
  pages: ["edge", "doorman-pages"],
  certbot: ["edge", "certbot"],
  secretary: ["office", "secretary"],
  backup: ["office", "secretary-backup"],
} as const;

/** For a command that works on a stack and on the demo. */
export function targetOptions(command: Command): Command {
  return stackOptions(command)
    .option("--demo", "the running demo, instead of a stack")
    .option("--state <DIR>", "the demo that keeps its state there");
}

/** Never from the SDK's own variables or files, so that nobody spends money by surprise. */
export function keyFromEnvironment(): string | undefined {
  if (!process.env.DOORMAN_API_KEY) return undefined;
  const { data, error } = Settings.shape.anthropicKey.safeParse(process.env.DOORMAN_API_KEY);
  if (error) throw new Error(`DOORMAN_API_KEY ${error.issues[0]?.message}.`);
  return data;
}
