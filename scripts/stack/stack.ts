/** A stack as the `doorman` command sees it: through the Pulumi CLI, so that every backend and secrets provider works. */
import { z } from "zod";
import { type Login, loginTo } from "../../infra/boxes/login.ts";
import { deriveKeys, type Keys, type Role } from "../../infra/keys.ts";
import { type Stack as StackOfPlan, settingsOf } from "../../infra/plan.ts";
import type { Settings } from "../../infra/settings.ts";
import { parseConfig } from "./config.ts";
import type { StackOptions } from "./options.ts";
import { projectFolder, pulumi } from "./pulumi.ts";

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
