/** The settings that have no default, and those that want the owner's word. Each is asked only while it is unset. */
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import type { Conversation } from "./conversation.ts";
import { parser, publicKey, setting } from "./values.ts";

/** The four credentials: where each is made, and the least that it needs. docs/deploying.md has the same table. */
export const TOKENS = [
  {
    key: "hetznerToken",
    flag: "--hetzner-token",
    title: "Hetzner API token",
    guide: [
      "At https://console.hetzner.com, open a project, then Security, API tokens.",
      "Permission: Read & Write. It covers the whole project, so a new project is best.",
    ],
  },
  {
    key: "cloudflareToken",
    flag: "--cloudflare-token",
    title: "Cloudflare API token",
    guide: [
      "At https://dash.cloudflare.com/profile/api-tokens, create a custom token for your one zone.",
      "Zone permissions, Edit: DNS, SSL and Certificates, Config Rules, Single Redirect, Zone WAF.",
      "Zone permissions, Read: Zone, Zone Settings.",
    ],
  },
  {
    key: "tailscaleToken",
    flag: "--tailscale-token",
    title: "Tailscale API access token",
    guide: [
      "At https://login.tailscale.com/admin/settings/keys, generate an API access token, not an auth key.",
      "It has no permissions to choose: make it as an Owner or Admin. It lasts at most 90 days.",
    ],
  },
  {
    key: "anthropicKey",
    flag: "--anthropic-key",
    title: "Anthropic API key",
    guide: [
      "At https://console.anthropic.com/settings/keys, create an ordinary key, not an admin key.",
      "Put it in a workspace of its own, whose monthly spend limit backs up the doorman's caps.",
    ],
  },
] as const;

export type Token = (typeof TOKENS)[number]["key"];

interface Question {
  key: string;
  /** What to give in its place. Without this, a run that cannot ask leaves the setting at its default. */
  flags?: string;
  ask(talk: Conversation): Promise<string>;
}

async function askForSshKey(talk: Conversation): Promise<string> {
  const folder = join(homedir(), ".ssh");
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => /(?<!-cert)\.pub$/.test(name)) : [];
  const choice = await talk.choose<string>("Which SSH public key may log in to the servers?", {
    ...Object.fromEntries(names.map((name) => [join(folder, name), `~/.ssh/${name}`])),
    other: "One that I name or paste (`ssh-keygen -t ed25519` makes one)",
    none: "None: the root secret is the only way in",
  });
  if (choice === "none") return "[]";
  return choice === "other" ? talk.line("The .pub file, or its line", publicKey) : publicKey(choice);
}

async function askToNarrow(talk: Conversation): Promise<string> {
  talk.say(
    "A new tailnet lets every device reach every other, so the public server could reach yours.\n" +
      "`pulumi up` stops at such a rule, unless it may change the rule's source from * to autogroup:member.\n" +
      "Your own devices keep their access. Any that you have tagged then need rules of their own.",
  );
  return String(await talk.confirm("May it narrow that rule?"));
}

async function askForCalendar(talk: Conversation): Promise<string> {
  const kind = await talk.choose("Which calendar says when you are busy? Visitors see only your free times.", {
    address: "One with a secret iCal address, as at Google, Outlook or iCloud",
    caldav: "A CalDAV account, as at Fastmail or Nextcloud. Calls are written to it",
    none: "None: all my office hours are free",
  });
  if (kind === "none") return "[]";
  const address = (typed: string): string => setting("calendars")(JSON.stringify([typed])) && typed.trim();
  if (kind === "address") return talk.secret("Paste the calendar's address", address);
  const filled = parser("It", z.string().trim().min(1, "is empty"));
  const url = await talk.line("The CalDAV server's or calendar's address", address);
  const username = await talk.line("Its user name", filled);
  return JSON.stringify([{ url, username, password: await talk.secret("Its app password", filled) }]);
}

export const QUESTIONS: Question[] = [
  {
    key: "hostname",
    flags: "--hostname NAME: the site's name, in a zone of yours on Cloudflare.",
    ask: (talk) =>
      talk.line("The site's name, in a zone of yours on Cloudflare (chat.example.com)", setting("hostname")),
  },
  ...TOKENS.map(({ key, flag, title, guide }) => ({
    key,
    flags: [`${flag} SOURCE`, ...guide].join("\n      "),
    ask(talk: Conversation): Promise<string> {
      talk.say(guide.join("\n"));
      return talk.secret(`Paste the ${title}`, setting(key));
    },
  })),
  { key: "adminSshKeys", flags: "--ssh-key FILE with your public key, or --no-ssh-key.", ask: askForSshKey },
  { key: "narrowTailnetWildcard", ask: askToNarrow },
  { key: "calendars", ask: askForCalendar },
];
