/** The rules spell out their own ports and grants. Taken from the program, those would change along with it. */
import { UnknownValueError } from "@pulumi/policy";
import { explain } from "../../agent/contract/log.ts";
import type { Deployment } from "./deployment.ts";
import { type Resource, type Rule, Unreadable } from "./rule.ts";
import { edgeGrant } from "./rules/edge-grant.ts";
import { hostKeys } from "./rules/host-keys.ts";
import { passwords } from "./rules/passwords.ts";
import { ports } from "./rules/ports.ts";
import { proxy } from "./rules/proxy.ts";
import { userDataSecrets } from "./rules/user-data-secrets.ts";

export const RULES: Rule[] = [ports, passwords, userDataSecrets, proxy, hostKeys, edgeGrant];

/** What cannot be checked is a violation. Left to itself, the SDK would let an unknown value pass with a warning. */
export function violations(rule: Rule, resource: Resource, deployment: Deployment): string[] {
  try {
    return [...new Set(rule.checks[resource.type]?.(resource, deployment))];
  } catch (error) {
    if (!(error instanceof UnknownValueError || error instanceof Unreadable)) throw error;
    return [`This cannot be checked: ${explain(error)}.`];
  }
}
