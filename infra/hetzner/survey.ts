/** What is in the Hetzner project, and what there would make an `up` fail half-way, replace a server or lock us out. */
import { Mistakes } from "../../agent/runtime/program.ts";
import type { Keys, Role } from "../settings/keys.ts";
import { serversOf } from "../settings/plan.ts";
import type { Settings } from "../settings/settings.ts";
import { HetznerApi, type Labelled } from "./api.ts";
import { accessLabels, officePlace } from "./labels.ts";
import type { ServerType } from "./offers.ts";

interface Named {
  name: string;
  labels?: Record<string, string> | undefined;
}

export interface Inventory {
  servers: (Named & { location: string; serverType: string; primaryDiskSize: number })[];
  primaryIps: (Named & { location: string })[];
  firewalls: Named[];
  serverTypes: ServerType[];
}

const START_OVER = "run `pulumi destroy` and `doorman purge`, then `pulumi up` and `doorman restore`";
const NEW_OFFICE = "run `pulumi destroy`, which saves its data, then `pulumi up` and `doorman restore`";

function ours<T extends Named>(all: T[], { name }: Settings, suffix: string): T | undefined {
  return all.find((one) => one.name === `${name}-${suffix}` && one.labels?.doorman === name);
}

function takenNames(settings: Settings, { servers, primaryIps, firewalls }: Inventory): string[] {
  const wanted: [string, Named[], string[]][] = [
    ["server", servers, serversOf(settings)],
    ["Primary IP", primaryIps, ["ipv4", "ipv6"]],
    ["firewall", firewalls, ["base", "live", "office"]],
  ];
  return wanted.flatMap(([kind, all, suffixes]) =>
    all
      .filter(({ name }) => suffixes.some((suffix) => name === `${settings.name}-${suffix}`))
      .filter(({ labels }) => labels?.doorman !== settings.name)
      .map(({ name }) => `A ${kind} that is not ours is already named ${name}. Rename it, or set name.`),
  );
}

function changedAccess(settings: Settings, keys: Keys, { servers }: Inventory): string[] {
  const edge = ours(servers, settings, "edge");
  const witness = edge ?? ours(servers, settings, "office");
  if (!witness) return [];
  const { name, labels: had = {} } = witness;
  const changed = Object.entries(accessLabels(settings, keys, edge ? "edge" : "office")).filter(
    ([setting, value]) => setting in had && had[setting] !== value,
  );
  return changed.map(([setting]) => {
    if (setting === "rootSecret")
      return `rootSecret is not the one that ${name} was made with. Restore it or, for a second deployment, set name.`;
    const otherwise =
      setting === "edgeGeneration" ? "run `doorman rebuild-edge`" : "destroy, run `doorman purge`, and deploy again";
    return `${setting} cannot change while ${name} exists. Set it back to ${had[setting]}, or ${otherwise}.`;
  });
}

/** The addresses count too: they outlive a server that was deleted by hand. */
function changedLocation(settings: Settings, { servers, primaryIps }: Inventory): string[] {
  const placed = [...servers, ...primaryIps].filter(({ labels }) => labels?.doorman === settings.name);
  const elsewhere = placed.find(({ location }) => location !== settings.location);
  if (!elsewhere) return [];
  return [
    `Another location would replace ${elsewhere.name}. Set location back to ${elsewhere.location} or, to move, ${START_OVER}.`,
  ];
}

function movedOffice(settings: Settings, { firewalls }: Inventory): string[] {
  const place = ours(firewalls, settings, "live")?.labels?.office;
  if (!place || place === officePlace(settings)) return [];
  return [
    `The office cannot move to another machine while it is deployed. Put its settings back or, to move it, ${NEW_OFFICE}.`,
  ];
}

function unfitType(role: Role, settings: Settings, { servers, serverTypes }: Inventory): string[] {
  const { location, [`${role}Type` as const]: wanted } = settings;
  const server = ours(servers, settings, role);
  // A server keeps running long after its type has been withdrawn.
  if (server?.serverType === wanted) return [];
  const places = (type: ServerType): string[] => type.locations.filter((at) => at.available).map(({ name }) => name);
  const [type, current] = [wanted, server?.serverType].map((name) => serverTypes.find((one) => one.name === name));
  if (!type || !places(type).includes(location)) {
    const here = serverTypes.filter((other) => places(other).includes(location)).map(({ name }) => name);
    const elsewhere = type && !server ? places(type) : [];
    const ways = [
      here.length > 0 && `set ${role}Type to one of ${here.join(", ")}`,
      elsewhere.length > 0 && `set location to one of ${elsewhere.join(", ")}`,
    ].filter(Boolean);
    return [`${wanted} is not sold in ${location}. You can ${ways.join(", or ") || "choose another location"}.`];
  }
  if (!server) return [];
  const otherProcessor = current && current.architecture !== type.architecture;
  if (!otherProcessor && type.disk >= server.primaryDiskSize) return [];
  const cause = otherProcessor ? "another kind of processor" : "a smaller disk";
  return [
    `${wanted} has ${cause}, so it would replace ${server.name}. Set ${role}Type back to ${server.serverType} or ${role === "edge" ? START_OVER : NEW_OFFICE}.`,
  ];
}

export function obstaclesIn(inventory: Inventory, settings: Settings, keys: Keys): string[] {
  return [
    ...takenNames(settings, inventory),
    ...changedAccess(settings, keys, inventory),
    ...changedLocation(settings, inventory),
    ...movedOffice(settings, inventory),
    ...serversOf(settings).flatMap((role) => unfitType(role, settings, inventory)),
  ];
}

export interface Project {
  /**
   * The id of what we made under this name, if it exists. A destroy may have kept it, or an `up` may have been cut off
   * before it could write it down. Importing what the state already holds does nothing, so all of it is imported.
   */
  idOf(kind: "servers" | "primaryIps" | "firewalls" | "sshKeys", name: string): string | undefined;
  /** Whether the stack's state already holds a Cloudflare resource. See `createLiveFirewall`. */
  holds(resource: string): boolean;
  /** No server, under any name, was made with this root secret. */
  hasNoServer: boolean;
}

export async function surveyProject(settings: Settings, keys: Keys, without?: Role): Promise<Project> {
  type Placed = Labelled & { location: { name: string } };
  const api = new HetznerApi(settings);
  const [machines, addresses, firewalls, sshKeys, serverTypes] = await Promise.all([
    api.all<Placed & { server_type: { name: string }; primary_disk_size: number }>("servers"),
    api.all<Placed>("primary_ips"),
    api.all<Labelled>("firewalls"),
    api.labelled("ssh_keys", `doorman=${settings.name}`),
    api.all<ServerType>("server_types"),
  ]);
  const placed = (one: Placed) => ({ ...one, location: one.location.name });
  const primaryIps = addresses.map(placed);
  const servers = machines.map((server) => ({
    ...placed(server),
    serverType: server.server_type.name,
    primaryDiskSize: server.primary_disk_size,
  }));
  const all = { servers, primaryIps, firewalls, sshKeys };
  const staying = servers.filter((server) => !without || server !== ours(servers, settings, without));
  const obstacles = obstaclesIn({ ...all, servers: staying, serverTypes }, settings, keys);
  if (obstacles.length > 0) throw new Mistakes("Hetzner", obstacles);

  const live = firewalls.find(({ name }) => name === `${settings.name}-live`);
  return {
    idOf: (kind, name) =>
      all[kind].find((found) => found.name === name && found.labels?.doorman === settings.name)?.id?.toString(),
    holds: (resource) => live?.labels?.[`holds-${resource}`] !== undefined,
    hasNoServer: !servers.some(({ labels }) => labels.rootSecret === keys.fingerprint),
  };
}
