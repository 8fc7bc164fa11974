import * as cloudflare from "@pulumi/cloudflare";
import * as pulumi from "@pulumi/pulumi";
import { Mistakes } from "../../agent/profile/mistakes.ts";
import type { Clouds } from "../clouds.ts";
import type { Settings } from "../settings.ts";
import { recordComment, zoneNames } from "./api.ts";
import { doesTheWorkOf, inApiForm, ourRules, type Rule, TLS_PHASE } from "./rules.ts";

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
  const addresses = (await Promise.all(["A", "AAAA", "CNAME"].map(ofType))).flatMap(({ results }) => results);
  for (const { type, content, comment } of addresses.filter(({ comment }) => comment !== recordComment(settings))) {
    const deployment = /^Managed by (\S+)$/.exec(comment ?? "")?.[1];
    obstacles.push(
      deployment
        ? `${name} (${type}) belongs to the deployment ${deployment}. Set name to that, or choose another host name.`
        : `${name} is in use (${type} ${content}). Delete that record, or choose another name.`,
    );
  }
  return addresses;
}

/** A zone has one ruleset for each phase, and managing it means owning all its rules. */
async function findRulesets(zoneId: string, settings: Settings, options: Options, obstacles: string[]) {
  const { rulesets } = await cloudflare.getRulesets({ zoneId }, options);
  const manageable: Zone["rulesets"] = [];
  for (const [phase, rule] of Object.entries(ourRules(settings))) {
    const existing = rulesets.find((ruleset) => ruleset.kind === "zone" && ruleset.phase === phase);
    const rules = (existing && (await cloudflare.getRuleset({ zoneId, id: existing.id }, options)).rules) ?? [];
    if (rules.every(({ ref }) => ref === rule.ref)) {
      manageable.push({ phase, rule, existing });
    } else if (!rules.some((theirs) => doesTheWorkOf(rule, theirs))) {
      const advice = `Your own rules are in the phase ${phase}, so we leave it alone. Add this one: ${inApiForm(rule)}`;
      const mode =
        phase === TLS_PHASE && (await cloudflare.getZoneSetting({ zoneId, settingId: "ssl" }, options)).value;
      if (mode === "flexible" || mode === "off")
        obstacles.push(`The zone's TLS mode, ${mode}, cannot reach us. ${advice}`);
      else await pulumi.log.warn(advice, options.parent);
    }
  }
  return manageable;
}

export async function surveyZone(settings: Settings, { cloudflare: options }: Clouds): Promise<Zone> {
  const { hostname, ircHostname } = settings;
  const { id, name } = await findZone(hostname, options);
  const obstacles: string[] = [];
  if (hostname.split(".").length > name.split(".").length + 1) {
    obstacles.push(`Cloudflare's free certificate does not cover ${hostname}. Use ${name}, or one label below it.`);
  }
  if (!`.${ircHostname}`.endsWith(`.${name}`)) obstacles.push(`ircHostname must be in the zone ${name}.`);
  const [site, irc, rulesets, { ipv4Cidrs, ipv6Cidrs }] = await Promise.all([
    findRecords(id, hostname, settings, options, obstacles),
    findRecords(id, ircHostname, settings, options, obstacles),
    findRulesets(id, settings, options, obstacles),
    cloudflare.getIpRanges({}, options),
  ]);
  if (obstacles.length > 0) throw new Mistakes("Cloudflare", obstacles);
  return { id, ranges: [...ipv4Cidrs, ...ipv6Cidrs].sort(), records: { site, irc }, rulesets };
}
