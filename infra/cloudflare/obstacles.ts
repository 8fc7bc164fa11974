/** What in a zone stands in the way, for `pulumi up` and `doorman doctor` alike. */
import type { Settings } from "../settings.ts";
import { recordComment } from "./api.ts";
import { doesTheWorkOf, inApiForm, type Rule, type TheirRule, TLS_PHASE } from "./rules.ts";

export const ADDRESS_TYPES = ["A", "AAAA", "CNAME"];

export interface DnsRecord {
  type: string;
  content: string;
  comment?: string | null;
}

export function misplacedNames({ hostname, ircHostname }: Settings, zone: string): string[] {
  const obstacles: string[] = [];
  if (hostname.split(".").length > zone.split(".").length + 1) {
    obstacles.push(`Cloudflare's free certificate does not cover ${hostname}. Use ${zone}, or one label below it.`);
  }
  if (!`.${ircHostname}`.endsWith(`.${zone}`)) obstacles.push(`ircHostname must be in the zone ${zone}.`);
  return obstacles;
}

export function namesInUse(name: string, records: DnsRecord[], settings: Settings): string[] {
  return records
    .filter(({ type, comment }) => ADDRESS_TYPES.includes(type) && comment !== recordComment(settings))
    .map(({ type, content, comment }) => {
      const deployment = /^Managed by (\S+)$/.exec(comment ?? "")?.[1];
      return deployment
        ? `${name} (${type}) belongs to the deployment ${deployment}. Set name to that, or choose another host name.`
        : `${name} is in use (${type} ${content}). Delete that record, or choose another name.`;
    });
}

/** A zone has one ruleset for each phase, and managing it means owning all its rules. */
export async function standingOfRule(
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
