import { Command } from "commander";
import { type StackOptions, stackOptions } from "../stack/options.ts";

export const purgeCommand = stackOptions(new Command("purge"))
  .description("After `pulumi destroy`, delete what it kept: the edge, its addresses, our records, rules and grants.")
  .option("-y, --yes", "do not ask")
  .action(async (options: StackOptions & { yes?: boolean }) => (await import("./purge.ts")).purge(options));
