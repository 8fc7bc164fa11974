import * as cloudflare from "@pulumi/cloudflare";
import * as pulumi from "@pulumi/pulumi";
import { Mistakes } from "../../agent/profile/mistakes.ts";
import type { Clouds } from "../clouds.ts";
import type { Settings } from "../settings.ts";
import { zoneNames } from "./api.ts";
import { ADDRESS_TYPES, misplacedNames, namesInUse, standingOfRule } from "./obstacles.ts";
import { ourRules, type Rule } from "./rules.ts";

export interface Zone {
  id: string;
  /** The addresses from which Cloudflare calls an origin. */
  ranges: string[];
  /** Our records that exist already. */
  records: Record<"site" | "irc", { id: string; type: string }[]>;
  /** The phases in which no rule is the owner's, and which we can therefore manage. */
  rulesets: { phase: string; rule: Rule; existing: { id: string; name: string } | undefined }[];
}

type Options = Clouds["cloudflare"];

async function findZone(hostname: string, options: Options): Promise<{ id: string; name: string }> {
  for (const name of zoneNames(hostname)) {
    const [zone] = (await cloudflare.getZones({ name }, options)).results;
    if (zone) return zone;
  }
  throw new Mistakes("Cloudflare", [`cloudflareToken can see no zone that holds ${hostname}.`]);
}

async function findRecords(zoneId: string, name: string, settings: Settings, options: Options, obstacles: string[]) {
  // One type at a time: the provider is reported to crash on a list that mixes CAA records with others.
  const ofType = (type: string) => cloudflare.getDnsRecords({ zoneId, type, name: { exact: name } }, options);
  const addresses = (await Promise.all(ADDRESS_TYPES.map(ofType))).flatMap(({ results }) => results);
  obstacles.push(...namesInUse(name, addresses, settings));
  return addresses;
}

async function findRulesets(zoneId: string, settings: Settings, options: Options, obstacles: string[]) {
  const { rulesets } = await cloudflare.getRulesets({ zoneId }, options);
  const tlsMode = async () => (await cloudflare.getZoneSetting({ zoneId, settingId: "ssl" }, options)).value;
  const manageable: Zone["rulesets"] = [];
  for (const [phase, rule] of Object.entries(ourRules(settings))) {
    const existing = rulesets.find((ruleset) => ruleset.kind === "zone" && ruleset.phase === phase);
    const rules = (existing && (await cloudflare.getRuleset({ zoneId, id: existing.id }, options)).rules) ?? [];
    const standing = await standingOfRule(phase, rule, rules, tlsMode);
    if (standing.manageable) manageable.push({ phase, rule, existing });
    if (standing.obstacle) obstacles.push(standing.obstacle);
    if (standing.advice) await pulumi.log.warn(standing.advice, options.parent);
  }
  return manageable;
}

export async function surveyZone(settings: Settings, { cloudflare: options }: Clouds): Promise<Zone> {
  const { hostname, ircHostname } = settings;
  const { id, name } = await findZone(hostname, options);
  const obstacles = misplacedNames(settings, name);
  const [site, irc, rulesets, { ipv4Cidrs, ipv6Cidrs }] = await Promise.all([
    findRecords(id, hostname, settings, options, obstacles),
    findRecords(id, ircHostname, settings, options, obstacles),
    findRulesets(id, settings, options, obstacles),
    cloudflare.getIpRanges({}, options),
  ]);
  if (obstacles.length > 0) throw new Mistakes("Cloudflare", obstacles);
  return { id, ranges: [...ipv4Cidrs, ...ipv6Cidrs].sort(), records: { site, irc }, rulesets };
}
