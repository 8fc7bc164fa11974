/** Firewalls find their servers by label, which covers a server from its first boot. */
import * as hcloud from "@pulumi/hcloud";
import type * as pulumi from "@pulumi/pulumi";
import { PORTS } from "../boxes/ports.ts";
import { adopted, type Clouds, retained } from "../clouds/providers.ts";
import type { Found } from "../clouds/survey.ts";
import type { Role } from "../settings/keys.ts";
import type { Settings } from "../settings/settings.ts";
import { labels, officePlace, selector } from "./labels.ts";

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
  return new hcloud.Firewall("base", args, { ...clouds.hetzner, ...retained(project.idOf("firewalls", args.name)) });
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
  { project, zone }: Found,
  dependsOn: pulumi.Resource[],
  clouds: Clouds,
): hcloud.Firewall {
  const args = firewall(settings, "edge", "live", [
    admit("IRC", PORTS.ircTls, ANYWHERE),
    admit("Certificate challenges; UFW opens it only for them", PORTS.acme, ANYWHERE),
  ]);
  for (const held of ["records", ...zone.rulesets.map(({ phase }) => phase)]) args.labels[`holds-${held}`] = "";
  args.labels.office = officePlace(settings);
  return new hcloud.Firewall("live", args, {
    ...clouds.hetzner,
    ...adopted(project.idOf("firewalls", args.name)),
    dependsOn,
  });
}

export function createOfficeFirewall(settings: Settings, { project }: Found, clouds: Clouds): hcloud.Firewall {
  const rules = [admit("SSH", settings.sshPort, ANYWHERE)];
  const args = firewall(settings, "office", "office", rules);
  return new hcloud.Firewall("office", args, { ...clouds.hetzner, ...adopted(project.idOf("firewalls", args.name)) });
}
