import { type ResourceValidationArgs, UnknownValueError } from "@pulumi/policy";
import { deriveKeys, type Keys } from "../settings/keys.ts";
import { settingsOf } from "../settings/plan.ts";
import type { Settings } from "../settings/settings.ts";

/** What the rules know of the stack that they judge. */
export interface Deployment {
  settings: Settings;
  keys: Keys;
}

export function deploymentOf(config: Record<string, string>, project: string, stack: string): Deployment {
  const given = Object.entries(config)
    .filter(([key]) => key.startsWith(`${project}:`))
    .map(([key, value]) => [key.slice(project.length + 1), value]);
  const settings = settingsOf(Object.fromEntries(given), { name: stack, projectFolder: ".", exposed: [] });
  return { settings, keys: deriveKeys(settings.rootSecret, settings.edgeGeneration) };
}

/** A resource's inputs. Secrets arrive in the clear, and reading a value that a preview cannot know throws. */
export type Resource = Pick<ResourceValidationArgs, "type" | "name" | "props" | "opts">;

/** Gives what is wrong. That may be published, so it never quotes a file or a secret. */
export type Check = (resource: Resource, deployment: Deployment) => string[];

export interface Rule {
  name: string;
  description: string;
  /** By type of resource. */
  checks: Record<string, Check>;
}

/** Something that a rule has to read, and cannot. */
export class Unreadable extends Error {}

export const SERVER = "hcloud:index/server:Server";
export const STEP = "command:remote:Command";

/**
 * The two inputs that a sound preview may not know. Both wait for a new server, and files also for earlier steps.
 * The command SDK makes a connection unknown as a whole when only its address is. `up` knows both in time.
 */
const INPUTS = ["connection", "stdin"] as const;

export function knownOnlyAtUp({ type, props }: Resource): (typeof INPUTS)[number][] {
  return INPUTS.filter((input) => {
    try {
      if (type.startsWith("command:remote:")) void props[input];
      return false;
    } catch (error) {
      if (error instanceof UnknownValueError) return true;
      throw error;
    }
  });
}
