import * as hcloud from "@pulumi/hcloud";
import { Mistakes } from "../../agent/profile/mistakes.ts";
import type { Clouds } from "../clouds.ts";
import type { Keys } from "../keys.ts";
import type { Settings } from "../settings.ts";
import { accessLabels, selector } from "./labels.ts";

export interface Project {
  /** The id of the edge's server, address or firewall with this name, if it exists. */
  idOf(name: string): string | undefined;
  /** Whether the stack's state already holds a Cloudflare resource. See `createLiveFirewall`. */
  holds(resource: string): boolean;
}

export async function surveyProject(settings: Settings, keys: Keys, { hetzner }: Clouds): Promise<Project> {
  const ours = { withSelector: selector(settings, "edge") };
  const [{ servers }, { primaryIps }, { firewalls }] = await Promise.all([
    hcloud.getServers(ours, hetzner),
    hcloud.getPrimaryIps(ours, hetzner),
    hcloud.getFirewalls(ours, hetzner),
  ]);

  const [edge] = servers;
  if (edge) {
    const had: Record<string, string> = { ...edge.labels, location: edge.location };
    const wanted = { ...accessLabels(settings, keys), location: settings.location };
    const changed = Object.entries(wanted).filter(([setting, value]) => had[setting] !== value);
    const obstacles = changed.map(([setting]) =>
      setting === "rootSecret"
        ? `rootSecret is not the one that ${edge.name} was made with. Restore it or, for a second deployment, set name.`
        : `${setting} cannot change while ${edge.name} exists. Set it back to ${had[setting]}.`,
    );
    if (obstacles.length > 0) throw new Mistakes("Hetzner", obstacles);
  }

  const live = firewalls.find(({ name }) => name === `${settings.name}-live`);
  return {
    idOf: (name) => [...servers, ...primaryIps, ...firewalls].find((found) => found.name === name)?.id?.toString(),
    holds: (resource) => live?.labels?.[`holds-${resource}`] !== undefined,
  };
}
