/** The steps that put each service on its box, and the check that ends an `up`. */
import { resolve } from "node:path";
import type { remote } from "@pulumi/command";
import * as pulumi from "@pulumi/pulumi";
import { packBundle } from "../../agent/indexer/clone.ts";
import { packHistory, shippedBeside } from "../../agent/indexer/history/refresh.ts";
import type { MirrorConfig } from "../../agent/indexer/main.ts";
import { getPhoto } from "../../agent/profile/photo.ts";
import type { Box } from "../boxes/box.ts";
import { digest, shipped } from "../boxes/files.ts";
import { PORTS } from "../boxes/ports.ts";
import type { Found } from "../clouds/survey.ts";
import type { Role } from "../settings/keys.ts";
import type { Plan } from "../settings/plan.ts";
import type { Settings } from "../settings/settings.ts";
import { doormanConfig, NODE_FLAGS, secretaryConfig, type Wiring } from "./agents.ts";
import { bundle, doormanRelease, secretaryRelease } from "./bundle.ts";
import { accountsOf, renderErgo } from "./ergo/config.ts";
import type { Visit } from "./probes/office.ts";
import { getGamja } from "./site/gamja.ts";
import { assembleSite, PAGES, packSite, renderNginx } from "./site/site.ts";

/** A systemd unit, with the sandbox that all our services share in the place that it marks. */
export function unit(name: string, values: Record<string, string> = {}): string {
  return shipped(`infra/services/units/${name}`, {
    NODE_FLAGS: NODE_FLAGS.join(" "),
    SANDBOX: shipped("infra/services/units/sandbox.conf"),
    ...values,
  });
}

export function wire({ edge, office }: Record<Role, pulumi.Input<string>>): pulumi.Output<Wiring> {
  return pulumi.output({
    edgeAddress: edge,
    officeAddress: office,
    ircPort: PORTS.irc,
    secretaryPort: PORTS.secretary,
  });
}

const MIRRORS = "/var/lib/doorman-mirror";

export async function installSite(
  edge: Box,
  { settings, profile, photo: source, ownSite, projectFolder }: Plan,
  { zone }: Found,
  certificate: pulumi.Output<string>,
  dependsOn: pulumi.Resource[],
): Promise<remote.Command> {
  const { hostname, ircHostname } = settings;
  const gamja = await getGamja(settings, projectFolder, resolve(projectFolder, ".doorman/gamja"), pulumi.log.warn);
  const photo = await getPhoto(source, resolve(projectFolder, ".doorman/photo"), pulumi.log.warn);
  const addresses = { url: `https://${hostname}`, ircAddress: `${ircHostname}:${PORTS.ircTls} (TLS)` };
  const site = await assembleSite(settings, { profile, ...addresses, photo, ownSite, gamja });
  const { id, copy } = edge.upload(await packSite(site), "site-release");
  const files = {
    ...renderNginx(site, hostname, zone.ranges),
    "origin.pem": certificate,
    "doorman-pages.service": unit("doorman-pages.service", { MIRRORS, PAGES }),
    "lay-out-site.sh": shipped("infra/boxes/steps/lay-out-site.sh"),
  };
  return edge.step("site", { values: { RELEASE: id }, files, dependsOn: [copy, ...dependsOn] });
}

const SPOOL = "/var/lib/doorman/spool.jsonl";
const ERGO_FOLDER = "/etc/doorman/ergo";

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
  const provision = await bundle("infra/services/ergo/provision-main.ts");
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
      "certbot.conf": unit("certbot.conf"),
      "certbot-hook": shipped("infra/services/ergo/certbot-hook.sh"),
      "provision.cjs": provision,
      "accounts.json": JSON.stringify(accountsOf(settings, keys)),
    };
  });
  const values = { IRC_NAME: settings.ircHostname, LOBBY: settings.lobby, ACME_DIRECTORY: settings.acmeDirectory };
  return edge.step("irc", { values, files, dependsOn });
}

export async function installDoorman(
  edge: Box,
  { settings, keys, profile, repositories, github, identities }: Plan,
  wiring: pulumi.Output<Wiring>,
  dependsOn: pulumi.Resource[],
): Promise<remote.Command> {
  const release = await doormanRelease();
  const mirror: MirrorConfig = {
    repositories: [],
    github: { apiUrl: settings.githubApiUrl, user: github },
    identities,
    mirrors: MIRRORS,
  };
  for (const { snapshot, ...repository } of repositories) {
    const path = `repositories/${repository.name}.bundle`;
    if (snapshot) {
      release[path] = await packBundle(snapshot);
      release[shippedBeside(path)] = await packHistory({ ...snapshot, exclude: repository.exclude }, identities);
    }
    mirror.repositories.push(
      snapshot ? { ...repository, kind: "bundle", location: `${edge.home}/current/${path}` } : repository,
    );
  }
  const { id, copy } = edge.upload(release);
  const files = wiring.apply((wiring) => ({
    "doorman.json": JSON.stringify(doormanConfig(settings, keys, wiring, profile, { mirrors: MIRRORS, spool: SPOOL })),
    "mirror.json": JSON.stringify(mirror),
    "doorman.service": unit("doorman.service", { HOME: edge.home, OFFICE_ADDRESS: wiring.officeAddress }),
    "doorman.nft": shipped("infra/services/units/doorman.nft", {
      IRC_PORT: wiring.ircPort,
      OFFICE_ADDRESS: wiring.officeAddress,
      SECRETARY_PORT: wiring.secretaryPort,
    }),
    "doorman-mirror.service": unit("doorman-mirror.service", { HOME: edge.home }),
    "doorman-mirror.timer": unit("doorman-mirror.timer"),
  }));
  const step = edge.step("doorman", { values: { RELEASE: id }, files, dependsOn: [copy, ...dependsOn] });
  step.stdout.apply((problems) => problems && pulumi.log.warn(problems, step));
  return step;
}

const DATABASE = "/var/lib/secretary/secretary.db";

export async function installSecretary(
  office: Box,
  { settings, keys, profile }: Plan,
  wiring: pulumi.Output<Wiring>,
  dependsOn: pulumi.Resource[],
): Promise<remote.Command> {
  const { id, copy } = office.upload(await secretaryRelease(["linux-x64", "linux-arm64"]));
  const files = {
    "secretary.json": wiring.apply((wiring) =>
      JSON.stringify(
        secretaryConfig(settings, keys, wiring, profile, { database: DATABASE, site: `https://${settings.hostname}` }),
      ),
    ),
    "secretary.service": unit("secretary.service"),
  };
  return office.step("secretary", { values: { RELEASE: id }, files, dependsOn: [copy, ...dependsOn] });
}

export function scheduleBackups(office: Box, secretary: pulumi.Resource): void {
  const files = {
    "secretary-backup.service": unit("secretary-backup.service", { DATABASE }),
    "secretary-backup.timer": unit("secretary-backup.timer"),
  };
  office.step("backups", { files, dependsOn: [secretary] });
}

function after(steps: remote.Command[]): pulumi.Output<string> {
  return pulumi.all(steps.map(({ stdin }) => stdin)).apply((inputs) => digest(inputs.join()));
}

/**
 * The last two steps: `up` succeeds only if they do. The first runs again whenever one of the given steps does. The
 * visit from outside does not for `content`, which cannot change the way in.
 */
export async function checkSystem(
  { edge, office }: Record<Role, Box>,
  { hostname, ircHostname, nick, anthropicKey }: Settings,
  { content, services }: Record<"content" | "services", remote.Command[]>,
): Promise<void> {
  const steps = [...content, ...services];
  const inside = edge.step("check", {
    values: { AFTER: after(steps), SITE_NAME: hostname, MODEL: anthropicKey ? "model" : "" },
    files: { "probe.cjs": await bundle("infra/services/probes/edge.ts") },
    dependsOn: steps,
  });
  const visit: Visit = { hostname, ircHostname, nick };
  const outside = office.step("visit", {
    values: { AFTER: after(services) },
    files: { "probe.cjs": await bundle("infra/services/probes/office.ts"), "visit.json": JSON.stringify(visit) },
    dependsOn: [inside],
  });
  outside.stdout.apply((untried) => untried && pulumi.log.warn(untried, outside));
}
