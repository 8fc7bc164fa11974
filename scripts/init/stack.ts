/** A stack's file, and the stack opened through Pulumi. Values reach it on standard input, the passphrase by environment. */
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { attach, execute } from "../../infra/boxes/ssh.ts";
import { PLACEHOLDER, readSettings, type Stack, withDefaults } from "../../infra/settings/plan.ts";
import { SECRET_SETTINGS, type Settings } from "../../infra/settings/settings.ts";
import { parseConfig } from "../commands/stack.ts";
import { askForNewPassphrase, backendUrl, isCloud } from "./backend.ts";
import type { Conversation } from "./conversation.ts";
import { removeIfUntouched, replaceFile, yamlIn } from "./files.ts";

const Contents = z.object({
  encryptionsalt: z.string().optional(),
  secretsprovider: z.string().optional(),
  config: z.record(z.string(), z.unknown()).nullish(),
});

/** What can be told of a stack from the project's files, without its backend or its passphrase. */
export interface StackFile {
  path: string;
  /** The one that Pulumi itself would use here, unless it falls back on the last `pulumi login`. */
  backend: string | undefined;
  /** Once there is one it must stay: no other could read the secrets. */
  secretsProvider: string | undefined;
  holdsSecrets: boolean;
  has(setting: string): boolean;
  /** A setting's text, unless it is encrypted. */
  plain(setting: string): string | undefined;
}

export function readStackFile(folder: string, stack: string): StackFile {
  const path = join(folder, `Pulumi.${stack.replace(/.*\//, "")}.yaml`);
  const { data } = Contents.safeParse(yamlIn(path).toJS() ?? {});
  if (!data) throw new Error(`${path} is not a stack's config. Correct it, then run this again.`);
  const config = data.config ?? {};
  const has = (setting: string): boolean => ![PLACEHOLDER, ""].includes(String(config[`doorman:${setting}`] ?? ""));
  const holdsSecrets = JSON.stringify(config).includes('{"secure":');
  const recorded = yamlIn(join(folder, "Pulumi.yaml")).getIn(["backend", "url"]) as string | undefined;
  return {
    path,
    backend: process.env.PULUMI_BACKEND_URL || recorded,
    secretsProvider: data.encryptionsalt
      ? "passphrase"
      : (data.secretsprovider ?? (holdsSecrets ? "cloud" : undefined)),
    holdsSecrets,
    has,
    plain(setting) {
      const value = config[`doorman:${setting}`];
      return has(setting) && typeof value === "string" ? value : undefined;
    },
  };
}

const Listed = z.array(z.object({ name: z.string(), resourceCount: z.number().optional() }));

class WrongPassphrase extends Error {}

async function pulumi(folder: string, args: string[], stdin = ""): Promise<string> {
  const { status, stdout, stderr } = await execute("pulumi", [...args, "--cwd", folder, "--non-interactive"], stdin);
  if (status === 0) return stdout.toString();
  if (/incorrect passphrase/.test(stderr))
    throw new WrongPassphrase("That is not this stack's passphrase. Give the one that it was made with.");
  const cause = stderr.trim().replace(/^error: /, "");
  throw new Error(`\`pulumi ${args[0]} ${args[1]}\` failed: ${cause}\nPut that right, and run this again.`);
}

export class StackConfig {
  /** Secrets in the clear, and without placeholders. */
  readonly values: Record<string, string> = {};
  readonly #folder: string;
  readonly #name: string;

  constructor(folder: string, name: string) {
    this.#folder = folder;
    this.#name = name;
  }

  /** Gives the secrets that the file holds unencrypted. */
  async load(): Promise<string[]> {
    const shown = await pulumi(this.#folder, ["config", "--show-secrets", "--json", "--stack", this.#name]);
    const { given, exposed } = parseConfig(shown);
    const filled = Object.entries(given).filter(([, value]) => value && value !== PLACEHOLDER);
    Object.assign(this.values, Object.fromEntries(filled));
    return filled.map(([key]) => key).filter((key) => exposed.includes(key));
  }

  get stack(): Stack {
    return { name: this.#name.replace(/.*\//, ""), projectFolder: this.#folder, exposed: [] };
  }

  /** Those that are sound so far, with the defaults. */
  settings(more: Record<string, string> = {}): Settings {
    return withDefaults(readSettings({ ...this.values, ...more }, this.stack, []), this.stack);
  }

  async set(key: string, value: string): Promise<void> {
    const kind = SECRET_SETTINGS.includes(key) ? "--secret" : "--plaintext";
    await pulumi(this.#folder, ["config", "set", key, kind, "--stack", this.#name], value);
    this.values[key] = value;
  }
}

export function passphraseIsSet(): boolean {
  return process.env.PULUMI_CONFIG_PASSPHRASE !== undefined || Boolean(process.env.PULUMI_CONFIG_PASSPHRASE_FILE);
}

/** Gives the backend's stacks. It is recorded in Pulumi.yaml, so that the owner's other projects keep their login. */
async function connect(
  folder: string,
  backend: string,
  file: StackFile,
  talk: Conversation,
): Promise<z.infer<typeof Listed>> {
  process.env.PULUMI_BACKEND_URL = backend;
  if (!file.backend && backend.startsWith("file://")) mkdirSync(backend.slice("file://".length), { recursive: true });
  talk.say(`Looking for the stack in ${isCloud(backend) ? "Pulumi Cloud" : "the state backend"}.`);
  // In a terminal, this takes someone who is not logged in through Pulumi's own login.
  if (isCloud(backend) && talk.interactive) await attach("pulumi", ["whoami", "--cwd", folder]);
  const stacks = Listed.parse(JSON.parse(await pulumi(folder, ["stack", "ls", "--json"])));
  if (!file.backend) {
    const project = yamlIn(join(folder, "Pulumi.yaml"));
    project.setIn(["backend", "url"], backend);
    replaceFile(join(folder, "Pulumi.yaml"), project.toString({ lineWidth: 0 }));
  }
  return stacks;
}

/** Pulumi looks at a passphrase only when there is a secret, so this gives it one, in a copy of the stack's file. */
async function tryPassphrase(folder: string, stack: string, file: StackFile): Promise<void> {
  const scratch = mkdtempSync(join(tmpdir(), "doorman-"));
  try {
    const copy = join(scratch, "config.yaml");
    copyFileSync(file.path, copy);
    await pulumi(folder, ["config", "set", "trial", "--secret", "--stack", stack, "--config-file", copy], "trial");
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/** A retired stack has no resources, and the list gives even a new one a last update. */
async function hasHistory(folder: string, stack: string): Promise<boolean> {
  const history = await pulumi(folder, ["stack", "history", "--json", "--page-size", "1", "--stack", stack]);
  return JSON.parse(history).length > 0;
}

export interface OpenStack {
  config: StackConfig;
  secretsProvider: string;
  /** Whether servers may exist that trust a root secret. */
  wasDeployed: boolean;
}

/** What the flags say of it. */
export interface GivenStack {
  stack: string;
  backend: string | undefined;
  secretsProvider: string | undefined;
  passphrase: string | undefined;
}

export async function openStack(
  folder: string,
  given: GivenStack,
  file: StackFile,
  talk: Conversation,
): Promise<OpenStack> {
  const { stack } = given;
  const backend = file.backend ?? given.backend ?? backendUrl("local");
  const usual = isCloud(backend) && given.passphrase === undefined ? "cloud" : "passphrase";
  const secretsProvider = file.secretsProvider ?? given.secretsProvider ?? usual;
  if (secretsProvider === "cloud" && !isCloud(backend))
    throw new Error(
      "Only Pulumi Cloud has the key for this stack's secrets. Choose it as the backend, or use a passphrase.",
    );

  if (!file.backend && !given.backend)
    talk.say(
      "Pulumi keeps its record of what it has made in ~/.pulumi, so back that up. --backend names another place.",
    );
  const stacks = await connect(folder, backend, file, talk);
  const found = stacks.find(({ name }) => name === stack || name === stack.replace(/.*\//, ""));
  const wasDeployed = found !== undefined && (Boolean(found.resourceCount) || (await hasHistory(folder, stack)));
  if (wasDeployed && !file.secretsProvider) {
    throw new Error(
      `The stack ${stack} has been deployed, but ${file.path} does not hold its settings. Put that file back, or ` +
        `run \`pulumi config refresh --stack ${stack}\` to get it from the state. For a second doorman, give --stack NAME.`,
    );
  }

  if (!found && file.has("rootSecret"))
    talk.warn(
      `This backend has no stack ${stack}. If you have deployed it from another, use that one for \`pulumi up\`.`,
    );

  const config = new StackConfig(folder, stack);
  const open = async (): Promise<string[]> => {
    const provider = ["--secrets-provider", secretsProvider === "cloud" ? "default" : secretsProvider];
    if (!found) talk.say(`Creating the stack ${stack}.`);
    await pulumi(folder, found ? ["stack", "select", stack] : ["stack", "init", stack, ...provider]);
    // The stack has never been deployed and its file holds no secret, so nothing depends on an earlier choice.
    if (found && !file.secretsProvider && !["cloud", "passphrase"].includes(secretsProvider))
      await pulumi(folder, ["stack", "change-secrets-provider", secretsProvider, "--stack", stack]);
    if (file.secretsProvider === "passphrase" && !file.holdsSecrets) await tryPassphrase(folder, stack, file);
    return config.load();
  };
  const unlock = async (mustAsk: boolean): Promise<string[]> => {
    if (!mustAsk) return open();
    process.env.PULUMI_CONFIG_PASSPHRASE = file.secretsProvider
      ? await talk.secret("The stack's passphrase", String)
      : await askForNewPassphrase(talk);
    return open().catch((error) => {
      if (!(error instanceof WrongPassphrase)) throw error;
      talk.warn(error.message);
      return unlock(true);
    });
  };

  removeIfUntouched(file.path);
  if (given.passphrase !== undefined) process.env.PULUMI_CONFIG_PASSPHRASE = given.passphrase;
  if (secretsProvider === "passphrase" && process.env.PULUMI_CONFIG_PASSPHRASE === "")
    talk.warn("PULUMI_CONFIG_PASSPHRASE is empty, so anyone who has the stack's file can read its secrets.");
  for (const key of await unlock(secretsProvider === "passphrase" && !passphraseIsSet())) {
    await config.set(key, config.values[key] as string);
    talk.warn(`${key} was stored unencrypted, and now is not. If the file has been shared, replace that secret.`);
  }
  return { config, secretsProvider, wasDeployed };
}
