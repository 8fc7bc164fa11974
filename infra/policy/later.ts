import { UnknownValueError } from "@pulumi/policy";
import type { Resource } from "./rule.ts";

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
