/** What `doctor` says of the three clouds, from the same surveys that `pulumi up` makes. */
import { CloudflareApi, type ListedZone } from "../../infra/cloudflare/api.ts";
import { misplacedNames, surveyNames, surveyRules } from "../../infra/cloudflare/survey.ts";
import { HetznerApi } from "../../infra/hetzner/api.ts";
import { rolesOf, surveyProject } from "../../infra/hetzner/survey.ts";
import { deriveKeys } from "../../infra/settings/keys.ts";
import type { Settings } from "../../infra/settings/settings.ts";
import { TailscaleApi } from "../../infra/tailnet/api.ts";
import { mergePolicy } from "../../infra/tailnet/policy.ts";
import { failed, ok, type Verdict } from "./verdict.ts";

type Prices = { location: string; price_monthly: { net: string; gross: string } }[];

interface Pricing {
  currency: string;
  server_types: { name: string; prices: Prices }[];
  primary_ips: { type: string; prices: Prices }[];
}

export async function checkProject(settings: Settings): Promise<Verdict> {
  await surveyProject(settings, deriveKeys(settings.rootSecret, settings.edgeGeneration));
  const types = [...new Set(rolesOf(settings).map((role) => settings[`${role}Type`]))].join(" and ");
  return ok(`The token can read the project, no name is taken, and ${types} can be had in ${settings.location}.`);
}

const LONGEST_MONTH = 31;

/** Each server has one IPv4 address, and IPv6 is free. */
function judgeCost({ currency, server_types, primary_ips }: Pricing, settings: Settings): Verdict {
  const monthly = (what: string, kind: "net" | "gross", prices: Prices = []): number => {
    const price = prices.find(({ location }) => location === settings.location)?.price_monthly[kind];
    if (price === undefined) throw new Error(`Hetzner has no price for ${what} in ${settings.location}.`);
    return Number(price);
  };
  const sum = (types: string[], kind: "net" | "gross"): string => {
    const address = monthly("an IPv4 address", kind, primary_ips.find(({ type }) => type === "ipv4")?.prices);
    const each = types.map(
      (type) => address + monthly(type, kind, server_types.find(({ name }) => name === type)?.prices),
    );
    return `${each.reduce((a, b) => a + b).toFixed(2)} ${currency}`;
  };
  const types = rolesOf(settings).map((role) => settings[`${role}Type`]);
  const model = Math.min(settings.monthlyCap, LONGEST_MONTH * settings.dailyCap);
  return ok(
    `Hetzner: ${sum(types, "net")} a month for ${types.join(" and ")} with IPv4, or ${sum(types, "gross")} with your VAT.`,
    `The model: at most $${model.toFixed(2)} a month. Cloudflare's and Tailscale's free plans are enough.`,
    `Once retired: ${sum([settings.edgeType], "net")} a month, before VAT.`,
  );
}

export async function checkCost(settings: Settings): Promise<Verdict> {
  return judgeCost((await new HetznerApi(settings).get<{ pricing: Pricing }>("pricing")).pricing, settings);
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
  const api = new CloudflareApi(settings);
  // Only to see that the token has this permission at all.
  await api.get(`certificates?zone_id=${zone.id}`);
  return judgeZone(zone, await api.setting(zone.id, "websockets"), settings);
}

export async function checkNames(zone: ListedZone, settings: Settings): Promise<Verdict> {
  const { obstacles } = await surveyNames(new CloudflareApi(settings), zone.id, settings);
  return obstacles.length > 0
    ? failed(obstacles)
    : ok(`Nothing else uses ${settings.hostname} or ${settings.ircHostname}.`);
}

export async function checkRules(zone: ListedZone, settings: Settings): Promise<Verdict> {
  const { obstacles, advice } = await surveyRules(new CloudflareApi(settings), zone.id, settings);
  return obstacles.length > 0 ? failed(obstacles) : ok("No rule of yours is in the way.", ...advice);
}

function needsNarrowing(policy: string, settings: Settings): boolean {
  try {
    mergePolicy(policy, { ...settings, narrowTailnetWildcard: false });
    return false;
  } catch {
    return true;
  }
}

/** Makes the merge that `up` would write, which throws with what is in its way, and writes nothing. */
export async function checkTailnet(settings: Settings): Promise<Verdict> {
  const { policy } = await new TailscaleApi(settings).readPolicy();
  if (mergePolicy(policy, settings) === policy)
    return ok("The policy holds our entries, and lets the edge reach only the secretary.");
  return ok(
    "The token can read the policy. `pulumi up` will add our tags, grants and tests to it.",
    ...(needsNarrowing(policy, settings)
      ? ["It will also narrow the source * to autogroup:member, which leaves out your tagged devices."]
      : []),
  );
}
