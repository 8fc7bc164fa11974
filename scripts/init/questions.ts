/** The settings that have no default, and the two that want the owner's word. Each is asked only while it is unset. */
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Conversation } from "./conversation.ts";
import { TOKENS } from "./tokens.ts";
import { publicKey, setting } from "./values.ts";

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
];
