import { Mistakes } from "../../agent/profile/mistakes.ts";
import { CloudflareApi, type ListedZone } from "../../infra/cloudflare/api.ts";
import { type DnsRecord, misplacedNames, namesInUse, standingOfRule } from "../../infra/cloudflare/obstacles.ts";
import { ourRules, type TheirRule } from "../../infra/cloudflare/rules.ts";
import type { Settings } from "../../infra/settings.ts";
import { failed, ok, type Verdict } from "../status/checks.ts";

export async function findZone(settings: Settings): Promise<ListedZone> {
  const zone = await new CloudflareApi(settings).findZone(settings.hostname);
  if (zone) return zone;
  throw new Mistakes("Cloudflare", [
    `cloudflareToken can see no zone that holds ${settings.hostname}. Add the domain to Cloudflare, or give the token that zone.`,
  ]);
}

async function zoneSetting(zone: ListedZone, settings: Settings, id: string): Promise<string> {
  return (await new CloudflareApi(settings).get<{ result: { value: string } }>(`zones/${zone.id}/settings/${id}`))
    .result.value;
}

function judgeZone(zone: ListedZone, webSockets: string, settings: Settings): Verdict {
  const findings = [
    zone.status !== "active" &&
      `${zone.name} is ${zone.status}, not active. At your registrar, set its name servers to ${zone.name_servers.join(" and ")}.`,
    zone.paused &&
      `Cloudflare is paused for ${zone.name}, so it proxies nothing. Enable it on the zone's overview page.`,
    webSockets !== "on" && `WebSockets are off for ${zone.name}, and the chat needs them. Turn them on under Network.`,
    ...misplacedNames(settings, zone.name),
  ].filter((finding) => finding !== false);
  return findings.length > 0
    ? failed(findings)
    : ok(`The token can read ${zone.name}, which is active and allows WebSockets.`);
}

export async function checkZone(zone: ListedZone, settings: Settings): Promise<Verdict> {
  // Only to see that the token has this permission at all.
  await new CloudflareApi(settings).get(`certificates?zone_id=${zone.id}`);
  return judgeZone(zone, await zoneSetting(zone, settings, "websockets"), settings);
}

export async function checkNames(zone: ListedZone, settings: Settings): Promise<Verdict> {
  const names = [settings.hostname, settings.ircHostname];
  const inUse = async (name: string): Promise<string[]> => {
    const records = await new CloudflareApi(settings).list<DnsRecord>(`zones/${zone.id}/dns_records`, {
      "name.exact": name,
    });
    return namesInUse(name, records, settings);
  };
  const obstacles = (await Promise.all(names.map(inUse))).flat();
  return obstacles.length > 0 ? failed(obstacles) : ok(`Nothing else uses ${names.join(" or ")}.`);
}

async function rulesIn(zone: ListedZone, phase: string, settings: Settings): Promise<TheirRule[]> {
  type InApiForm = TheirRule & { action_parameters?: TheirRule["actionParameters"] };
  const ruleset = await new CloudflareApi(settings).rulesetOf<InApiForm>(zone.id, phase);
  return (ruleset?.rules ?? []).map((rule) => ({ ...rule, actionParameters: rule.action_parameters }));
}

export async function checkRules(zone: ListedZone, settings: Settings): Promise<Verdict> {
  const tlsMode = (): Promise<string> => zoneSetting(zone, settings, "ssl");
  const standings = await Promise.all(
    Object.entries(ourRules(settings)).map(async ([phase, rule]) =>
      standingOfRule(phase, rule, await rulesIn(zone, phase, settings), tlsMode),
    ),
  );
  const obstacles = standings.flatMap(({ obstacle }) => obstacle ?? []);
  if (obstacles.length > 0) return failed(obstacles);
  return ok("No rule of yours is in the way.", ...standings.flatMap(({ advice }) => advice ?? []));
}
