import { Command } from "commander";
import type { Options } from "./busy.ts";

export const busyCommand = new Command("busy")
  .description("Show when a calendar is busy, as the secretary reads it.")
  .argument("<file-or-url...>", "ICS files, or https: and webcal: addresses")
  .option("--from <ISO>", "a date or a time, in the zone unless it has an offset (default: now)")
  .option("--to <ISO>", "the end, which is not included (default: 14 days later)")
  .requiredOption("--zone <ZONE>", "the owner's time zone, such as Europe/Berlin")
  .option("--username <NAME>", "for CalDAV, with the password in DOORMAN_CALENDAR_PASSWORD")
  .option("--json", "print [{start, end}] in UTC, sorted and merged")
  .action(async (places: string[], options: Options) => {
    const { showBusy } = await import("./busy.ts");
    console.log(await showBusy(places, options));
  });
