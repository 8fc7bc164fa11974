import { Command } from "commander";
import { explain } from "../agent/contract/log.ts";
import { busyCommand } from "./busy/command.ts";
import { demoCommand } from "./demo/command.ts";

const program = new Command("doorman")
  .description("A digital doorman for a developer's portfolio.")
  .addCommand(busyCommand)
  .addCommand(demoCommand);

try {
  await program.parseAsync();
} catch (error) {
  console.error(explain(error));
  process.exit(1);
}
