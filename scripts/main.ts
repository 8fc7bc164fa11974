/** The `doorman` command. Every run loads this file, so each command imports what does its work only inside its action. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Argument, Command, InvalidArgumentError, Option } from "commander";
import type { z } from "zod";
import { explain } from "../agent/runtime/program.ts";
import { ROOT } from "../infra/package/root.ts";
import { AgentSettings } from "../infra/settings/settings.ts";
import type { BackupOptions, RestoreOptions } from "./commands/backup.ts";
import type { BusyOptions } from "./commands/busy.ts";
import type { InspectOptions } from "./commands/inspect.ts";
import { DEMO_STATE, LOGS, type StackOptions, stackOptions, targetOptions } from "./commands/options.ts";
import { harmless } from "./commands/terminal.ts";
import type { Flags } from "./init/given.ts";

function port(given: string): number {
  if (!/^\d+$/.test(given) || Number(given) > 65535) throw new InvalidArgumentError("A port is a number up to 65535.");
  return Number(given);
}

function url(given: string): string {
  const { data } = AgentSettings.shape.modelUrl.safeParse(given);
  if (!data) throw new InvalidArgumentError("It must start with http:// or https://.");
  return data;
}

function setting(given: string, earlier: Record<string, string>): Record<string, string> {
  const [, key = "", value = ""] = /^([^=]*)=(.*)$/s.exec(given) ?? [];
  const schemas: Record<string, z.ZodType> = AgentSettings.shape;
  if (!Object.hasOwn(schemas, key))
    throw new InvalidArgumentError(`Give one of ${Object.keys(schemas).join(", ")}, as key=value.`);
  const mistake = schemas[key]?.safeParse(value).error?.issues[0];
  if (mistake) throw new InvalidArgumentError(`${[key, ...mistake.path].join(".")} ${mistake.message}.`);
  return { ...earlier, [key]: value };
}

const program = new Command("doorman").description("A digital doorman for a developer's portfolio.");

/** A command that needs a profile, and no stack. */
function withProfile(name: string, byDefault: string): Command {
  return program
    .command(name)
    .option("--profile <DIR>", "the folder that holds profile.yaml, or a JSON Resume", byDefault)
    .option(
      "--set <KEY=VALUE>",
      "a setting of the agents or the site from docs/settings.md, such as dailyCap=0.50",
      setting,
      {},
    );
}

const EXAMPLE = join(ROOT, "profile");
const NEAREST = existsSync("profile") ? "profile" : EXAMPLE;

withProfile("demo", EXAMPLE)
  .description("Run Ergo, the doorman, the secretary and the site on this machine.")
  .option("--port <N>", "the site's port; 0 picks a free one", port, 8080)
  .option("--irc-port <N>", "the port for IRC clients; 0 picks a free one", port, 6667)
  .option("--state <DIR>", "where the ledger, the mirrors and the logs are kept", DEMO_STATE)
  .option("--model-url <URL>", "the Messages API to call", url, AgentSettings.parse({}).modelUrl)
  .addHelpText("after", "\nThe model is used only if DOORMAN_API_KEY is set.")
  .action(async (options) => (await import("./demo/demo.ts")).demo(options));

function siteAddress(given: string): string {
  const address = URL.parse(/^\w+:\/\//.test(given) ? given : `https://${given}`);
  if (!address || !/^https?:\/\/[^@?#]+$/.test(address.href))
    throw new InvalidArgumentError("Give the site's address, such as https://ada.example/cv.");
  return address.href.replace(/\/+$/, "");
}

withProfile("site", NEAREST)
  .description("Write your CV and project pages to a folder, for any static host. It needs no account and no stack.")
  .argument("<dir>", "the folder; files in it that this command did not write are left alone")
  .option("--url <URL>", "where it will be served, for the sitemap and the sharing image", siteAddress)
  .action(async (dir: string, options) => (await import("./commands/site.ts")).writeSite(dir, options));

withProfile("dossier", NEAREST)
  .description("Print all that the models are told of you, with its size and cost.")
  .action(async (options) => (await import("./commands/dossier.ts")).showDossier(options));

function between(least: number, most: number): (given: string) => number {
  return (given) => {
    if (/^\d*\.?\d+$/.test(given) && Number(given) >= least && Number(given) <= most) return Number(given);
    throw new InvalidArgumentError(`Give a number from ${least} to ${most}.`);
  };
}

withProfile("eval", NEAREST)
  .description("Measure the real models on your profile. It spends money, from the key in DOORMAN_API_KEY.")
  .option("--questions <FILE>", "your own, as a YAML list of { question, contains }")
  .option("--limit <DOLLARS>", "the most that it may spend", between(0.001, 20), 0.25)
  .option("--threshold <PERCENT>", "exit with 1 if any of the three scores is lower", between(0, 100), 90)
  .option("--model-url <URL>", "the Messages API to call", url, AgentSettings.parse({}).modelUrl)
  .option("-y, --yes", "do not ask")
  .action(async (options) => (await import("./eval/eval.ts")).evaluate(options));

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const HELP = `
A SOURCE is file:PATH, env:NAME, or - for standard input. It is never the secret itself.
--set office=edge chooses one server, with no Tailscale, where root gains all the secretary's keys.
In a terminal, init asks for what has no default and no flag. It keeps all that is already set, so it can be run again.`;

program
  .command("init")
  .description("Set up a stack and a profile, check your accounts, and offer to run `pulumi up`.")
  .argument("[dir]", "a doorman project, or an empty folder to start one in", ".")
  .option("-s, --stack <NAME>", "the Pulumi stack", "prod")
  .option("--backend <WHERE>", "where the state is kept: local, cloud, or a URL such as s3://bucket")
  .option("--secrets-provider <WHAT>", "what encrypts secrets: passphrase, cloud, or a URL such as awskms://...")
  .option("--passphrase <SOURCE>", "by default from PULUMI_CONFIG_PASSPHRASE or PULUMI_CONFIG_PASSPHRASE_FILE")
  .option("--root-secret-file <FILE>", "your copy of the root secret: read if it exists, written if not")
  .option("--hostname <NAME>", "the site's name, such as chat.example.com")
  .option("--profile <DIR>", "the profile's folder, from the project's; by default profile")
  .option("--github <USER>", "draft the profile from this GitHub user")
  .option("--resume <FILE>", "draft the profile from this JSON Resume")
  .option("--name <TEXT>", "your name, for the draft")
  .option("--headline <TEXT>", "one line on what you do, for the draft")
  .option("--hetzner-token <SOURCE>", "a Hetzner Cloud API token")
  .option("--cloudflare-token <SOURCE>", "a Cloudflare API token")
  .option(
    "--tailscale-token <SOURCE>",
    "a Tailscale OAuth client's secret or API access token; not with --set office=edge",
  )
  .option("--anthropic-key <SOURCE>", "an Anthropic API key; it can also be set later")
  .option("--ssh-key <FILE>", "your SSH public key")
  .option("--no-ssh-key", "go without; the root secret is then the only way in")
  .option("--narrow-tailnet", "let `up` narrow a tailnet rule from * to autogroup:member")
  .option("--no-narrow-tailnet", "have `up` stop at such a rule")
  .option("--set <KEY=VALUE>", "any other setting from docs/settings.md", collect)
  .option("--secret <KEY=SOURCE>", "any other secret setting", collect)
  .option("--non-interactive", "never ask, even in a terminal")
  .addHelpText("after", HELP)
  .action(async (dir: string, flags: Flags) => (await import("./init/init.ts")).init(dir, flags));

stackOptions(program.command("doctor"))
  .description("Check the tools, settings and accounts before deploying, and show the cost. It changes nothing.")
  .option("--json", "print the checks as JSON")
  .addHelpText("after", "\nExit code: 0 if all is ok, 1 if a check failed, 2 if none failed but one could not be made.")
  .action(async (options) => (await import("./checks/doctor.ts")).doctor(options));

targetOptions(program.command("status"))
  .description("Check what is running, or what a retirement has left. It costs nothing.")
  .option("--json", "print the checks as JSON")
  .option("--changes <FILE>", "for cron: print only what has changed since the run that wrote this file")
  .addHelpText("after", "\nExit code: 0 if all is ok, 1 if a check failed, 2 if none failed but one could not be made.")
  .action(async (options) => (await import("./checks/status.ts")).status(options));

targetOptions(program.command("ask"))
  .description("Put a question to the doorman, as a visitor does.")
  .argument("<question...>")
  .option("--free", "answer from facts and search, without the model")
  .action(async (words, options) => (await import("./commands/ask.ts")).ask(words, options));

targetOptions(program.command("logs"))
  .description("Show a service's log.")
  .addArgument(new Argument("[service]").choices(Object.keys(LOGS)).default("doorman"))
  .option("-n, --lines <N>", "how many of the latest lines", "100")
  .option("-f, --follow", "go on showing new lines")
  .action(async (service, options) => (await import("./commands/connect.ts")).logs(service, options));

stackOptions(program.command("ssh"))
  .description("Open a shell on a box, or run a command there, with its host key pinned.")
  .addArgument(new Argument("[box]").choices(["edge", "office"]).default("edge"))
  .argument("[command...]", "put -- before one that has flags")
  .option("-t, --tty", "hand the terminal to the command, as for top")
  .action(async (box, words, options) => (await import("./commands/connect.ts")).ssh(box, words, options));

targetOptions(program.command("irc"))
  .description("Show how to connect to IRC as the owner.")
  .option("--password", "print only the owner's password")
  .action(async (options) => (await import("./commands/connect.ts")).irc(options));

targetOptions(program.command("bookings"))
  .description("List visitors' requests for calls and their messages, answer a request, or cancel a call.")
  .addArgument(new Argument("[action]").choices(["list", "approve", "decline", "cancel"]).default("list"))
  .argument("[number]", "the request to approve, decline or cancel")
  .option("--json", "list as JSON")
  .action(async (action, number, options) => (await import("./commands/records.ts")).bookings(action, number, options));

targetOptions(program.command("forget"))
  .description("Erase one visitor's transcripts, audit trail, requests and unsent mail.")
  .argument("<who>", "their email address, nick or cloak")
  .option("--yes", "erase; without it, only show what would go")
  .action(async (who, options) => (await import("./commands/records.ts")).forget(who, options));

function inspecting(name: string): Command {
  return program
    .command(name)
    .argument("<repo>", "a local path, a URL, or owner/name on GitHub")
    .option("--rev <COMMIT>", "a commit, tag or branch; by default the newest commit")
    .option("--json", "print JSON");
}

inspecting("facts")
  .description("Show what the doorman will say about a repository.")
  .option("--author <ADDRESS>", "a git address or name of the owner's, to show their part; can be repeated", collect)
  .action(async (repo: string, options: InspectOptions) =>
    (await import("./commands/inspect.ts")).showFacts(repo, options),
  );

inspecting("search")
  .description("Show the lines that the doorman finds for a question.")
  .argument("<question>", "a question in plain words, in quotes")
  .action(async (repo: string, question: string, options: InspectOptions) =>
    (await import("./commands/inspect.ts")).showSearch(repo, question, options),
  );

stackOptions(program.command("backup"))
  .description("Save the office's data to an encrypted archive on this machine.")
  .option("-o, --output <FILE>", "by default a new file in ~/.doorman/backups")
  .action(async (options: BackupOptions) => (await import("./commands/backup.ts")).backUp(options));

stackOptions(program.command("restore"))
  .description("Add a backup's data to the office. Nothing that the office holds is lost.")
  .argument("[archive]", "by default the newest in ~/.doorman/backups")
  .addOption(new Option("--daily <DAY>", "use the office's own copy from that day, as YYYY-MM-DD").conflicts("extract"))
  .option("--extract <FILE>", "write the archive's SQLite database to a new file instead; needs no office")
  .action(async (archive: string | undefined, options: RestoreOptions) =>
    (await import("./commands/backup.ts")).restore(archive, options),
  );

stackOptions(program.command("rebuild-edge"))
  .description("Replace an edge that was broken into, at the same address and with all its keys new.")
  .option("-y, --yes", "do not ask")
  .action(async (options: StackOptions & { yes?: boolean }) =>
    (await import("./commands/rebuild-edge.ts")).rebuildEdge(options),
  );

stackOptions(program.command("purge"))
  .description("After `pulumi destroy`, delete what it kept: the edge, its addresses, our records, rules and grants.")
  .option("-y, --yes", "do not ask")
  .action(async (options: StackOptions & { yes?: boolean }) => (await import("./commands/purge.ts")).purge(options));

program
  .command("busy")
  .description("Show when a calendar is busy, as the secretary reads it.")
  .argument("<file-or-url...>", "ICS files, or https: and webcal: addresses")
  .option("--from <ISO>", "a date or a time, in the zone unless it has an offset (default: now)")
  .option("--to <ISO>", "the end, which is not included (default: 14 days later)")
  .requiredOption("--zone <ZONE>", "the owner's time zone, such as Europe/Berlin")
  .option(
    "--owner <ADDRESS>",
    "the owner's address, whose declined invitations are free; may be repeated",
    (address, earlier: string[] = []) => [...earlier, address],
  )
  .option("--username <NAME>", "for CalDAV, with the password in DOORMAN_CALENDAR_PASSWORD")
  .option("--json", "print [{start, end}] in UTC, sorted and merged")
  .action(async (places: string[], options: BusyOptions) => {
    const { showBusy } = await import("./commands/busy.ts");
    console.log(await showBusy(places, options));
  });

function upTo(most: number): (given: string) => number {
  return (given) => {
    if (/^[1-9]\d*$/.test(given) && Number(given) <= most) return Number(given);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

targetOptions(program.command("report"))
  .description("Write one HTML page of leads, unanswered questions, pasted jobs, conversations and spend.")
  .option("--days <N>", "how many days, up to today", upTo(366), 30)
  .option("--limit <N>", "how many of the latest in each list", upTo(10_000), 50)
  .option("-o, --output <FILE>", "where to write it", "doorman-report.html")
  .action(async (options) => (await import("./commands/records.ts")).report(options));

targetOptions(program.command("audit"))
  .description("Show each tool call, hand-off, withheld line and alert.")
  .argument("[who]", "only for this nick, cloak or conversation")
  .option("--days <N>", "how many days, up to today", upTo(3650), 7)
  .option("--limit <N>", "how many of the latest lines", upTo(10_000), 200)
  .option("--talk", "with what was said", false)
  .option("--json", "as JSON")
  .action(async (who, options) => (await import("./commands/records.ts")).audit(who, options));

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
