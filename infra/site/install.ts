import type { remote } from "@pulumi/command";
import type * as pulumi from "@pulumi/pulumi";
import { SOCKET_PATH } from "../../agent/contract/chat.ts";
import { SITE_HEADERS } from "../../web/headers.ts";
import { renderSite } from "../../web/site.ts";
import type { Box } from "../boxes/box.ts";
import { shipped, under } from "../files.ts";
import type { Plan } from "../plan.ts";
import { PORTS } from "../ports.ts";
import type { Found } from "../survey.ts";

export async function installSite(
  edge: Box,
  { settings, profile }: Plan,
  { zone }: Found,
  certificate: pulumi.Output<string>,
  dependsOn: pulumi.Resource[],
): Promise<remote.Command> {
  const files = {
    ...under("www/live", await renderSite(profile, settings.nick)),
    ...under("www/retired", await renderSite(profile, undefined)),
    "origin.pem": certificate,
    "site.conf": shipped("infra/boxes/nginx/site.conf", {
      SITE_NAME: settings.hostname,
      CLOUDFLARE: zone.ranges.map((range) => `set_real_ip_from ${range};`).join("\n  "),
      HEADERS: Object.entries(SITE_HEADERS)
        .map(([name, value]) => `add_header ${name} "${value}" always;`)
        .join("\n  "),
    }),
    "chat.conf": shipped("infra/boxes/nginx/chat.conf", { SOCKET_PATH, SOCKET_PORT: PORTS.socket }),
  };
  return edge.step("site", { files, dependsOn });
}
