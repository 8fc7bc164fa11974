import { Command } from "commander";
import { stackOptions } from "../stack/options.ts";

export const doctorCommand = stackOptions(new Command("doctor"))
  .description("Check the tools, settings and accounts before deploying, and show the cost. It changes nothing.")
  .option("--json", "print the checks as JSON")
  .addHelpText("after", "\nExit code: 0 if all is ok, 1 if a check failed, 2 if none failed but one could not be made.")
  .action(async (options) => (await import("./doctor.ts")).doctor(options));
