import { Command } from "commander";
import { targetOptions } from "../owner/options.ts";

export const statusCommand = targetOptions(new Command("status"))
  .description("Check what is running, or what a retirement has left. It costs nothing.")
  .option("--json", "print the checks as JSON")
  .option("--changes <FILE>", "for cron: print only what has changed since the run that wrote this file")
  .addHelpText("after", "\nExit code: 0 if all is ok, 1 if a check failed, 2 if none failed but one could not be made.")
  .action(async (options) => (await import("./status.ts")).status(options));
