import * as cloudflare from "@pulumi/cloudflare";
import * as pulumi from "@pulumi/pulumi";
import { type Clouds, retained } from "../clouds/providers.ts";
import type { Found } from "../clouds/survey.ts";
import type { Machine } from "../hetzner/servers.ts";
import type { Settings } from "../settings/settings.ts";
import { CloudflareApi, recordComment } from "./api.ts";

const AUTOMATIC_TTL = 1;
const FIFTEEN_YEARS_IN_DAYS = 5475;

/**
 * An `up` that was cut off may have made an IRC record without writing it down, and a second one would be refused.
 * Importing it is not safe: if the state does hold it, the engine replaces it with itself, and so deletes it. Only the
 * engine knows which is the case, and it calls this hook only when it has no record.
 */
function clearTheWay(settings: Settings, zone: Found["zone"], type: string): pulumi.ResourceHookBinding {
  const found = zone.records.irc.find((record) => record.type === type);
  if (!found) return {};
  const remove = (): Promise<void> => new CloudflareApi(settings).delete(`zones/${zone.id}/dns_records/${found.id}`);
  return { beforeCreate: [new pulumi.ResourceHook(`clear-irc-${type}`, remove)] };
}

export function createRecords(
  settings: Settings,
  { zone, project }: Found,
  edge: Machine,
  clouds: Clouds,
): Record<"site" | "irc", cloudflare.DnsRecord[]> {
  const records: Record<"site" | "irc", cloudflare.DnsRecord[]> = { site: [], irc: [] };
  for (const [type, content] of Object.entries({ A: edge.ipv4, AAAA: edge.ipv6 })) {
    const args = { zoneId: zone.id, type, content, ttl: AUTOMATIC_TTL, comment: recordComment(settings) };
    const kept = zone.records.site.find((record) => record.type === type);
    const shared = { ...clouds.cloudflare, dependsOn: edge.after };
    const options = {
      ...shared,
      ...retained(kept && !project.holds("records") ? `${zone.id}/${kept.id}` : undefined),
    };
    records.site.push(
      new cloudflare.DnsRecord(`site-${type}`, { ...args, name: settings.hostname, proxied: true }, options),
    );
    records.irc.push(
      new cloudflare.DnsRecord(
        `irc-${type}`,
        { ...args, name: settings.ircHostname, proxied: false },
        { ...shared, hooks: clearTheWay(settings, zone, type) },
      ),
    );
  }
  return records;
}

/** Only Cloudflare trusts it, but it needs no renewal, so the site outlives retirement. */
export function createOriginCertificate(
  { hostname }: Settings,
  csr: pulumi.Output<string>,
  clouds: Clouds,
): pulumi.Output<string> {
  const args = { csr, hostnames: [hostname], requestType: "origin-ecc", requestedValidity: FIFTEEN_YEARS_IN_DAYS };
  return new cloudflare.OriginCaCertificate("origin", args, { ...clouds.cloudflare, retainOnDelete: true }).certificate;
}

/** Always retained: deleting a ruleset removes all its rules, and the owner may have added one since. */
export function createRules(
  settings: Settings,
  { zone, project }: Found,
  edge: Machine,
  clouds: Clouds,
): cloudflare.Ruleset[] {
  // A refused order then leaves nothing in the zone.
  const options = { ...clouds.cloudflare, dependsOn: [edge.server, ...edge.after] };
  if (settings.botFightMode) {
    new cloudflare.BotManagement("bot-fight-mode", { zoneId: zone.id, fightMode: true, enableJs: true }, options);
  }
  return zone.rulesets.map(({ phase, rule, existing }) => {
    const adopt = existing && !project.holds(phase) ? `zones/${zone.id}/${existing.id}` : undefined;
    // A change of name would replace the ruleset.
    const args = { zoneId: zone.id, kind: "zone", phase, name: existing?.name ?? "default", rules: [rule] };
    return new cloudflare.Ruleset(phase, args, { ...options, ...retained(adopt) });
  });
}
