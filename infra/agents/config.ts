/** The agents' configuration, for the boxes and the demo alike. */
import type { DoormanConfig } from "../../agent/doorman/main.ts";
import type { Profile } from "../../agent/profile/profile.ts";
import { LIST_PRICES, nanos } from "../../agent/secretary/gateway/prices.ts";
import type { SecretaryConfig } from "../../agent/secretary/main.ts";
import { accountsOf } from "../ergo/accounts.ts";
import type { Keys } from "../keys.ts";
import { mailAccess } from "../mail-settings.ts";
import { PORTS } from "../ports.ts";
import type { AgentSettings } from "../settings.ts";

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
    profile,
    mirrors,
    spool,
  };
}

export function secretaryConfig(
  settings: AgentSettings & { anthropicKey: string | undefined; hostname?: string; ircHostname?: string },
  keys: Keys,
  wiring: Wiring,
  profile: Profile,
  database: string,
): SecretaryConfig {
  return {
    listen: { host: wiring.officeAddress, port: wiring.secretaryPort },
    edgeToken: keys.edgeToken,
    irc: { host: wiring.edgeAddress, port: wiring.ircPort, ...accountsOf(settings, keys).secretary },
    upstream: { url: settings.modelUrl, apiKey: settings.anthropicKey, prices: { ...LIST_PRICES, ...settings.prices } },
    caps: { day: nanos(settings.dailyCap), month: nanos(settings.monthlyCap) },
    actions: { visitor: settings.actionsPerHour, site: settings.siteActionsPerHour },
    ownerToken: keys.ownerToken,
    owner: { name: profile.name, account: settings.ownerNick, notes: settings.privateNotes },
    model: settings.model,
    calendars: settings.calendars,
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
