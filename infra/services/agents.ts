/** How the agents are configured and run, on the boxes and in the demo alike. */
import type { DoormanConfig } from "../../agent/doorman/main.ts";
import type { Profile } from "../../agent/profile/profile.ts";
import { nanos, pricesWith } from "../../agent/secretary/gateway/prices.ts";
import type { SecretaryConfig } from "../../agent/secretary/main.ts";
import { PORTS } from "../boxes/ports.ts";
import type { Keys } from "../settings/keys.ts";
import { mailAccess } from "../settings/mail.ts";
import type { AgentSettings } from "../settings/settings.ts";
import { accountsOf } from "./ergo/config.ts";

/**
 * How both agents are run, on the boxes and in the demo. They mostly wait, so V8's optimising compilers (one is for
 * fetch's WebAssembly), its helper threads and a roomy heap would only hold memory.
 * The heap's limit lies below the units' MemoryMax.
 */
export const NODE_FLAGS = [
  "--no-opt",
  "--no-maglev",
  "--optimize-for-size",
  "--single-threaded",
  "--liftoff-only",
  "--max-old-space-size=384",
];

/** Where the agents find Ergo and each other. */
export interface Wiring {
  edgeAddress: string;
  ircPort: number;
  officeAddress: string;
  secretaryPort: number;
}

export function doormanConfig(
  settings: AgentSettings,
  keys: Keys,
  wiring: Wiring,
  profile: Profile,
  { mirrors, spool }: { mirrors: string; spool: string },
): DoormanConfig {
  return {
    irc: { host: "127.0.0.1", port: wiring.ircPort, ...accountsOf(settings, keys).doorman },
    gateway: { url: `http://${wiring.officeAddress}:${wiring.secretaryPort}`, token: keys.edgeToken },
    model: settings.model,
    investigationModel: settings.investigationModel,
    modelTimeoutSeconds: settings.modelTimeoutSeconds,
    maxConversations: settings.maxConversations,
    ownerAccount: settings.ownerNick,
    bookingUrl: settings.bookingUrl,
    profile,
    mirrors,
    spool,
  };
}

export function upstreamOf(
  settings: AgentSettings & { anthropicKey?: string | undefined },
): SecretaryConfig["upstream"] {
  return {
    url: settings.modelUrl,
    apiKey: settings.anthropicKey,
    prices: pricesWith(settings.prices),
    patienceMs: settings.modelTimeoutSeconds * 1000,
  };
}

export function secretaryConfig(
  settings: AgentSettings & { anthropicKey?: string | undefined; hostname?: string; ircHostname?: string },
  keys: Keys,
  wiring: Wiring,
  profile: Profile,
  { database, site }: { database: string; site: string },
): SecretaryConfig {
  return {
    listen: { host: wiring.officeAddress, port: wiring.secretaryPort },
    edgeToken: keys.edgeToken,
    irc: { host: wiring.edgeAddress, port: wiring.ircPort, ...accountsOf(settings, keys).secretary },
    upstream: upstreamOf(settings),
    caps: { day: nanos(settings.dailyCap), month: nanos(settings.monthlyCap) },
    actions: { visitor: settings.actionsPerHour, site: settings.siteActionsPerHour },
    ownerToken: keys.ownerToken,
    owner: {
      name: profile.name,
      account: settings.ownerNick,
      notes: settings.privateNotes,
      site,
      meetingLink: settings.meetingLink,
    },
    models: [settings.model, settings.investigationModel],
    calendars: settings.calendars,
    ownerAddresses: [settings.ownerEmail, profile.contact.email].filter((address) => address !== undefined),
    rules: {
      zone: profile.timeZone ?? "UTC",
      hours: settings.officeHours,
      minutes: settings.callMinutes,
      noticeHours: settings.noticeHours,
      bufferMinutes: settings.bufferMinutes,
      callsPerDay: settings.callsPerDay,
      daysAhead: settings.daysAhead,
    },
    holdHours: settings.holdHours,
    mail: mailAccess(settings, profile.contact.email),
    notifyUrl: settings.notifyUrl,
    watchBackoffice: settings.watchBackoffice,
    dailyMails: settings.dailyMails,
    replyCheckSeconds: settings.replyCheckSeconds,
    certificates: [
      ...(settings.hostname ? [{ host: settings.hostname, port: 443 }] : []),
      ...(settings.ircHostname ? [{ host: settings.ircHostname, port: PORTS.ircTls }] : []),
    ],
    keepDays: settings.keepDays,
    database,
  };
}
