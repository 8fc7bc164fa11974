/** The calls of Cloudflare's API that we make ourselves. */
import type { Server } from "node:http";
import type { z } from "zod";
import type { Authority } from "../machines/internet/authority.ts";
import { BotManagement, DnsRecord, OriginCaCertificate, type Phase, type Rule, Ruleset } from "./cloudflare-inputs.ts";
import { httpApi } from "./http-api.ts";
import { kind, type Properties, type StandIn } from "./plugin.ts";
import { Table } from "./table.ts";

export const ZONE = { id: "0123456789abcdef0123456789abcdef", name: "example.test" };
export const CLOUDFLARE_RANGES = { ipv4Cidrs: ["198.51.100.0/24"], ipv6Cidrs: ["2001:db8:cf00::/40"] };

export class Cloudflare implements StandIn {
  readonly token = "cloudflareCanary".padEnd(40, "0");
  readonly records = new Table<z.infer<typeof DnsRecord>>(
    (a, b) =>
      a.name === b.name &&
      ((a.type === b.type && a.content === b.content) || [a.type, b.type].includes("CNAME")) &&
      "An identical or conflicting record already exists. (81058)",
  );
  readonly rulesets = new Table<z.infer<typeof Ruleset>>(
    (a, b) => a.phase === b.phase && `exceeded maximum number of zone rulesets for phase ${a.phase} (20217)`,
  );
  readonly certificates = new Table<z.infer<typeof OriginCaCertificate> & { certificate: string }>();
  readonly originCa: Authority;
  /** The mode in which an origin that listens only on 443 fails, unless a rule overrides it. */
  tlsMode = "flexible";
  standing = { status: "active", paused: false, name_servers: ["ada.ns.example.test", "bob.ns.example.test"] };
  webSockets = "on";
  fightMode = false;
  onRecordsChanged: () => void = () => {};

  constructor(originCa: Authority) {
    this.originCa = originCa;
  }

  authorise({ apiToken }: Properties): void {
    if (apiToken !== this.token) throw new Error("403 Forbidden: Invalid access token (9109)");
  }

  rules(phase: Phase): Rule[] {
    return this.rulesets.all
      .filter((set) => set.phase === phase)
      .flatMap(({ rules }) => rules.filter((rule) => rule.enabled));
  }

  /** For a preview's base, which may ask through the provider. */
  lookUps = {
    "cloudflare:index/getZones:getZones": ({ name }: Properties) => ({ results: name === ZONE.name ? [ZONE] : [] }),
    "cloudflare:index/getIpRanges:getIpRanges": () => CLOUDFLARE_RANGES,
    "cloudflare:index/getDnsRecords:getDnsRecords": (args: Properties) => ({
      results: this.records.all.filter(
        ({ name, type }) => name === (inZone(args).name as { exact: string }).exact && type === (args.type ?? type),
      ),
    }),
    "cloudflare:index/getRulesets:getRulesets": (args: Properties) => ({
      rulesets: [
        ...this.rulesets.all
          .filter(({ zoneId }) => zoneId === inZone(args).zoneId)
          .map(({ rules, ...ruleset }) => ruleset),
        {
          id: "managed",
          name: "Cloudflare Managed Free Ruleset",
          kind: "managed",
          phase: "http_request_firewall_managed",
        },
      ],
    }),
    "cloudflare:index/getRuleset:getRuleset": (args: Properties) => this.rulesets.get(String(inZone(args).id)),
    "cloudflare:index/getZoneSetting:getZoneSetting": (args: Properties) => {
      if (inZone(args).settingId !== "ssl") throw new Error(`There is no stand-in for the setting ${args.settingId}.`);
      return { value: this.tlsMode };
    },
  };

  kinds = {
    "cloudflare:index/dnsRecord:DnsRecord": kind({
      inputs: DnsRecord,
      replaces: ["type", "zoneId"],
      create: (inputs) => this.#published(this.records.add(inZone(inputs))),
      update: ({ id }, inputs) => this.#published(this.records.change(id, inZone(inputs))),
      delete: ({ id }) => this.#published(this.records.remove(id)),
      // The import id is not the resource's id.
      read: (id) => this.records.find(id.replace(`${ZONE.id}/`, "")),
    }),
    "cloudflare:index/ruleset:Ruleset": kind({
      inputs: Ruleset,
      replaces: ["name", "kind", "phase", "zoneId"],
      create: (inputs) => this.rulesets.add(inZone(inputs)),
      update: ({ id }, inputs) => this.rulesets.change(id, inZone(inputs)),
      delete: ({ id }) => this.rulesets.remove(id),
      read: (id) => this.rulesets.find(id.replace(`zones/${ZONE.id}/`, "")),
    }),
    "cloudflare:index/originCaCertificate:OriginCaCertificate": kind({
      inputs: OriginCaCertificate,
      replaces: Object.keys(OriginCaCertificate.shape),
      create: (inputs) => {
        for (const name of inputs.hostnames) inZone({ zoneId: ZONE.id, name });
        return this.certificates.add({ ...inputs, certificate: this.originCa.sign(inputs.csr, inputs.hostnames) });
      },
      delete: ({ id }) => this.certificates.remove(id),
    }),
    "cloudflare:index/botManagement:BotManagement": kind({
      inputs: BotManagement,
      // Deleting it changes nothing in the zone.
      create: (inputs) => {
        this.fightMode = inZone(inputs).fightMode;
        return { ...inputs, id: ZONE.id };
      },
    }),
  };

  #published<T>(result: T): T {
    this.onRecordsChanged();
    return result;
  }
}

function inZone<T extends Properties>(args: T): T {
  if (args.zoneId !== ZONE.id) throw new Error("Could not route to that zone. (7003)");
  const isHostname = typeof args.name === "string" && !("phase" in args);
  if (isHostname && !`.${args.name}`.endsWith(`.${ZONE.name}`)) throw new Error(`${args.name} is not in the zone.`);
  return args;
}

/** Far smaller than Cloudflare's, so that a caller who reads only the first page is found out. */
const PAGE = 2;

function paged(all: object[], query: URLSearchParams): object {
  const page = Number(query.get("page") ?? 1);
  const result = all.slice((page - 1) * PAGE, page * PAGE);
  return { result, result_info: { page, total_pages: Math.ceil(all.length / PAGE) } };
}

export function cloudflareApi(cloudflare: Cloudflare): Server {
  const { records, rulesets, certificates } = cloudflare;
  const zone = `/client/v4/zones/${ZONE.id}`;
  const rulesOf = (id: string) =>
    rulesets.get(id).rules.map(({ actionParameters, ...rule }) => ({
      ...rule,
      action_parameters: actionParameters,
      id: `id_${rule.ref}`,
    }));
  return httpApi(cloudflare.token, {
    "GET /client/v4/zones": (_, query) =>
      paged(query.get("name") === ZONE.name ? [{ ...ZONE, ...cloudflare.standing }] : [], query),
    "GET /client/v4/ips": () => ({
      result: { ipv4_cidrs: CLOUDFLARE_RANGES.ipv4Cidrs, ipv6_cidrs: CLOUDFLARE_RANGES.ipv6Cidrs },
    }),
    [`GET ${zone}/settings/ssl`]: () => ({ result: { value: cloudflare.tlsMode } }),
    [`GET ${zone}/settings/websockets`]: () => ({ result: { value: cloudflare.webSockets } }),
    [`GET ${zone}/dns_records`]: (_, query) => {
      const wanted = query.get("comment.exact")?.toLowerCase();
      return paged(
        records.all
          .filter(({ comment }) => !wanted || comment?.toLowerCase() === wanted)
          .filter(({ name }) => name === (query.get("name.exact") ?? name)),
        query,
      );
    },
    [`DELETE ${zone}/dns_records/(\\d+)`]: ([id = ""]) => {
      records.remove(records.get(id).id);
      cloudflare.onRecordsChanged();
    },
    [`GET ${zone}/rulesets/phases/(\\w+)/entrypoint`]: ([phase]) => {
      const { id, name } = rulesets.get(rulesets.all.find((ruleset) => ruleset.phase === phase)?.id ?? "");
      // An empty ruleset has no list of rules.
      return { result: { id, name, ...(rulesOf(id).length > 0 && { rules: rulesOf(id) }) } };
    },
    [`DELETE ${zone}/rulesets/(\\d+)/rules/id_(\\w+)`]: ([id = "", ref]) =>
      void rulesets.change(id, { rules: rulesets.get(id).rules.filter((rule) => rule.ref !== ref) }),
    "GET /client/v4/certificates": (_, query) => paged(query.get("zone_id") === ZONE.id ? certificates.all : [], query),
    "DELETE /client/v4/certificates/(\\d+)": ([id = ""]) => certificates.remove(certificates.get(id).id),
  });
}
