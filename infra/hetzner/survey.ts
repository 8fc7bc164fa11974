import * as hcloud from "@pulumi/hcloud";
import { Mistakes } from "../../agent/profile/mistakes.ts";
import type { Clouds } from "../clouds.ts";
import type { Keys } from "../keys.ts";
import type { Settings } from "../settings.ts";
import { obstaclesIn } from "./obstacles.ts";

export interface Project {
  /**
   * The id of what we made under this name, if it exists. A destroy may have kept it, or an `up` may have been cut off
   * before it could write it down. Importing what the state already holds does nothing, so all of it is imported.
   */
  idOf(kind: "servers" | "primaryIps" | "firewalls" | "sshKeys", name: string): string | undefined;
  /** Whether the stack's state already holds a Cloudflare resource. See `createLiveFirewall`. */
  holds(resource: string): boolean;
}

export async function surveyProject(settings: Settings, keys: Keys, { hetzner }: Clouds): Promise<Project> {
  const [{ servers }, { primaryIps }, { firewalls }, { sshKeys }, { serverTypes }] = await Promise.all([
    hcloud.getServers({}, hetzner),
    hcloud.getPrimaryIps({}, hetzner),
    hcloud.getFirewalls({}, hetzner),
    hcloud.getSshKeys({ withSelector: `doorman=${settings.name}` }, hetzner),
    hcloud.getServerTypes(hetzner),
  ]);
  const all = { servers, primaryIps, firewalls, sshKeys };
  const obstacles = obstaclesIn({ ...all, serverTypes }, settings, keys);
  if (obstacles.length > 0) throw new Mistakes("Hetzner", obstacles);

  const live = firewalls.find(({ name }) => name === `${settings.name}-live`);
  return {
    idOf: (kind, name) =>
      all[kind].find((found) => found.name === name && found.labels?.doorman === settings.name)?.id?.toString(),
    holds: (resource) => live?.labels?.[`holds-${resource}`] !== undefined,
  };
}
