/** The whole secretary, wired together. */
import type { Server } from "node:http";
import { BACKOFFICE } from "../protocol/chat.ts";
import { A2A_PATH } from "../protocol/hand-off.ts";
import { RECORDS_PATH } from "../protocol/records.ts";
import { type IrcAccess, Link } from "../runtime/irc.ts";
import { explain, log, start } from "../runtime/program.ts";
import { Chooser } from "./bookings/chooser.ts";
import { type DecisionParts, Decisions } from "./bookings/decisions.ts";
import { Intake } from "./bookings/intake.ts";
import { Requests } from "./bookings/requests.ts";
import { type CalendarSource, Calendars } from "./calendar/calendars.ts";
import type { CallRules } from "./calendar/slots.ts";
import { Gateway } from "./gateway/gateway.ts";
import { type Caps, Ledger } from "./gateway/ledger.ts";
import { Shares } from "./gateway/shares.ts";
import type { Upstream } from "./gateway/upstream.ts";
import { guarded, type Route, sendJson, serve } from "./http.ts";
import { type Email, type MailAccess, senderOf } from "./mail/email.ts";
import { Inbox } from "./mail/inbox.ts";
import { Outbox, postToAll } from "./mail/outbox.ts";
import { digests } from "./owner/activity.ts";
import { Absences, type Alert, alerting, type Endpoint, watchCertificate } from "./owner/alerts.ts";
import { backofficeCommands } from "./owner/backoffice.ts";
import { type Hearing, OWNER_PATH, ownerRoute } from "./owner/route.ts";
import { Ages } from "./store/ages.ts";
import { EdgeRoute } from "./store/edge-route.ts";
import { type ActionLimits, Quota } from "./store/quota.ts";
import { Records } from "./store/records.ts";
import { Retention } from "./store/retention.ts";
import { openStore } from "./store/store.ts";

const HOUR_SECONDS = 3600;
const WATCH_SECONDS = 15;

/** Now, and again after each pause. A failure, such as a full disk, must not end the process. */
async function every(seconds: number, chore: () => unknown): Promise<void> {
  try {
    await chore();
  } catch (error) {
    log(`A chore failed: ${explain(error)}`);
  }
  setTimeout(every, seconds * 1000, seconds, chore);
}

export function openSecretary(config: SecretaryConfig): Server {
  const { mail, notifyUrl, rules } = config;
  const store = openStore(config.database);
  const link = new Link(config.irc, [BACKOFFICE]);
  const [records, requests] = [new Records(store), new Requests(store)];
  const report = (line: string): void => {
    link.say(BACKOFFICE, line);
    records.note(line, new Date());
  };
  const post = (email: Email): boolean => postToAll(outboxes, email);
  const raise = alerting(store, report, post);
  const trouble = (alert: Alert) => (details: string) =>
    raise(alert, details, `${new Date().toDateString()} ${details}`);
  const outboxes: Outbox[] = [
    ...(mail ? [new Outbox(store, mail, config.dailyMails, trouble("mail_trouble"))] : []),
    ...(notifyUrl ? [new Outbox(store, { notifyUrl }, config.dailyMails, trouble("notify_trouble"))] : []),
  ];
  const hearing = (): Hearing => ({
    ways: [...outboxes.map(({ channel }) => channel), ...(config.watchBackoffice ? ([BACKOFFICE] as const) : [])],
    stuck: outboxes.reduce((sum, { stuck }) => sum + stuck, 0),
  });

  const quota = new Quota(store, config.actions, raise);
  const ledger = new Ledger(store, config.caps, new Shares(config.models));
  const gateway = new Gateway(config.upstream, ledger, raise);
  const { name, notes, site, meetingLink } = config.owner;
  const parts: DecisionParts = {
    ...{ store, requests, post, raise, report },
    calendars: new Calendars(config.calendars, rules.zone, config.ownerAddresses),
    owner: {
      ...{ name, site, meetingLink, zone: rules.zone },
      email: mail?.owner,
      sentBy: mail && senderOf(mail),
      repliesAreRead: !!mail && ("folder" in mail || !!mail.imap),
    },
  };
  const decisions = new Decisions(parts);
  const intake = new Intake({
    ...{ ...parts, decisions, records, quota, rules, holdHours: config.holdHours },
    hasCalendar: config.calendars.length > 0,
    isHeard: hearing().ways.length > 0,
    chooser: notes ? new Chooser(gateway, { models: config.models, notes, zone: rules.zone }) : undefined,
  });
  const inbox = mail && new Inbox(store, mail, (reply) => decisions.takeReply(reply), trouble("mail_trouble"));
  const retention = new Retention(store, outboxes[0], config.keepDays);
  const edge = new EdgeRoute({ store, records, quota, raise });
  const absences = new Absences(raise, report, performance.now());

  const ages = new Ages(store, config.keepDays);
  const sureNow = (): Date => new Date(ages.sureNow(Date.now(), performance.now()));
  void every(WATCH_SECONDS, sureNow);
  void every(HOUR_SECONDS, () => retention.expire(sureNow()));
  void every(HOUR_SECONDS, () => {
    for (const email of digests(store, requests.all(), config.caps.day, config.keepDays, Date.now())) post(email);
  });
  void every(WATCH_SECONDS, () => absences.note(edge.doormanInLobby, performance.now()));
  for (const endpoint of config.certificates)
    void every(6 * HOUR_SECONDS, () => watchCertificate(endpoint, raise, Date.now()));
  void every(config.replyCheckSeconds, async () => {
    // A reply that came in time counts, even if the office was down until after the hold's end.
    if (requests.awaitsReplies(Date.now())) await inbox?.check();
    await decisions.expire(Date.now());
  });
  link.onLine = backofficeCommands({ link, ownerAccount: config.owner.account, ledger, records, requests });
  link.connect();

  // The SDK is loaded at the first request: on most days there is none.
  const url = `http://${config.listen.host}:${config.listen.port}${A2A_PATH}`;
  let a2a: Promise<Record<"card" | "rpc", Route>> | undefined;
  const a2aRoute =
    (name: "card" | "rpc"): Route =>
    async (request, response) => {
      a2a ??= import("./a2a/server.ts").then(({ a2aRoutes }) =>
        a2aRoutes(url, store, (handOff) => intake.take(handOff)),
      );
      await (await a2a)[name](request, response);
    };
  return serve({
    "GET /.well-known/agent-card.json": a2aRoute("card"),
    ...guarded(config.edgeToken, {
      "POST /v1/messages": (request, response) => gateway.messages(request, response),
      "POST /v1/messages/count_tokens": (request, response) => gateway.countTokens(request, response),
      [`POST ${A2A_PATH}`]: a2aRoute("rpc"),
      [`POST ${RECORDS_PATH}`]: edge.serve,
      "GET /health": (_, response) =>
        sendJson(response, 200, { inBackoffice: link.present, doormanInLobby: edge.doormanInLobby }),
    }),
    ...guarded(config.ownerToken, {
      [`POST ${OWNER_PATH}`]: ownerRoute({
        zone: rules.zone,
        store,
        ledger,
        edge,
        hearing,
        requests,
        decisions,
        retention,
      }),
    }),
  });
}

export interface SecretaryConfig {
  listen: { host: string; port: number };
  edgeToken: string;
  ownerToken: string;
  irc: IrcAccess;
  owner: { name: string; account: string; notes: string; site: string; meetingLink: string | undefined };
  upstream: Upstream;
  /** The second stands in if the first is retired. */
  models: [string, string];
  caps: Caps;
  actions: ActionLimits;
  calendars: CalendarSource[];
  /** Invitations that were declined under these are free. */
  ownerAddresses?: string[];
  rules: CallRules;
  holdHours: number;
  mail: MailAccess | undefined;
  notifyUrl: string | undefined;
  /** Whether #backoffice alone is way enough to tell the owner. */
  watchBackoffice: boolean;
  dailyMails: number;
  replyCheckSeconds: number;
  /** Where the certificates that can expire are served. */
  certificates: Endpoint[];
  keepDays: number;
  database: string;
}

start((config: SecretaryConfig) => {
  const { host, port } = config.listen;
  openSecretary(config).listen(config.listen, () => log(`Listening on ${host}:${port}.`));
});
