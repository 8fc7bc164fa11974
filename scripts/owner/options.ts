import type { Command } from "commander";
import { type StackOptions, stackOptions } from "../stack/options.ts";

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
