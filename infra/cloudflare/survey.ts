/** What is in the zone, and what there stands in the way. */
import { Mistakes } from "../../agent/runtime/program.ts";
import type { Settings } from "../settings/settings.ts";
import { type CloudflareApi, type ListedZone, recordComment } from "./api.ts";
import { doesTheWorkOf, inApiForm, ourRules, type Rule, type TheirRule, TLS_PHASE } from "./rules.ts";

export const ADDRESS_TYPES = ["A", "AAAA", "CNAME"];

interface DnsRecord {
  id: string;
  type: string;
  content: string;
  comment?: string | null;
}

/** What would keep the site or the chat from being served through this zone. */
export async function zoneObstacles(api: CloudflareApi, zone: ListedZone, settings: Settings): Promise<string[]> {
  const { hostname, ircHostname } = settings;
  const { name, status, paused, name_servers } = zone;
  return [
    status !== "active" &&
      `${name} is ${status}, not active. At your registrar, set its name servers to ${name_servers.join(" and ")}.`,
    paused && `Cloudflare is paused for ${name}, so it proxies nothing. Enable it on the zone's overview page.`,
    (await api.setting(zone.id, "websockets")) !== "on" &&
      `WebSockets are off for ${name}, and the chat needs them. Turn them on under Network.`,
    hostname.split(".").length > name.split(".").length + 1 &&
      `Cloudflare's free certificate does not cover ${hostname}. Use ${name}, or one label below it.`,
    !`.${ircHostname}`.endsWith(`.${name}`) && `ircHostname must be in the zone ${name}.`,
  ].filter((obstacle) => obstacle !== false);
}

function namesInUse(name: string, records: DnsRecord[], settings: Settings): string[] {
  return records
    .filter(({ comment }) => comment !== recordComment(settings))
    .map(({ type, content, comment }) => {
      const deployment = /^Managed by (\S+)$/.exec(comment ?? "")?.[1];
      return deployment
        ? `${name} (${type}) belongs to the deployment ${deployment}. Set name to that, or choose another host name.`
        : `${name} is in use (${type} ${content}). Delete that record, or choose another name.`;
    });
}

/** A zone has one ruleset for each phase, and managing it means owning all its rules. */
async function standingOfRule(
  phase: string,
  rule: Rule,
  present: TheirRule[],
  tlsMode: () => Promise<unknown>,
): Promise<{ manageable?: true; advice?: string; obstacle?: string }> {
  if (present.every(({ ref }) => ref === rule.ref)) return { manageable: true };
  if (present.some((theirs) => doesTheWorkOf(rule, theirs))) return {};
  const advice = `Your own rules are in the phase ${phase}, so we leave it alone. Add this one: ${inApiForm(rule)}`;
  const mode = phase === TLS_PHASE && (await tlsMode());
  return mode === "flexible" || mode === "off"
    ? { obstacle: `The zone's TLS mode, ${mode}, cannot reach us. ${advice}` }
    : { advice };
}

export interface Zone {
  id: string;
  /** The addresses from which Cloudflare calls an origin. */
  ranges: string[];
  /** Our records that exist already. */
  records: Record<"site" | "irc", { id: string; type: string }[]>;
  /** The phases in which no rule is the owner's, and which we can therefore manage. */
  rulesets: { phase: string; rule: Rule; existing: { id: string; name: string } | undefined }[];
  /** Our rules that the owner has to add, in the other phases. */
  advice: string[];
}

export async function findZone(api: CloudflareApi, { hostname }: Settings): Promise<ListedZone> {
  const zone = await api.findZone(hostname);
  if (zone) return zone;
  throw new Mistakes("Cloudflare", [
    `cloudflareToken can see no zone that holds ${hostname}. Add the domain to Cloudflare, or give the token that zone.`,
  ]);
}

export async function surveyNames(
  api: CloudflareApi,
  zone: string,
  settings: Settings,
): Promise<Pick<Zone, "records"> & { obstacles: string[] }> {
  const { hostname, ircHostname } = settings;
  const addresses = async (name: string): Promise<DnsRecord[]> => {
    const records = await api.list<DnsRecord>(`zones/${zone}/dns_records`, { "name.exact": name });
    return records.filter(({ type }) => ADDRESS_TYPES.includes(type));
  };
  const [site, irc] = await Promise.all([addresses(hostname), addresses(ircHostname)]);
  const obstacles = [...namesInUse(hostname, site, settings), ...namesInUse(ircHostname, irc, settings)];
  return { records: { site, irc }, obstacles };
}

export async function surveyRules(
  api: CloudflareApi,
  zone: string,
  settings: Settings,
): Promise<Pick<Zone, "rulesets" | "advice"> & { obstacles: string[] }> {
  const found: Awaited<ReturnType<typeof surveyRules>> = { rulesets: [], advice: [], obstacles: [] };
  for (const [phase, rule] of Object.entries(ourRules(settings))) {
    const existing = await api.rulesetOf<TheirRule>(zone, phase);
    const standing = await standingOfRule(phase, rule, existing?.rules ?? [], () => api.setting(zone, "ssl"));
    if (standing.manageable) found.rulesets.push({ phase, rule, existing });
    if (standing.obstacle) found.obstacles.push(standing.obstacle);
    if (standing.advice) found.advice.push(standing.advice);
  }
  return found;
}

export async function surveyZone(api: CloudflareApi, settings: Settings): Promise<Zone> {
  const zone = await findZone(api, settings);
  const { id } = zone;
  const [unfit, names, rules, ranges] = await Promise.all([
    zoneObstacles(api, zone, settings),
    surveyNames(api, id, settings),
    surveyRules(api, id, settings),
    api.ranges(),
  ]);
  const obstacles = [...unfit, ...names.obstacles, ...rules.obstacles];
  if (obstacles.length > 0) throw new Mistakes("Cloudflare", obstacles);
  return { id, ranges: ranges.sort(), records: names.records, rulesets: rules.rulesets, advice: rules.advice };
}
