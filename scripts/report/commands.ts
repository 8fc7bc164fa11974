import { Command, InvalidArgumentError } from "commander";
import { targetOptions } from "../owner/options.ts";

function upTo(most: number): (given: string) => number {
  return (given) => {
    if (/^[1-9]\d*$/.test(given) && Number(given) <= most) return Number(given);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

export const reportCommand = targetOptions(new Command("report"))
  .description("Write one HTML page of spend, visitors, conversations, unanswered questions and bookings.")
  .option("--days <N>", "how many days, up to today", upTo(366), 30)
  .option("-o, --output <FILE>", "where to write it", "doorman-report.html")
  .action(async (options) => (await import("./report.ts")).report(options));

export const auditCommand = targetOptions(new Command("audit"))
  .description("Show each tool call, hand-off, withheld line and alert.")
  .argument("[who]", "only for this nick or cloak")
  .option("--days <N>", "how many days, up to today", upTo(3650), 7)
  .option("--limit <N>", "how many of the latest lines", upTo(10_000), 200)
  .option("--talk", "with what was said", false)
  .option("--json", "as JSON")
  .action(async (who, options) => (await import("./report.ts")).audit(who, options));
