import { resolve } from "node:path";
import type { remote } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import type { Box } from "../boxes/box.ts";
import { shipped } from "../files.ts";
import type { Plan } from "../plan.ts";
import { PORTS } from "../ports.ts";
import type { Found } from "../survey.ts";
import { assembleSite } from "./assemble.ts";
import { getGamja } from "./gamja.ts";
import { renderNginx } from "./nginx.ts";
import { packSite } from "./release.ts";

export async function installSite(
  edge: Box,
  { settings, profile, ownSite, projectFolder }: Plan,
  { zone }: Found,
  certificate: pulumi.Output<string>,
  dependsOn: pulumi.Resource[],
): Promise<remote.Command> {
  const { hostname, ircHostname } = settings;
  const gamja = await getGamja(settings, projectFolder, resolve(projectFolder, ".doorman/gamja"), pulumi.log.warn);
  const addresses = { url: `https://${hostname}`, ircAddress: `${ircHostname}:${PORTS.ircTls} (TLS)` };
  const site = await assembleSite(settings, { profile, ...addresses, ownSite, gamja });
  const { id, copy } = edge.upload(packSite(site), "site-release");
  const files = {
    ...renderNginx(site, hostname, zone.ranges),
    "origin.pem": certificate,
    "lay-out-site.sh": shipped("infra/boxes/steps/lay-out-site.sh"),
  };
  return edge.step("site", { values: { RELEASE: id }, files, dependsOn: [copy, ...dependsOn] });
}
