/** Firewalls find their servers by label, which covers a server from its first boot. */
import * as hcloud from "@pulumi/hcloud";
import type * as pulumi from "@pulumi/pulumi";
import { type Clouds, retained } from "../clouds.ts";
import type { Role } from "../keys.ts";
import { PORTS } from "../ports.ts";
import type { Settings } from "../settings.ts";
import type { Found } from "../survey.ts";
import { labels, selector } from "./labels.ts";

const ANYWHERE = ["0.0.0.0/0", "::/0"];

function admit(description: string, port: number, sourceIps: string[]): hcloud.types.input.FirewallRule {
  return { description, direction: "in", protocol: "tcp", port: String(port), sourceIps };
}

function firewall(settings: Settings, role: Role, suffix: string, rules: hcloud.types.input.FirewallRule[]) {
  const applyTos = [{ labelSelector: selector(settings, role) }];
  return { name: `${settings.name}-${suffix}`, labels: labels(settings, role), applyTos, rules };
}

export function createBaseFirewall(settings: Settings, { project, zone }: Found, clouds: Clouds): hcloud.Firewall {
  const rules = [
    admit("SSH", settings.sshPort, ANYWHERE),
    admit("The site, from Cloudflare", PORTS.https, zone.ranges),
  ];
  const args = firewall(settings, "edge", "base", rules);
  return new hcloud.Firewall("base", args, { ...clouds.hetzner, ...retained(project.idOf(args.name)) });
}

/**
 * Opens what must close again at retirement.
 *
 * It also records what the stack's state holds, which a program cannot read: it is made after the retained resources
 * enter the state, and deleted before they leave. That matters because Cloudflare's import ids differ from its
 * resource ids, so importing something that the state already holds would replace it with itself.
 */
export function createLiveFirewall(
  settings: Settings,
  { zone }: Found,
  dependsOn: pulumi.Resource[],
  clouds: Clouds,
): hcloud.Firewall {
  const args = firewall(settings, "edge", "live", [
    admit("IRC", PORTS.ircTls, ANYWHERE),
    admit("Certificate challenges; UFW opens it only for them", PORTS.acme, ANYWHERE),
  ]);
  for (const held of ["records", ...zone.rulesets.map(({ phase }) => phase)]) args.labels[`holds-${held}`] = "";
  return new hcloud.Firewall("live", args, { ...clouds.hetzner, dependsOn });
}

export function createOfficeFirewall(settings: Settings, clouds: Clouds): hcloud.Firewall {
  const rules = [admit("SSH", settings.sshPort, ANYWHERE)];
  return new hcloud.Firewall("office", firewall(settings, "office", "office", rules), clouds.hetzner);
}
