import { Command } from "commander";
import { explain } from "../agent/contract/log.ts";
import { backupCommand, restoreCommand } from "./backup/commands.ts";
import { busyCommand } from "./busy/command.ts";
import { demoCommand } from "./demo/command.ts";
import { doctorCommand } from "./doctor/command.ts";
import { initCommand } from "./init/command.ts";
import { factsCommand, searchCommand } from "./inspect/commands.ts";
import { askCommand, bookingsCommand, forgetCommand, ircCommand, logsCommand, sshCommand } from "./owner/commands.ts";
import { harmless } from "./owner/terminal.ts";
import { purgeCommand } from "./purge/command.ts";
import { rebuildEdgeCommand } from "./rebuild/command.ts";
import { auditCommand, reportCommand } from "./report/commands.ts";
import { statusCommand } from "./status/command.ts";

// Every run loads these commands, so each imports what does its work only inside its action.
const program = new Command("doorman")
  .description("A digital doorman for a developer's portfolio.")
  .addCommand(demoCommand)
  .addCommand(initCommand)
  .addCommand(doctorCommand)
  .addCommand(statusCommand)
  .addCommand(askCommand)
  .addCommand(logsCommand)
  .addCommand(sshCommand)
  .addCommand(ircCommand)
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

// Whoever reads a pipe may stop early, as `head` does. 141 is how a shell reports that.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") console.error(`The output could not be written: ${explain(error)}`);
  process.exit(error.code === "EPIPE" ? 141 : 1);
});

try {
  await program.parseAsync();
} catch (error) {
  // An error may quote a box or a visitor.
  console.error(harmless(explain(error)));
  process.exit(1);
}
