/** The commands by which the owner reaches what is running. */
import { Argument, Command } from "commander";
import { stackOptions } from "../stack/options.ts";
import { LOGS, targetOptions } from "./options.ts";

export const askCommand = targetOptions(new Command("ask"))
  .description("Put a question to the doorman, as a visitor does.")
  .argument("<question...>")
  .option("--free", "answer from facts and search, without the model")
  .action(async (words, options) => (await import("./ask.ts")).ask(words, options));

export const logsCommand = targetOptions(new Command("logs"))
  .description("Show a service's log.")
  .addArgument(new Argument("[service]").choices(Object.keys(LOGS)).default("doorman"))
  .option("-n, --lines <N>", "how many of the latest lines", "100")
  .option("-f, --follow", "go on showing new lines")
  .action(async (service, options) => (await import("./logs.ts")).logs(service, options));

export const sshCommand = stackOptions(new Command("ssh"))
  .description("Open a shell on a box, or run a command there, with its host key pinned.")
  .addArgument(new Argument("[box]").choices(["edge", "office"]).default("edge"))
  .argument("[command...]", "put -- before one that has flags")
  .option("-t, --tty", "hand the terminal to the command, as for top")
  .action(async (box, words, options) => (await import("./ssh.ts")).ssh(box, words, options));

export const ircCommand = targetOptions(new Command("irc"))
  .description("Show how to connect to IRC as the owner.")
  .option("--password", "print only the owner's password")
  .action(async (options) => (await import("./irc.ts")).irc(options));

export const bookingsCommand = targetOptions(new Command("bookings"))
  .description("List visitors' requests for calls and their messages, or answer a request.")
  .addArgument(new Argument("[action]").choices(["list", "approve", "decline"]).default("list"))
  .argument("[number]", "the request to approve or decline")
  .option("--json", "list as JSON")
  .action(async (action, number, options) => (await import("./bookings.ts")).bookings(action, number, options));

export const forgetCommand = targetOptions(new Command("forget"))
  .description("Erase one visitor's transcripts, audit trail, requests and unsent mail.")
  .argument("<who>", "their email address, nick or cloak")
  .option("--yes", "erase; without it, only show what would go")
  .action(async (who, options) => (await import("./forget.ts")).forget(who, options));
