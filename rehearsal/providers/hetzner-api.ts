/** The calls of Hetzner's API that we make ourselves. */
import type { Server } from "node:http";
import { z } from "zod";
import { type Hetzner, selects } from "./hetzner.ts";
import { httpApi, type Route } from "./http-api.ts";

const Protection = z.strictObject({ delete: z.boolean() });
const Removal = z.strictObject({
  remove_from: z.array(
    z.strictObject({ type: z.literal("label_selector"), label_selector: z.strictObject({ selector: z.string() }) }),
  ),
});

const MONTHLY: Record<string, number> = { cx23: 5.49, cax11: 5.99, cx33: 8.49, cpx12: 11.99 };

function priced(net: number, locations: { name: string }[]): object[] {
  const price_monthly = { net: net.toFixed(10), gross: (net * 1.19).toFixed(16) };
  return locations.map(({ name }) => ({ location: name, price_monthly }));
}

export function hetznerApi(hetzner: Hetzner): Server {
  const { servers, primaryIps, firewalls, sshKeys } = hetzner;
  const rows = () => ({
    servers: servers.all.map(({ id, name, labels, location, serverType, primaryDiskSize, ipv4Address }) => ({
      ...{ id, name, labels, location: { name: location } },
      server_type: { name: serverType },
      primary_disk_size: primaryDiskSize,
      public_net: { ipv4: { ip: ipv4Address } },
    })),
    primary_ips: primaryIps.all.map((address) => ({ ...address, location: { name: address.location } })),
    ssh_keys: sshKeys.all,
    firewalls: firewalls.all.map((firewall) => ({
      ...firewall,
      rules: firewall.rules.map(({ sourceIps, ...rule }) => ({ ...rule, source_ips: sourceIps })),
      applied_to: firewall.applyTos.map(({ labelSelector: selector }) => ({
        type: "label_selector",
        label_selector: { selector },
        applied_to_resources: [],
      })),
    })),
  });
  const routes: Record<string, Route> = {
    "GET /v1/(servers|primary_ips|firewalls|ssh_keys)": ([collection = ""], query) => ({
      [collection]: rows()
        [collection as keyof ReturnType<typeof rows>].filter((row) => selects(query.get("label_selector"), row))
        .map((row) => ({ ...row, id: Number(row.id) })),
      meta: { pagination: { next_page: null } },
    }),
    // Two to a page, so that a caller who reads only the first is found out.
    "GET /v1/server_types": (_, query) => {
      const page = Number(query.get("page") ?? 1);
      const next_page = 2 * page < hetzner.serverTypes.length ? page + 1 : null;
      return { server_types: hetzner.serverTypes.slice(2 * page - 2, 2 * page), meta: { pagination: { next_page } } };
    },
    "GET /v1/pricing": () => ({
      pricing: {
        currency: "EUR",
        server_types: hetzner.serverTypes.map(({ name, locations }) => ({
          name,
          prices: priced(MONTHLY[name] ?? 19.49, locations),
        })),
        primary_ips: [
          {
            type: "ipv4",
            prices: priced(
              0.5,
              hetzner.serverTypes.flatMap(({ locations }) => locations),
            ),
          },
        ],
      },
    }),
    "GET /v1/servers/(\\d+)": ([id = ""]) => ({ server: { id: Number(servers.get(id).id) } }),
    "DELETE /v1/servers/(\\d+)": ([id = ""]) => hetzner.deleteServer(servers.get(id).id),
    "POST /v1/ssh_keys": () => {
      throw new Error(hetzner.readOnly ? "(token_readonly)" : "name and public_key are missing (invalid_input)");
    },
    "DELETE /v1/ssh_keys/(\\d+)": ([id = ""]) => sshKeys.remove(sshKeys.get(id).id),
    "POST /v1/primary_ips/(\\d+)/actions/change_protection": ([id = ""], _, body) =>
      void primaryIps.change(id, { deleteProtection: Protection.parse(body).delete }),
    "DELETE /v1/primary_ips/(\\d+)": ([id = ""]) => {
      if (primaryIps.get(id).deleteProtection) throw new Error("(protected)");
      if (servers.all.some((server) => server.primaryIps.includes(id))) throw new Error("(must_be_unassigned)");
      primaryIps.remove(id);
    },
    "POST /v1/firewalls/(\\d+)/actions/remove_from_resources": ([id = ""], _, body) => {
      const removed = Removal.parse(body).remove_from.map(({ label_selector }) => label_selector.selector);
      const applyTos = firewalls.get(id).applyTos.filter(({ labelSelector }) => !removed.includes(labelSelector));
      firewalls.change(id, { applyTos });
    },
    "DELETE /v1/firewalls/(\\d+)": ([id = ""]) => {
      if (firewalls.get(id).applyTos.length > 0) throw new Error("(resource_in_use)");
      return hetzner.deleteFirewall(id);
    },
  };
  return httpApi(hetzner.token, routes, hetzner.hiccups);
}
