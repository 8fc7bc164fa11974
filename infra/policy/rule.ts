import type { ResourceValidationArgs } from "@pulumi/policy";
import type { Deployment } from "./deployment.ts";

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
