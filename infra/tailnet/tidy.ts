/** Run once the boxes have joined the tailnet, and again by a destroy, for what no Pulumi resource can do. */
import { start } from "../../agent/runtime/program.ts";
import { Refused } from "../clouds/api.ts";
import { type TailscaleAccess, TailscaleApi } from "./api.ts";
import { mergePolicy, type PolicySettings, tagOf, withoutOurTests } from "./policy.ts";

export interface Tidying extends TailscaleAccess, PolicySettings {
  /** The addresses of the devices that stay. After a destroy there are none. */
  staying: string[];
}

async function tidy(tidying: Tidying): Promise<void> {
  const { name, staying } = tidying;
  const api = new TailscaleApi(tidying);
  const tags = [tagOf(name, "edge"), tagOf(name, "office")];
  // A server that was deleted by hand leaves its device behind, and an `up` that failed leaves a key.
  for (const device of await api.tagged(tags)) {
    if (!device.addresses.some((address) => staying.includes(address))) await api.remove(device);
  }
  await api.revokeKeys(tags);
  await api.editPolicy(async (policy) => {
    // Our tests may have been waiting for the devices. Left behind without them, they could block the owner's edits.
    if (staying.length > 0) return mergePolicy(policy, tidying);
    return (await api.refusalOf(policy)) ? withoutOurTests(policy, name) : policy;
  });
}

start((tidying: Tidying) =>
  tidy(tidying).catch((error) => {
    if (!(error instanceof Refused) || tidying.staying.length > 0) throw error;
    console.log(
      "tailscaleToken has expired, so our devices are still listed in Tailscale's admin console. " +
        "They are offline for good. Remove them there, or leave that to a later `pulumi up` or `doorman purge`.",
    );
  }),
);
