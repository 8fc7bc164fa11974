import { collectGarbageRegularly } from "../contract/garbage.ts";
import { log } from "../contract/log.ts";
import { start } from "../contract/start.ts";
import type { IrcAccess } from "../irc/link.ts";
import type { Endpoint } from "./activity/watch.ts";
import type { CalendarSource } from "./calendar/calendars.ts";
import type { CallRules } from "./calendar/slots.ts";
import type { Upstream } from "./gateway/gateway.ts";
import type { Caps } from "./gateway/ledger.ts";
import type { MailAccess } from "./mail/account.ts";
import type { ActionLimits } from "./records/quota.ts";
import { openSecretary } from "./secretary.ts";

export interface SecretaryConfig {
  listen: { host: string; port: number };
  edgeToken: string;
  ownerToken: string;
  irc: IrcAccess;
  owner: { name: string; account: string; notes: string };
  upstream: Upstream;
  model: string;
  caps: Caps;
  actions: ActionLimits;
  calendars: CalendarSource[];
  rules: CallRules;
  holdHours: number;
  mail: MailAccess | undefined;
  dailyMails: number;
  replyCheckSeconds: number;
  /** Where the certificates that can expire are served. */
  certificates: Endpoint[];
  keepDays: number;
  database: string;
}

start((config: SecretaryConfig) => {
  collectGarbageRegularly();
  const { host, port } = config.listen;
  openSecretary(config).listen(config.listen, () => log(`Listening on ${host}:${port}.`));
});
