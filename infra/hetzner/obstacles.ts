/** What in a Hetzner project would make an `up` fail half-way, replace a server or lock us out of one. */
import type { Keys, Role } from "../keys.ts";
import { ownMachine } from "../office-settings.ts";
import type { Settings } from "../settings.ts";
import { accessLabels, officePlace } from "./labels.ts";

interface Named {
  name: string;
  labels?: Record<string, string> | undefined;
}

export interface ServerType {
  name: string;
  architecture: string;
  disk: number;
  locations: { name: string; available: boolean }[];
}

export interface Inventory {
  servers: (Named & { location: string; serverType: string; primaryDiskSize: number })[];
  primaryIps: (Named & { location: string })[];
  firewalls: Named[];
  serverTypes: ServerType[];
}

const START_OVER = "run `pulumi destroy` and `doorman purge`, then `pulumi up` and `doorman restore`";
const NEW_OFFICE = "run `pulumi destroy`, which saves its data, then `pulumi up` and `doorman restore`";

export function rolesOf(settings: Settings): Role[] {
  return ownMachine(settings) ? ["edge"] : ["edge", "office"];
}

function ours<T extends Named>(all: T[], { name }: Settings, suffix: string): T | undefined {
  return all.find((one) => one.name === `${name}-${suffix}` && one.labels?.doorman === name);
}

function takenNames(settings: Settings, { servers, primaryIps, firewalls }: Inventory): string[] {
  const wanted: [string, Named[], string[]][] = [
    ["server", servers, rolesOf(settings)],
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
  return [`The office cannot move to another machine while it is deployed. Put its settings back and ${NEW_OFFICE}.`];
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
    ...rolesOf(settings).flatMap((role) => unfitType(role, settings, inventory)),
  ];
}
