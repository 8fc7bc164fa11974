import { Command } from "commander";
import type { Flags } from "./given.ts";

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const HELP = `
A SOURCE is file:PATH, env:NAME, or - for standard input. It is never the secret itself.
In a terminal, init asks for what the flags leave out. It keeps all that is already set, so it can be run again.`;

export const initCommand = new Command("init")
  .description("Set up a stack and a profile, so that `pulumi up` is all that is left.")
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
  .option("--tailscale-token <SOURCE>", "a Tailscale API access token")
  .option("--anthropic-key <SOURCE>", "an Anthropic API key")
  .option("--ssh-key <FILE>", "your SSH public key")
  .option("--no-ssh-key", "go without; the root secret is then the only way in")
  .option("--narrow-tailnet", "let `up` narrow a tailnet rule from * to autogroup:member")
  .option("--no-narrow-tailnet", "have `up` stop at such a rule")
  .option("--set <KEY=VALUE>", "any other setting from docs/settings.md", collect)
  .option("--secret <KEY=SOURCE>", "any other secret setting", collect)
  .option("--non-interactive", "never ask, even in a terminal")
  .addHelpText("after", HELP)
  .action(async (dir: string, flags: Flags) => (await import("./init.ts")).init(dir, flags));
