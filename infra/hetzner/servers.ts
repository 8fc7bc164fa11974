import * as hcloud from "@pulumi/hcloud";
import * as pulumi from "@pulumi/pulumi";
import { userData } from "../boxes/hardening.ts";
import { type Clouds, retained } from "../clouds.ts";
import type { Role } from "../keys.ts";
import type { Plan } from "../plan.ts";
import type { Found } from "../survey.ts";
import { createBaseFirewall, createOfficeFirewall } from "./firewalls.ts";
import { accessLabels, labels } from "./labels.ts";

export interface Machine {
  server: hcloud.Server;
  ipv4: pulumi.Output<string>;
  ipv6: pulumi.Output<string>;
}

/**
 * These count only at creation. A change to the first three would replace the server, and import reads back none of
 * the last three. Updating `publicNets` after an import would power the server off and delete its address.
 */
const FIRST_BOOT_ONLY = ["image", "userData", "sshKeys", "publicNets"];

function createServer(
  role: Role,
  { settings, keys }: Plan,
  args: Partial<hcloud.ServerArgs>,
  options: pulumi.CustomResourceOptions,
  clouds: Clouds,
): Machine {
  const identity = { name: `${settings.name}-${role}`, labels: labels(settings, role) };
  // A server made without a key gets an expired root password, which breaks every scripted login.
  const key = new hcloud.SshKey(role, { ...identity, publicKey: keys.ssh[role].deploy.publicKey }, clouds.hetzner);
  const server = new hcloud.Server(
    role,
    {
      ...identity,
      serverType: settings[`${role}Type`],
      location: settings.location,
      image: "debian-13",
      sshKeys: [key.id],
      userData: pulumi.secret(userData(settings, keys.ssh[role])),
      ...args,
    },
    { ...clouds.hetzner, ...options, ignoreChanges: FIRST_BOOT_ONLY },
  );
  return { server, ipv4: server.ipv4Address, ipv6: server.ipv6Address };
}

export function createEdge(plan: Plan, found: Found, clouds: Clouds): Machine {
  const { settings, keys } = plan;
  const address = (type: "ipv4" | "ipv6"): pulumi.Output<number> => {
    const name = `${settings.name}-${type}`;
    const args = { name, type, location: settings.location, labels: labels(settings, "edge") };
    const options = { ...clouds.hetzner, ...retained(found.project.idOf(name)) };
    return new hcloud.PrimaryIp(type, { ...args, autoDelete: false, deleteProtection: true }, options).id.apply(Number);
  };
  const args = {
    labels: { ...labels(settings, "edge"), ...accessLabels(settings, keys) },
    publicNets: [{ ipv4Enabled: true, ipv4: address("ipv4"), ipv6Enabled: true, ipv6: address("ipv6") }],
  };
  const dependsOn = createBaseFirewall(settings, found, clouds);
  return createServer(
    "edge",
    plan,
    args,
    { ...retained(found.project.idOf(`${settings.name}-edge`)), dependsOn },
    clouds,
  );
}

/** Its addresses are automatic, and go when it does. */
export function createOffice(plan: Plan, clouds: Clouds): Machine {
  return createServer("office", plan, {}, { dependsOn: createOfficeFirewall(plan.settings, clouds) }, clouds);
}
