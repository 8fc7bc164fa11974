import * as pulumi from "@pulumi/pulumi";
import { Mistakes } from "../agent/runtime/program.ts";
import { agentSocketFor } from "./boxes/agent-socket.ts";
import { Box } from "./boxes/box.ts";
import { createOriginCertificate, createRecords, createRules } from "./cloudflare/zone.ts";
import { connect } from "./clouds/providers.ts";
import { survey } from "./clouds/survey.ts";
import { createLiveFirewall } from "./hetzner/firewalls.ts";
import { buyServers } from "./hetzner/servers.ts";
import { offerRestore, prepareLastBackup, prepareRetirement } from "./retire/retire.ts";
import {
  checkSystem,
  installDoorman,
  installIrc,
  installSecretary,
  installSite,
  makeOriginKey,
  scheduleBackups,
  wire,
} from "./services/install.ts";
import { ownMachine } from "./settings/own-machine.ts";
import { makePlan } from "./settings/plan.ts";
import { type DoormanArgs, SECRET_SETTINGS, warningsAbout } from "./settings/settings.ts";
import { joinTailnet, LOOPBACK } from "./tailnet/tailnet.ts";

type Addresses = Record<"siteUrl" | "ircUrl" | "edgeAddress" | "officeAddress", pulumi.Input<string>>;

/** A portfolio's doorman: a public edge and a private office, and all that joins them. docs/settings.md lists `args`. */
export class Doorman extends pulumi.ComponentResource {
  readonly siteUrl: pulumi.Output<string>;
  readonly ircUrl: pulumi.Output<string>;
  readonly edgeAddress: pulumi.Output<string>;
  readonly officeAddress: pulumi.Output<string>;

  constructor(name: string, args: DoormanArgs, options?: pulumi.ComponentResourceOptions) {
    // The arguments are not passed up: the engine would store them, secrets and all, unencrypted.
    super("doorman:index:Doorman", name, {}, options);
    const addresses = pulumi.output(this.#standUp(args).catch(withoutStackTrace));
    this.siteUrl = addresses.siteUrl;
    this.ircUrl = addresses.ircUrl;
    this.edgeAddress = addresses.edgeAddress;
    this.officeAddress = addresses.officeAddress;
  }

  async #standUp(args: DoormanArgs): Promise<Addresses> {
    // Look before touching anything.
    await pulumi.requirePulumiVersion(">=3.252.0"); // Earlier engines replace an imported resource with itself.
    const projectFolder = pulumi.runtime.getRootDirectory();
    const plan = await makePlan(args, { name: pulumi.getStack(), projectFolder, exposed: exposedSecrets() });
    const { settings } = plan;
    const found = await survey(plan);
    for (const remark of plan.remarks) await pulumi.log.info(remark, this);
    for (const warning of [...warningsAbout(settings), ...found.zone.advice]) await pulumi.log.warn(warning, this);
    const clouds = connect(settings, this);

    // The edge, its records and its rules outlive a destroy. The office and the second firewall do not.
    const servers = buyServers(plan, found, clouds);
    const records = createRecords(settings, found, servers.edge, clouds);
    const rules = createRules(settings, found, servers.edge, clouds);
    const liveFirewall = createLiveFirewall(settings, found, [servers.edge.server, ...records.site, ...rules], clouds);

    // The two boxes, hardened and joined. With `office: edge`, they are one machine.
    const context = { plan, found, agentSocket: await agentSocketFor(settings.name), parent: this };
    const edge = new Box("edge", servers.edge, context);
    const office = new Box("office", servers.office ?? ownMachine(settings) ?? edge, context);
    const retirement = prepareRetirement(edge);
    const link = found.policy ? joinTailnet(settings, found.policy, { edge, office }, retirement, this) : LOOPBACK;
    const wiring = wire(link.addresses);
    const lastBackup = prepareLastBackup(office, plan, [retirement, ...link.leaving, liveFirewall, ...records.irc]);

    // The services.
    const certificate = createOriginCertificate(settings, makeOriginKey(edge, settings), clouds);
    const site = await installSite(edge, plan, found, certificate, [retirement]);
    const irc = await installIrc(edge, plan, wiring, [site, liveFirewall, ...records.irc]);
    const doorman = await installDoorman(edge, plan, wiring, [irc]);
    const secretary = await installSecretary(office, plan, wiring, [lastBackup]);
    scheduleBackups(office, secretary);
    await checkSystem({ edge, office }, settings, { content: [site, doorman], services: [irc, secretary] });
    await offerRestore(plan, found, this);

    return {
      siteUrl: `https://${settings.hostname}`,
      ircUrl: `ircs://${settings.ircHostname}:6697/#lobby`,
      edgeAddress: edge.address,
      officeAddress: office.address,
    };
  }
}

function exposedSecrets(): string[] {
  const config = pulumi.runtime.allConfig();
  // The SDK exports this but leaves it out of its typings.
  const { isConfigSecret } = pulumi.runtime as unknown as { isConfigSecret(key: string): boolean };
  const exposed = (key: string): boolean => key in config && !isConfigSecret(key);
  return SECRET_SETTINGS.filter((setting) => exposed(`${pulumi.getProject()}:${setting}`));
}

function withoutStackTrace(error: unknown): never {
  throw error instanceof Mistakes ? new pulumi.RunError(error.message) : error;
}

/** A resource's name, because a plain destroy runs none of our code and prints no outputs, but does list those. */
const KEEP_THE_SECRET = "`pulumi stack rm` deletes rootSecret. Keep a copy for the backups and the edge";

/** This project's stack config. `Doorman` checks it. */
export function stackSettings(): DoormanArgs {
  const prefix = `${pulumi.getProject()}:`;
  const config = Object.entries(pulumi.runtime.allConfig()).filter(([key]) => key.startsWith(prefix));
  return Object.fromEntries(config.map(([key, value]) => [key.slice(prefix.length), value])) as DoormanArgs;
}

/** What Pulumi shows the owner: the addresses, by which the `doorman` command finds the boxes too, and a warning. */
export function stackOutputs(doorman: Doorman): Record<string, pulumi.Output<string>> {
  new pulumi.ComponentResource("doorman:index:Warning", KEEP_THE_SECRET);
  const { siteUrl, ircUrl, edgeAddress, officeAddress } = doorman;
  return { siteUrl, ircUrl, edgeAddress, officeAddress };
}
