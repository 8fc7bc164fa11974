/** The rules spell out their own ports and grants. Taken from the program, those would change along with it. */
import { UnknownValueError } from "@pulumi/policy";
import { explain } from "../../agent/runtime/program.ts";
import { hostKeys, passwords, userDataSecrets } from "./access.ts";
import { edgeGrant, ports, proxy, secretaryPlace } from "./network.ts";
import { type Deployment, type Resource, type Rule, Unreadable } from "./rule.ts";

export const RULES: Rule[] = [ports, passwords, userDataSecrets, proxy, hostKeys, edgeGrant, secretaryPlace];

/** What cannot be checked is a violation. Left to itself, the SDK would let an unknown value pass with a warning. */
export function violations(rule: Rule, resource: Resource, deployment: Deployment): string[] {
  try {
    return [...new Set(rule.checks[resource.type]?.(resource, deployment))];
  } catch (error) {
    if (!(error instanceof UnknownValueError || error instanceof Unreadable)) throw error;
    return [`This cannot be checked: ${explain(error)}.`];
  }
}
