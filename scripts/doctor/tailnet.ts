import type { Settings } from "../../infra/settings.ts";
import { TailscaleApi } from "../../infra/tailnet/api.ts";
import { mergePolicy } from "../../infra/tailnet/policy.ts";
import { ok, type Verdict } from "../status/checks.ts";

function needsNarrowing(policy: string, settings: Settings): boolean {
  try {
    mergePolicy(policy, { ...settings, narrowTailnetWildcard: false });
    return false;
  } catch {
    return true;
  }
}

/** Makes the merge that `up` would write, which throws with what is in its way, and writes nothing. */
export async function checkTailnet(settings: Settings): Promise<Verdict> {
  const { policy } = await new TailscaleApi(settings).readPolicy();
  if (mergePolicy(policy, settings) === policy)
    return ok("The policy holds our entries, and lets the edge reach only the secretary.");
  return ok(
    "The token can read the policy. `pulumi up` will add our tags, grants and tests to it.",
    ...(needsNarrowing(policy, settings)
      ? ["It will also narrow the source * to autogroup:member, which leaves out your tagged devices."]
      : []),
  );
}
