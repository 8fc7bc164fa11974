import type { remote } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { packBundle } from "../../agent/doorman/repositories/bundle.ts";
import type { MirrorConfig } from "../../agent/doorman/repositories/main.ts";
import { bundle, doormanRelease } from "../agents/bundle.ts";
import { doormanConfig, type Wiring } from "../agents/config.ts";
import { accountsOf } from "../ergo/accounts.ts";
import { renderErgo } from "../ergo/config.ts";
import { shipped } from "../files.ts";
import type { Plan } from "../plan.ts";
import { PORTS } from "../ports.ts";
import type { Settings } from "../settings.ts";
import { PROJECTS_FILE } from "../site/nginx.ts";
import type { Box } from "./box.ts";
import { unit } from "./units.ts";

const MIRRORS = "/var/lib/doorman-mirror";
const SPOOL = "/var/lib/doorman/spool.jsonl";
const ERGO_FOLDER = "/etc/doorman/ergo";

/** Does nothing now. Every service depends on it, so a destroy always has its script to take them away. */
export function prepareRetirement(edge: Box): pulumi.Resource {
  return edge.stepOnDestroy("retire", { values: { IRC_PORT: PORTS.ircTls } });
}

/** Gives a signing request for a key that never leaves the edge. */
export function makeOriginKey(edge: Box, { hostname }: Settings): pulumi.Output<string> {
  return edge.step("origin-key", { values: { SITE_NAME: hostname } }).stdout;
}

export async function installIrc(
  edge: Box,
  { settings, keys }: Plan,
  wiring: pulumi.Output<Wiring>,
  dependsOn: pulumi.Resource[],
): Promise<remote.Command> {
  const provision = await bundle("infra/ergo/provision-main.ts");
  const files = wiring.edgeAddress.apply((tailnetAddress) => {
    const tls = { cert: `${ERGO_FOLDER}/fullchain.pem`, key: `${ERGO_FOLDER}/privkey.pem` };
    const listeners = {
      [`:${PORTS.ircTls}`]: { tls, "min-tls-version": 1.2 },
      [`127.0.0.1:${PORTS.socket}`]: { websocket: true },
      [`127.0.0.1:${PORTS.irc}`]: {},
      [`${tailnetAddress}:${PORTS.irc}`]: {},
    };
    const ergo = { serverName: settings.ircHostname, origins: [`https://${settings.hostname}`] };
    const trial = renderErgo({ ...ergo, listeners: { "127.0.0.1:0": {} }, folder: "." }, settings, keys);
    return {
      ...renderErgo({ ...ergo, listeners, folder: ERGO_FOLDER }, settings, keys),
      "trial.yaml": trial["ircd.yaml"],
      "ergochat.conf": unit("ergochat.conf"),
      "certbot-hook": shipped("infra/boxes/certbot-hook.sh"),
      "provision.cjs": provision,
      "accounts.json": JSON.stringify(accountsOf(settings, keys)),
    };
  });
  const values = { IRC_NAME: settings.ircHostname, LOBBY: settings.lobby, ACME_DIRECTORY: settings.acmeDirectory };
  return edge.step("irc", { values, files, dependsOn });
}

export async function installDoorman(
  edge: Box,
  { settings, keys, profile, repositories, github }: Plan,
  wiring: pulumi.Output<Wiring>,
  dependsOn: pulumi.Resource[],
): Promise<remote.Command> {
  const release = await doormanRelease();
  release["bin/projects.cjs"] = await bundle("web/projects-main.ts");
  const mirror: MirrorConfig = {
    repositories: [],
    github: { apiUrl: settings.githubApiUrl, user: github },
    mirrors: MIRRORS,
  };
  for (const { snapshot, ...repository } of repositories) {
    const path = `repositories/${repository.name}.bundle`;
    if (snapshot) release[path] = await packBundle(snapshot);
    mirror.repositories.push(
      snapshot ? { ...repository, kind: "bundle", location: `/opt/doorman/current/${path}` } : repository,
    );
  }
  const { id, copy } = edge.upload(release);
  const files = wiring.apply((wiring) => ({
    "doorman.json": JSON.stringify(doormanConfig(settings, keys, wiring, profile, { mirrors: MIRRORS, spool: SPOOL })),
    "mirror.json": JSON.stringify({ ...mirror, projects: profile.projects }),
    "doorman.service": unit("doorman.service", { OFFICE_ADDRESS: wiring.officeAddress }),
    "doorman-mirror.service": unit("doorman-mirror.service", { PROJECTS_FILE }),
    "doorman-mirror.timer": unit("doorman-mirror.timer"),
  }));
  const step = edge.step("doorman", { values: { RELEASE: id }, files, dependsOn: [copy, ...dependsOn] });
  step.stdout.apply((problems) => problems && pulumi.log.warn(problems, step));
  return step;
}
