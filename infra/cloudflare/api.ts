import { Api } from "../clouds/api.ts";
import type { Settings } from "../settings/settings.ts";

interface Page<T> {
  result: T[];
  result_info?: { total_pages?: number };
}

export interface ListedZone {
  id: string;
  name: string;
  status: string;
  paused: boolean;
  name_servers: string[];
}

export function recordComment({ name }: Pick<Settings, "name">): string {
  return `Managed by ${name}`;
}

/** The names of the zones that could hold a host name, the nearest first. */
function zoneNames(hostname: string): string[] {
  const labels = hostname.split(".");
  return labels.slice(0, -1).map((_, first) => labels.slice(first).join("."));
}

export class CloudflareApi extends Api {
  constructor({ cloudflareApiUrl, cloudflareToken }: Settings) {
    super("cloudflareToken", cloudflareApiUrl, cloudflareToken);
  }

  async list<T>(path: string, query: Record<string, string>): Promise<T[]> {
    const all: T[] = [];
    for (let page = 1, pages = 1; page <= pages; page++) {
      const { result, result_info } = await this.get<Page<T>>(
        `${path}?${new URLSearchParams({ ...query, page: `${page}` })}`,
      );
      all.push(...result);
      pages = result_info?.total_pages ?? 1;
    }
    return all;
  }

  /** The addresses from which Cloudflare calls an origin. */
  async ranges(): Promise<string[]> {
    const { result } = await this.get<{ result: Record<"ipv4_cidrs" | "ipv6_cidrs", string[]> }>("ips");
    return [...result.ipv4_cidrs, ...result.ipv6_cidrs];
  }

  async findZone(hostname: string): Promise<ListedZone | undefined> {
    for (const name of zoneNames(hostname)) {
      const [zone] = await this.list<ListedZone>("zones", { name });
      if (zone) return zone;
    }
    return undefined;
  }

  async zoneOf(hostname: string): Promise<string> {
    const zone = await this.findZone(hostname);
    if (!zone) throw new Error(`cloudflareToken can see no zone that holds ${hostname}.`);
    return zone.id;
  }

  /** The zone's one ruleset for a phase, if it has made one. */
  async rulesetOf<Rule>(zone: string, phase: string): Promise<{ id: string; name: string; rules: Rule[] } | undefined> {
    const response = await this.call("GET", `zones/${zone}/rulesets/phases/${phase}/entrypoint`, { allow: 404 });
    if (!response.ok) return undefined;
    const { result } = (await response.json()) as { result: { id: string; name: string; rules?: Rule[] } };
    return { id: result.id, name: result.name, rules: result.rules ?? [] };
  }

  async setting(zone: string, id: string): Promise<string> {
    return (await this.get<{ result: { value: string } }>(`zones/${zone}/settings/${id}`)).result.value;
  }

  async ourRecords(zone: string, settings: Settings): Promise<{ id: string; name: string; type: string }[]> {
    const comment = recordComment(settings);
    type DnsRecord = { id: string; name: string; type: string; comment: string | null };
    const records = await this.list<DnsRecord>(`zones/${zone}/dns_records`, { "comment.exact": comment });
    // Cloudflare's own comparison ignores case.
    return records.filter((record) => record.comment === comment);
  }

  /** A certificate has no label. Ours are those for one name alone, whose records are ours. */
  async ourCertificates(zone: string, records: { name: string }[]): Promise<{ id: string; hostnames: string[] }[]> {
    type Certificate = { id: string; hostnames: string[]; revoked_at?: string };
    const certificates = await this.list<Certificate>("certificates", { zone_id: zone });
    return certificates.filter(
      ({ hostnames, revoked_at }) =>
        !revoked_at && hostnames.length === 1 && records.some(({ name }) => name === hostnames[0]),
    );
  }
}
