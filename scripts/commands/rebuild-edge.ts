/** Asks nothing of the old edge, and trusts nothing that it has said. */
import { CloudflareApi } from "../../infra/cloudflare/api.ts";
import { HetznerApi } from "../../infra/hetzner/api.ts";
import { selector } from "../../infra/hetzner/labels.ts";
import { TailscaleApi } from "../../infra/tailnet/api.ts";
import { tagOf } from "../../infra/tailnet/policy.ts";
import type { StackOptions } from "./options.ts";
import { carryOut, certificateRemovals, confirm, deviceRemovals, hetznerRemoval } from "./purge.ts";
import { pulumi, pulumiInTerminal, readStack } from "./stack.ts";

export async function rebuildEdge(options: StackOptions & { yes?: boolean }): Promise<void> {
  const { settings, keys } = await readStack(options);
  const [hetzner, cloudflare] = [new HetznerApi(settings), new CloudflareApi(settings)];
  const [servers, addresses, zone] = await Promise.all([
    hetzner.labelled("servers", selector(settings, "edge")),
    hetzner.labelled("primary_ips", selector(settings, "edge")),
    cloudflare.zoneOf(settings.hostname),
  ]);
  if (addresses.length === 0) throw new Error(`${settings.name} has no edge. Run \`pulumi up\` to make one.`);
  if (servers.some(({ labels }) => labels.rootSecret !== keys.fingerprint)) {
    throw new Error("rootSecret is not the one that the edge was made with. Restore it, or run `doorman purge`.");
  }
  const removals = [
    ...servers.map((server) => hetznerRemoval(hetzner, "servers", server)),
    ...(await deviceRemovals(new TailscaleApi(settings), [tagOf(settings.name, "edge")])),
    ...(await certificateRemovals(cloudflare, zone, await cloudflare.ourRecords(zone, settings))),
  ];
  const consequence = "Then `pulumi up` makes a new edge. The site is down until it ends.";
  await confirm(removals, consequence, settings.name, options.yes);

  // Raised first, so that wherever this is cut off, no `up` can hand out the old keys again.
  const generation =
    Math.max(settings.edgeGeneration, ...servers.map(({ labels }) => Number(labels.edgeGeneration))) + 1;
  await pulumi(options, "config", "set", "edgeGeneration", String(generation));
  console.log(`edgeGeneration is now ${generation}. Keep that change to the stack's file.`);
  await carryOut(removals);
  if (!(await pulumiInTerminal(options, "up", "--yes"))) {
    throw new Error("The old edge is gone, but the new one is not ready. Put the cause right and run `pulumi up`.");
  }
}
