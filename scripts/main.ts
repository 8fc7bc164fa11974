import { Command } from "commander";
import { explain } from "../agent/contract/log.ts";
import { backupCommand, restoreCommand } from "./backup/commands.ts";
import { busyCommand } from "./busy/command.ts";
import { demoCommand } from "./demo/command.ts";
import { factsCommand, searchCommand } from "./inspect/commands.ts";
import { bookingsCommand, forgetCommand } from "./owner/commands.ts";
import { purgeCommand } from "./purge/command.ts";
import { rebuildEdgeCommand } from "./rebuild/command.ts";
import { auditCommand, reportCommand } from "./report/commands.ts";

// Every run loads these commands, so each imports what does its work only inside its action.
const program = new Command("doorman")
  .description("A digital doorman for a developer's portfolio.")
  .addCommand(demoCommand)
  .addCommand(factsCommand)
  .addCommand(searchCommand)
  .addCommand(backupCommand)
  .addCommand(restoreCommand)
  .addCommand(rebuildEdgeCommand)
  .addCommand(purgeCommand)
  .addCommand(busyCommand)
  .addCommand(bookingsCommand)
  .addCommand(reportCommand)
  .addCommand(auditCommand)
  .addCommand(forgetCommand);

try {
  await program.parseAsync();
} catch (error) {
  console.error(explain(error));
  process.exit(1);
}
