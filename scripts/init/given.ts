/** The flags, read and checked before anything is changed. */
import { githubUser, text } from "../../agent/profile/values.ts";
import { explain, Mistakes } from "../../agent/runtime/program.ts";
import { SECRET_SETTINGS } from "../../infra/settings/settings.ts";
import { backendUrl, secretsProvider } from "./backend.ts";
import type { Parser } from "./conversation.ts";
import { type Draft, draftFromResume } from "./draft.ts";
import type { GivenStack } from "./stack.ts";
import { TOKENS, type Token } from "./tokens.ts";
import { parser, publicKey, rootSecretFile, SCHEMAS, secretReader, setting } from "./values.ts";

type Texts = "backend" | "secretsProvider" | "passphrase" | "rootSecretFile" | "hostname" | "profile";
type DraftTexts = "github" | "resume" | "name" | "headline";

export interface Flags extends Partial<Record<Texts | DraftTexts | Token, string>> {
  stack: string;
  sshKey?: string | false;
  narrowTailnet?: boolean;
  set?: string[];
  secret?: string[];
  nonInteractive?: boolean;
}

export interface Given extends GivenStack {
  rootSecretFile: string | undefined;
  /** As stack config holds them. */
  settings: Record<string, string>;
  draft: {
    github: string | undefined;
    resume: Draft | undefined;
    name: string | undefined;
    headline: string | undefined;
  };
}

function stackName(typed: string): string {
  if (/^([\w.-]+\/)?[\w.-]{1,100}$/.test(typed)) return typed;
  throw new Error("A stack's name may hold only letters, digits, . _ and -.");
}

function assignment(typed: string, asSecret: boolean): [key: string, value: string] {
  const [, key = "", value = ""] = /^([^=]*)=(.*)$/s.exec(typed) ?? [];
  if (!Object.hasOwn(SCHEMAS, key)) throw new Error("Give a setting from docs/settings.md, as KEY=VALUE.");
  if (key === "rootSecret") throw new Error("The root secret comes from --root-secret-file.");
  if (SECRET_SETTINGS.includes(key) === asSecret) return [key, value];
  throw new Error(asSecret ? `${key} is no secret. Use --set.` : `${key} is a secret. Use --secret ${key}=SOURCE.`);
}

export function readFlags(flags: Flags, projectFolder: string): Given {
  const mistakes: string[] = [];
  const read = <T>(flag: string, typed: string | undefined, parse: Parser<T>): T | undefined => {
    try {
      return typed === undefined ? undefined : parse(typed);
    } catch (error) {
      mistakes.push(`${flag}: ${error instanceof Mistakes ? error.list.join(" ") : explain(error)}`);
      return undefined;
    }
  };
  const secretIn = secretReader();
  const settings: Record<string, string | undefined> = {
    hostname: read("--hostname", flags.hostname, setting("hostname")),
    profile: read("--profile", flags.profile, setting("profile")),
    adminSshKeys: flags.sshKey === false ? "[]" : read("--ssh-key", flags.sshKey, publicKey),
    narrowTailnetWildcard: flags.narrowTailnet?.toString(),
  };
  for (const [key, { flag }] of Object.entries(TOKENS))
    settings[key] = read(flag, flags[key as Token], (from) => setting(key)(secretIn(from)));
  for (const flag of ["set", "secret"] as const) {
    for (const typed of flags[flag] ?? []) {
      read(`--${flag}`, typed, () => {
        const [key, value] = assignment(typed, flag === "secret");
        settings[key] = setting(key)(flag === "secret" ? secretIn(value) : value);
      });
    }
  }
  const given: Given = {
    stack: read("--stack", flags.stack, stackName) ?? "",
    backend: read("--backend", flags.backend, backendUrl),
    secretsProvider: read("--secrets-provider", flags.secretsProvider, secretsProvider),
    passphrase: read("--passphrase", flags.passphrase, secretIn),
    rootSecretFile: read("--root-secret-file", flags.rootSecretFile, (file) => rootSecretFile(file, projectFolder)),
    settings: Object.fromEntries(
      Object.entries(settings).filter((pair): pair is [string, string] => pair[1] !== undefined),
    ),
    draft: {
      github: read("--github", flags.github, parser("It", githubUser)),
      resume: read("--resume", flags.resume, draftFromResume),
      name: read("--name", flags.name, parser("It", text)),
      headline: read("--headline", flags.headline, parser("It", text)),
    },
  };
  if (given.passphrase === "") mistakes.push("--passphrase: It is empty.");
  if (mistakes.length > 0) throw new Mistakes("Nothing was changed. Put these right:", mistakes);
  return given;
}
