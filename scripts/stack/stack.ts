/** A stack as the `doorman` command sees it: through the Pulumi CLI, so that every backend and secrets provider works. */
import { z } from "zod";
import { type Login, loginTo } from "../../infra/boxes/login.ts";
import { deriveKeys, type Keys, type Role } from "../../infra/keys.ts";
import { settingsOf } from "../../infra/plan.ts";
import type { Settings } from "../../infra/settings.ts";
import type { StackOptions } from "./options.ts";
import { projectFolder, pulumi } from "./pulumi.ts";

const Config = z.record(z.string(), z.object({ value: z.string().optional() }));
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

export async function readStack(options: StackOptions): Promise<Stack> {
  const [shown, config] = await Promise.all([
    pulumi(options, "stack", "--show-name"),
    pulumi(options, "config", "--show-secrets", "--json"),
  ]);
  const given = Object.entries(Config.parse(JSON.parse(config)))
    .filter(([key]) => key.startsWith("doorman:"))
    .map(([key, { value }]) => [key.slice("doorman:".length), value]);
  // The name may come with its organisation's.
  const stack = { name: shown.trim().replace(/.*\//, ""), projectFolder: projectFolder(options) };
  const settings = settingsOf(Object.fromEntries(given), { ...stack, exposed: [] });
  return { ...stack, settings, keys: deriveKeys(settings.rootSecret, settings.edgeGeneration) };
}

/** Throws unless the stack is deployed. */
export async function openStack(options: StackOptions): Promise<DeployedStack> {
  const [stack, printed] = await Promise.all([readStack(options), pulumi(options, "stack", "output", "--json")]);
  const outputs = Outputs.safeParse(JSON.parse(printed)).data;
  if (!outputs) {
    throw new Error(`The stack ${stack.name} is retired, or has not finished its first \`up\`. Run \`pulumi up\`.`);
  }
  const login = (role: Role): Login => ({
    host: outputs[`${role}Address`],
    ...loginTo(role, stack.settings, stack.keys),
  });
  return { ...stack, outputs, logins: { edge: login("edge"), office: login("office") } };
}
