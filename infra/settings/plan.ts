import { resolve } from "node:path";
import { z } from "zod";
import { headOf, type Snapshot } from "../../agent/indexer/git.ts";
import type { Repository } from "../../agent/profile/profile.ts";
import { type Portfolio, readProfile } from "../../agent/profile/read.ts";
import { explain, Mistakes } from "../../agent/runtime/program.ts";
import { LIST_PRICES } from "../../agent/secretary/gateway/prices.ts";
import type { Files } from "../boxes/files.ts";
import type { Login } from "../boxes/ssh.ts";
import { readOwnSite } from "../services/site/own-site.ts";
import { deriveKeys, type Keys, type Role } from "./keys.ts";
import { mailMistakes } from "./mail.ts";
import { ownMachine, ownMachineMistakes } from "./own-machine.ts";
import { RESERVED_NICKS, Settings } from "./settings.ts";

/** All that can be known, and checked, without asking a cloud. */
export interface Plan extends Portfolio {
  settings: Settings;
  keys: Keys;
  repositories: (Repository & { snapshot?: Snapshot })[];
  ownSite?: Files | undefined;
  projectFolder: string;
}

export interface Stack {
  name: string;
  projectFolder: string;
  /** Secret settings that the stack's file holds unencrypted. */
  exposed: string[];
}

export const PLACEHOLDER = "REPLACE_ME";

/** Each setting is read alone, so that one mistake hides no other. No message repeats a value: it may be secret. */
export function readSettings(given: Record<string, unknown>, stack: Stack, mistakes: string[]): Partial<Settings> {
  const known = Object.keys(Settings.shape);
  for (const key of Object.keys(given).filter((key) => !known.includes(key))) {
    const meant = known.find((other) => other.toLowerCase() === key.toLowerCase().replace(/[-_]/g, ""));
    mistakes.push(`${key} is not a setting.${meant ? ` Did you mean ${meant}?` : ""}`);
  }
  const settings: Partial<Settings> & Record<string, unknown> = {};
  for (const [key, schema] of Object.entries(Settings.shape)) {
    const { data, error } = schema.safeParse(given[key]);
    if (String(given[key]).includes(PLACEHOLDER)) {
      mistakes.push(`${key} is still a placeholder. ${schema.description}`);
    } else if (error) {
      mistakes.push(...error.issues.map(({ path, message }) => `${z.core.toDotPath([key, ...path])} ${message}.`));
    } else {
      if (stack.exposed.includes(key)) mistakes.push(`${key} is stored unencrypted. Set it again with --secret.`);
      settings[key] = data;
    }
  }
  if (settings.office === "separate" && given.tailscaleToken === undefined) {
    mistakes.push("tailscaleToken is not set. Only one server, with office set to edge, goes without it.");
    delete settings.tailscaleToken;
  }
  mistakes.push(...ownMachineMistakes(given, settings.office));
  return settings;
}

function conflicts(settings: Partial<Settings>): string[] {
  const { hostname, ircHostname, nick, ownerNick, model, investigationModel, prices } = settings;
  const nicks = Object.entries({ nick, ownerNick }).filter(([, value]) =>
    RESERVED_NICKS.includes(`${value}`.toLowerCase()),
  );
  return [
    hostname && hostname === ircHostname && "ircHostname must differ from hostname: Cloudflare cannot proxy IRC.",
    nick && nick.toLowerCase() === ownerNick?.toLowerCase() && "nick and ownerNick must differ.",
    ...nicks.map(([key, value]) => `${key} cannot be ${value}, which is taken.`),
    ...Object.entries({ model, investigationModel }).map(
      ([key, id]) =>
        id && prices && !Object.hasOwn({ ...LIST_PRICES, ...prices }, id) && `${key} ${id} needs an entry in prices.`,
    ),
  ].filter((conflict): conflict is string => Boolean(conflict));
}

async function readOwner(path: string, mistakes: string[]): Promise<Pick<Plan, keyof Portfolio> | undefined> {
  try {
    const owner: Pick<Plan, keyof Portfolio> = readProfile(path);
    for (const repository of owner.repositories.filter(({ kind }) => kind === "local")) {
      const { location } = repository;
      if (!repository.public)
        mistakes.push(`${location} is local. Mark it "public: true" in the profile, or remove it.`);
      await headOf(location).then(
        (snapshot) => Object.assign(repository, { snapshot }),
        (error) => mistakes.push(`${location} cannot be shipped: ${explain(error)}`),
      );
    }
    return owner;
  } catch (error) {
    if (!(error instanceof Mistakes)) throw error;
    mistakes.push(...error.list);
    return undefined;
  }
}

export function withDefaults(read: Partial<Settings>, stack: Stack): Settings {
  const name = `doorman-${stack.name.toLowerCase().replace(/[^a-z\d]+/g, "-")}`.slice(0, 32).replace(/-$/, "");
  return { ...read, name: read.name ?? name, ircHostname: read.ircHostname ?? `irc.${read.hostname}` } as Settings;
}

/** The settings alone, for commands that need no profile. */
export function settingsOf(given: Record<string, unknown>, stack: Stack): Settings {
  const mistakes: string[] = [];
  const read = readSettings(given, stack, mistakes);
  if (mistakes.length > 0) throw new Mistakes("Put these right with `pulumi config set`:", mistakes);
  return withDefaults(read, stack);
}

/** Checks the settings and the profile, and throws with every mistake at once. */
export async function makePlan(given: Record<string, unknown>, stack: Stack): Promise<Plan> {
  const mistakes: string[] = [];
  const read = readSettings(given, stack, mistakes);
  mistakes.push(...conflicts(read));
  const owner = read.profile ? await readOwner(resolve(stack.projectFolder, read.profile), mistakes) : undefined;
  const ownSite = readOwnSite(read.site, stack.projectFolder, mistakes);
  if (owner) mistakes.push(...mailMistakes(read, owner.profile.contact.email));
  if (!owner || mistakes.length > 0) {
    throw new Mistakes("Nothing was changed. Put these right with `pulumi config set`, or in the profile:", mistakes);
  }
  const settings = withDefaults(read, stack);
  const keys = deriveKeys(settings.rootSecret, settings.edgeGeneration);
  return { settings, keys, ...owner, ownSite, projectFolder: stack.projectFolder };
}

/** The boxes that are Hetzner servers of their own. */
export function serversOf(settings: Settings): Role[] {
  return settings.office === "edge" || ownMachine(settings) ? ["edge"] : ["edge", "office"];
}

/** How Pulumi and the `doorman` command get into a box, apart from its address. */
export function loginTo(role: Role, settings: Settings, keys: Keys): Omit<Login, "host"> {
  const { deploy, host } = keys.ssh[settings.office === "edge" ? "edge" : role];
  const own = role === "office" && ownMachine(settings);
  return own || { port: settings.sshPort, user: "deploy", privateKey: deploy.privateKey, hostKey: host.publicKey };
}
