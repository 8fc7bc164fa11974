/** What `doctor` says of the clouds, from the same surveys that `pulumi up` makes. */
import { CloudflareApi, type ListedZone } from "../../infra/cloudflare/api.ts";
import { surveyNames, surveyRules, zoneObstacles } from "../../infra/cloudflare/survey.ts";
import { HetznerApi } from "../../infra/hetzner/api.ts";
import { readPrices } from "../../infra/hetzner/offers.ts";
import { surveyProject } from "../../infra/hetzner/survey.ts";
import { deriveKeys } from "../../infra/settings/keys.ts";
import { serversOf } from "../../infra/settings/plan.ts";
import type { Settings } from "../../infra/settings/settings.ts";
import { TailscaleApi } from "../../infra/tailnet/api.ts";
import { mergePolicy } from "../../infra/tailnet/policy.ts";
import { failed, ok, type Verdict } from "./verdict.ts";

export async function checkProject(settings: Settings): Promise<Verdict> {
  await surveyProject(settings, deriveKeys(settings.rootSecret, settings.edgeGeneration));
  await new HetznerApi(settings).confirmMayWrite();
  const types = [...new Set(serversOf(settings).map((role) => settings[`${role}Type`]))].join(" and ");
  return ok(`The token works, no name is taken, and ${types} can be had in ${settings.location}.`);
}

const LONGEST_MONTH = 31;

export async function checkCost(settings: Settings): Promise<Verdict> {
  const priceOf = await readPrices(settings);
  const sum = (types: string[], kind: "net" | "gross"): string => {
    const prices = types.map((type) => {
      const price = priceOf(type, settings.location);
      if (!price) throw new Error(`Hetzner has no price for ${type} in ${settings.location}.`);
      return price;
    });
    return `${prices.reduce((total, price) => total + price[kind], 0).toFixed(2)} ${prices[0]?.currency}`;
  };
  const types = serversOf(settings).map((role) => settings[`${role}Type`]);
  const model = settings.anthropicKey ? Math.min(settings.monthlyCap, LONGEST_MONTH * settings.dailyCap) : 0;
  return ok(
    `Hetzner: ${sum(types, "net")} a month for ${types.join(" and ")} with IPv4, or ${sum(types, "gross")} with your VAT.`,
    `The model: ${model > 0 ? `at most $${model.toFixed(2)} a month` : "nothing"}. The other services' free plans are enough.`,
    `Once retired: ${sum([settings.edgeType], "net")} a month, before VAT.`,
  );
}

export async function checkZone(zone: ListedZone, settings: Settings): Promise<Verdict> {
  const api = new CloudflareApi(settings);
  // Only to see that the token has this permission at all.
  await api.get(`certificates?zone_id=${zone.id}`);
  const obstacles = await zoneObstacles(api, zone, settings);
  return obstacles.length > 0
    ? failed(obstacles)
    : ok(`The token can read ${zone.name}, which is active and allows WebSockets.`);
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

export function needsNarrowing(policy: string, settings: Settings): boolean {
  try {
    mergePolicy(policy, { ...settings, narrowTailnetWildcard: false });
    return false;
  } catch {
    return true;
  }
}

/** Makes the merge that `up` would write, which throws with what is in its way, and writes nothing. */
export async function checkTailnet(settings: Settings): Promise<Verdict> {
  const { policy, merged } = await new TailscaleApi(settings).planPolicy(settings);
  if (merged === policy) return ok("The policy holds our entries, and lets the edge reach only the secretary.");
  return ok(
    "Tailscale accepts the policy with our tags and grants, which `pulumi up` will add.",
    ...(needsNarrowing(policy, settings)
      ? ["It will also narrow the source * to autogroup:member, which leaves out your tagged devices."]
      : []),
  );
}
