import { Argument, Command } from "commander";
import { targetOptions } from "./options.ts";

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
