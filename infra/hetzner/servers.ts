import { randomUUID } from "node:crypto";
import * as hcloud from "@pulumi/hcloud";
import * as pulumi from "@pulumi/pulumi";
import { digest } from "../boxes/files.ts";
import { userData } from "../boxes/hardening.ts";
import { adopted, type Clouds, retained } from "../clouds/providers.ts";
import type { Found } from "../clouds/survey.ts";
import type { Role } from "../settings/keys.ts";
import { type Plan, serversOf } from "../settings/plan.ts";
import { createBaseFirewall, createOfficeFirewall } from "./firewalls.ts";
import { accessLabels, labels } from "./labels.ts";
import { cancelOrder } from "./order.ts";

export interface Machine {
  server: hcloud.Server;
  id: pulumi.Output<string>;
  ipv4: pulumi.Output<string>;
  ipv6: pulumi.Output<string>;
  /** What has to be bought before this one is put to use. */
  after: pulumi.Resource[];
}

/**
 * These count only at creation. A change to the first three would replace the server, and import reads back none of
 * the last three. Updating `publicNets` after an import would power the server off and delete its address.
 */
const FIRST_BOOT_ONLY = ["image", "userData", "sshKeys", "publicNets"];

/** A server made without a key gets an expired root password, which breaks every scripted login. */
function createKey(role: Role, { settings, keys }: Plan, { project }: Found, clouds: Clouds): hcloud.SshKey {
  const { publicKey } = keys.ssh[role].deploy;
  // A new key is made before the old one goes, so the two cannot share a name.
  const name = `${settings.name}-${role}-${digest(publicKey).slice(0, 8)}`;
  const options = { ...clouds.hetzner, ...adopted(project.idOf("sshKeys", name)) };
  return new hcloud.SshKey(role, { name, labels: labels(settings, role), publicKey }, options);
}

/** The engine trusts its state. Without this it would report no changes, or dial a dead address for ten minutes. */
async function confirmExists(id: string, name: string, clouds: Clouds): Promise<string> {
  const { servers } = await hcloud.getServers({}, clouds.hetzner);
  if (servers.some((server) => String(server.id) === id)) return id;
  throw new pulumi.RunError(`${name} was deleted outside Pulumi. To make a new one, run \`pulumi up --refresh\`.`);
}

function createServer(
  role: Role,
  plan: Plan,
  found: Found,
  args: Partial<hcloud.ServerArgs>,
  options: pulumi.CustomResourceOptions,
  clouds: Clouds,
): Machine {
  const { settings, keys } = plan;
  const name = `${settings.name}-${role}`;
  const existing = found.project.idOf("servers", name);
  // To the engine each generation is another resource, so `rebuild-edge` needs no refresh, which would use old tokens.
  const generation = role === "edge" && settings.edgeGeneration > 1 ? `-${settings.edgeGeneration}` : "";
  const server = new hcloud.Server(
    role + generation,
    {
      name,
      labels: { ...labels(settings, role), ...accessLabels(settings, keys, role) },
      serverType: settings[`${role}Type`],
      location: settings.location,
      image: "debian-13",
      sshKeys: [createKey(role, plan, found, clouds).id],
      userData: pulumi.secret(userData(settings, keys.ssh[role])),
      ...args,
    },
    { ...clouds.hetzner, ...options, ...adopted(existing), ignoreChanges: FIRST_BOOT_ONLY },
  );
  const id = existing ? server.id : server.id.apply((id) => confirmExists(id, name, clouds));
  return { server, id, ipv4: server.ipv4Address, ipv6: server.ipv6Address, after: [] };
}

/** One purchase after another, so that none is under way when an order has to be given back. */
export function buyServers(plan: Plan, found: Found, clouds: Clouds): { edge: Machine; office: Machine | undefined } {
  const { settings } = plan;
  const { project } = found;
  const hooks = { onError: [cancelOrder(settings, project)] };
  // The state may still list what was given back. A new trigger has that made again, with no need for a refresh.
  const again = project.hasNoServer && { replacementTrigger: randomUUID() };
  const dependsOn: pulumi.Resource[] = [createBaseFirewall(settings, found, clouds)];
  const next = (id: string | undefined): pulumi.CustomResourceOptions => ({
    ...retained(id),
    ...(!id && { hooks, ...again }),
    dependsOn: [...dependsOn],
  });

  const address = (type: "ipv4" | "ipv6"): pulumi.Output<number> => {
    const name = `${settings.name}-${type}`;
    const args = { name, type, location: settings.location, labels: labels(settings, "edge") };
    const options = { ...clouds.hetzner, ...next(project.idOf("primaryIps", name)) };
    const ip = new hcloud.PrimaryIp(type, { ...args, autoDelete: false, deleteProtection: true }, options);
    dependsOn.push(ip);
    return ip.id.apply(Number);
  };
  const idOf = (role: Role): string | undefined => project.idOf("servers", `${settings.name}-${role}`);
  const publicNets = [{ ipv4Enabled: true, ipv4: address("ipv4"), ipv6Enabled: true, ipv6: address("ipv6") }];
  const edge = createServer("edge", plan, found, { publicNets }, next(idOf("edge")), clouds);
  if (!serversOf(settings).includes("office")) return { edge, office: undefined };

  // Last, because it is not retained, and the provider cannot delete a server that was given back.
  // Its addresses are automatic, and go when it does.
  const options = {
    ...(!idOf("office") && { hooks }),
    dependsOn: [edge.server, createOfficeFirewall(settings, found, clouds)],
  };
  const office = createServer("office", plan, found, {}, options, clouds);
  return { edge: { ...edge, after: [office.server] }, office };
}
