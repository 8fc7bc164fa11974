/** The calls of Cloudflare's API that we make ourselves. */
import type { Server } from "node:http";
import { CLOUDFLARE_RANGES, type Cloudflare, ZONE } from "./cloudflare.ts";
import { httpApi } from "./http-api.ts";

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
      const { id } = rulesets.get(rulesets.all.find((ruleset) => ruleset.phase === phase)?.id ?? "");
      // An empty ruleset has no list of rules.
      return { result: { id, ...(rulesOf(id).length > 0 && { rules: rulesOf(id) }) } };
    },
    [`DELETE ${zone}/rulesets/(\\d+)/rules/id_(\\w+)`]: ([id = "", ref]) =>
      void rulesets.change(id, { rules: rulesets.get(id).rules.filter((rule) => rule.ref !== ref) }),
    "GET /client/v4/certificates": (_, query) => paged(query.get("zone_id") === ZONE.id ? certificates.all : [], query),
    "DELETE /client/v4/certificates/(\\d+)": ([id = ""]) => certificates.remove(certificates.get(id).id),
  });
}
