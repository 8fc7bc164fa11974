import { Command } from "commander";
import { type StackOptions, stackOptions } from "../stack/options.ts";

export const rebuildEdgeCommand = stackOptions(new Command("rebuild-edge"))
  .description("Replace an edge that was broken into, at the same address and with all its keys new.")
  .option("-y, --yes", "do not ask")
  .action(async (options: StackOptions & { yes?: boolean }) => (await import("./rebuild.ts")).rebuildEdge(options));
