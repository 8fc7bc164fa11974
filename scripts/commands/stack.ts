/** A stack as the `doorman` command sees it: through the Pulumi CLI, so that every backend and secrets provider works. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { attach, execute, type Login } from "../../infra/boxes/ssh.ts";
import { HetznerApi, type Labelled } from "../../infra/hetzner/api.ts";
import { selector } from "../../infra/hetzner/labels.ts";
import { deriveKeys, type Keys, type Role } from "../../infra/settings/keys.ts";
import { loginTo, type Stack as StackOfPlan, settingsOf } from "../../infra/settings/plan.ts";
import { SECRET_SETTINGS, type Settings } from "../../infra/settings/settings.ts";
import type { StackOptions } from "./options.ts";

export function projectFolder({ cwd = "." }: StackOptions): string {
  if (existsSync(join(cwd, "Pulumi.yaml"))) return resolve(cwd);
  throw new Error(`${resolve(cwd)} holds no Pulumi.yaml. Go to the project's folder, or name it with --cwd.`);
}

function flags(options: StackOptions): string[] {
  return ["--cwd", projectFolder(options), ...(options.stack ? ["--stack", options.stack] : [])];
}

/** Runs Pulumi on the stack and gives what it printed. */
export async function pulumi(options: StackOptions, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await execute("pulumi", [...args, ...flags(options), "--non-interactive"]);
  if (status === 0) return stdout.toString();
  if (/no stack (named|selected)/.test(stderr)) {
    const missing = options.stack ? `There is no stack named ${options.stack}` : "No stack is selected";
    throw new Error(`${missing}. \`pulumi stack ls\` lists yours; name one with --stack.`);
  }
  throw new Error(`\`pulumi ${args[0]}\` failed: ${stderr.trim().replace(/^error: /, "")}`);
}

/** Runs Pulumi on the stack in the owner's terminal, and tells whether it succeeded. */
export async function pulumiInTerminal(options: StackOptions, ...args: string[]): Promise<boolean> {
  return (await attach("pulumi", [...args, ...flags(options)])) === 0;
}

const NAMESPACE = "doorman:";
const Entries = z.record(z.string(), z.object({ value: z.string().optional(), secret: z.boolean().optional() }));

export interface ShownConfig {
  given: Record<string, string>;
  /** The secrets that the stack's file holds unencrypted. */
  exposed: string[];
}

/** Our settings, from what `pulumi config --show-secrets --json` prints. */
export function parseConfig(json: string): ShownConfig {
  const entries = Entries.parse(JSON.parse(json));
  const ours = Object.entries(entries).flatMap(([key, { value }]) =>
    key.startsWith(NAMESPACE) && value !== undefined ? [[key.slice(NAMESPACE.length), value]] : [],
  );
  return {
    given: Object.fromEntries(ours),
    exposed: SECRET_SETTINGS.filter((key) => entries[NAMESPACE + key]?.secret === false),
  };
}

const Outputs = z.object({
  siteUrl: z.string(),
  ircUrl: z.string(),
  edgeAddress: z.string(),
  officeAddress: z.string(),
});

/** What a stack has whether or not it is deployed. */
export interface Stack {
  name: string;
  projectFolder: string;
  settings: Settings;
  keys: Keys;
}

export interface DeployedStack extends Stack {
  outputs: z.infer<typeof Outputs>;
  /** For `runOn` and `attachTo`. */
  logins: Record<Role, Login>;
}

/** The settings as they were given, mistakes and all. */
export interface Config {
  given: Record<string, string | undefined>;
  stack: StackOfPlan;
}

export async function readConfig(options: StackOptions): Promise<Config> {
  const [shown, config] = await Promise.all([
    pulumi(options, "stack", "--show-name"),
    pulumi(options, "config", "--show-secrets", "--json"),
  ]);
  const { given, exposed } = parseConfig(config);
  // The name may come with its organisation's.
  const stack = { name: shown.trim().replace(/.*\//, ""), projectFolder: projectFolder(options), exposed };
  return { given, stack };
}

export async function readStack(options: StackOptions): Promise<Stack> {
  const { given, stack } = await readConfig(options);
  const { name, projectFolder } = stack;
  const settings = settingsOf(given, { ...stack, exposed: [] });
  return { name, projectFolder, settings, keys: deriveKeys(settings.rootSecret, settings.edgeGeneration) };
}

export async function findStack(options: StackOptions): Promise<Stack | DeployedStack> {
  const [stack, printed] = await Promise.all([readStack(options), pulumi(options, "stack", "output", "--json")]);
  const outputs = Outputs.safeParse(JSON.parse(printed)).data;
  if (!outputs) return stack;
  const login = (role: Role): Login => ({
    host: outputs[`${role}Address`],
    ...loginTo(role, stack.settings, stack.keys),
  });
  return { ...stack, outputs, logins: { edge: login("edge"), office: login("office") } };
}

/** Throws unless the stack is deployed. */
export async function openStack(options: StackOptions): Promise<DeployedStack> {
  const stack = await findStack(options);
  if ("logins" in stack) return stack;
  throw new Error(`The stack ${stack.name} is retired, or has not finished its first \`up\`. Run \`pulumi up\`.`);
}

type Server = Labelled & { public_net?: { ipv4: { ip: string } | null } };

/** A destroy leaves no outputs, so the edge is found as `up` finds it: by its labels. */
export async function retiredEdge({ settings, keys }: Pick<Stack, "settings" | "keys">): Promise<Login | undefined> {
  const [edge]: Server[] = await new HetznerApi(settings).labelled("servers", selector(settings, "edge"));
  const host = edge?.public_net?.ipv4?.ip;
  return host ? { host, ...loginTo("edge", settings, keys) } : undefined;
}
