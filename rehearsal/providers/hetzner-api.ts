/** The calls of Hetzner's API that we make ourselves. */
import type { Server } from "node:http";
import { z } from "zod";
import { type Hetzner, selects } from "./hetzner.ts";
import { httpApi } from "./http-api.ts";

const Protection = z.strictObject({ delete: z.boolean() });
const Removal = z.strictObject({
  remove_from: z.array(
    z.strictObject({ type: z.literal("label_selector"), label_selector: z.strictObject({ selector: z.string() }) }),
  ),
});

export function hetznerApi(hetzner: Hetzner): Server {
  const { servers, primaryIps, firewalls, sshKeys } = hetzner;
  const rows = () => ({
    servers: servers.all,
    primary_ips: primaryIps.all,
    ssh_keys: sshKeys.all,
    firewalls: firewalls.all.map((firewall) => ({
      ...firewall,
      applied_to: firewall.applyTos.map(({ labelSelector: selector }) => ({
        type: "label_selector",
        label_selector: { selector },
        applied_to_resources: [],
      })),
    })),
  });
  return httpApi(hetzner.token, {
    "GET /v1/(servers|primary_ips|firewalls|ssh_keys)": ([collection = ""], query) => ({
      [collection]: rows()
        [collection as keyof ReturnType<typeof rows>].filter((row) => selects(query.get("label_selector"), row))
        .map((row) => ({ ...row, id: Number(row.id) })),
    }),
    "GET /v1/servers/(\\d+)": ([id = ""]) => ({ server: { id: Number(servers.get(id).id) } }),
    "DELETE /v1/servers/(\\d+)": ([id = ""]) => hetzner.deleteServer(servers.get(id).id),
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
  });
}
