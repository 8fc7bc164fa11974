/** The whole secretary, wired together. */
import type { Server } from "node:http";
import { BACKOFFICE } from "../contract/chat.ts";
import { A2A_PATH } from "../contract/hand-off.ts";
import { explain, log } from "../contract/log.ts";
import { RECORDS_PATH } from "../contract/records.ts";
import { Link } from "../irc/link.ts";
import { digests } from "./activity/digest.ts";
import { Absences, watchCertificate } from "./activity/watch.ts";
import { Calendars } from "./calendar/calendars.ts";
import { Gateway } from "./gateway/gateway.ts";
import { Ledger } from "./gateway/ledger.ts";
import { guarded, type Route, sendJson, serve } from "./http.ts";
import { Inbox } from "./mail/inbox.ts";
import { Outbox } from "./mail/outbox.ts";
import type { SecretaryConfig } from "./main.ts";
import { alerting } from "./owner/alerts.ts";
import { backofficeCommands } from "./owner/backoffice.ts";
import { OWNER_PATH, ownerRoute } from "./owner/route.ts";
import { EdgeRoute } from "./records/edge-route.ts";
import { Quota } from "./records/quota.ts";
import { Records } from "./records/records.ts";
import { Chooser } from "./requests/chooser.ts";
import { Decisions } from "./requests/decisions.ts";
import type { RequestParts } from "./requests/parts.ts";
import { Reception } from "./requests/reception.ts";
import { Register } from "./requests/register.ts";
import { Retention } from "./retention.ts";
import { openStore } from "./store.ts";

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
  const { mail, rules } = config;
  const store = openStore(config.database);
  const link = new Link(config.irc, [BACKOFFICE]);
  const [records, register, quota] = [new Records(store), new Register(store), new Quota(store, config.actions)];
  const report = (line: string): void => {
    link.say(BACKOFFICE, line);
    records.note(line, new Date());
  };
  const raise = alerting(store, report, () => outbox);
  const mailTrouble = (details: string): void =>
    raise("mail_trouble", details, `${new Date().toDateString()} ${details}`);
  const outbox: Outbox | undefined = mail && new Outbox(store, mail, config.dailyMails, mailTrouble);

  const ledger = new Ledger(store, config.caps);
  const gateway = new Gateway(config.upstream, ledger, raise);
  const parts: RequestParts = {
    ...{ store, register, records, quota, rules, outbox, raise, report, holdHours: config.holdHours },
    calendars: new Calendars(config.calendars, rules.zone),
    hasCalendar: config.calendars.length > 0,
    chooser: new Chooser(gateway, { model: config.model, notes: config.owner.notes, zone: rules.zone }),
    owner: {
      name: config.owner.name,
      zone: rules.zone,
      email: mail?.owner,
      repliesAreRead: !!mail && ("folder" in mail || !!mail.imap),
    },
  };
  const [reception, decisions] = [new Reception(parts), new Decisions(parts)];
  const inbox = mail && new Inbox(store, mail, (reply) => decisions.takeReply(reply), mailTrouble);
  const retention = new Retention(store, outbox, config.keepDays);
  const edge = new EdgeRoute(parts);
  const absences = new Absences(raise, report, performance.now());

  void every(HOUR_SECONDS, () => retention.expire(new Date()));
  void every(HOUR_SECONDS, () => {
    for (const letter of digests(store, register.all(), config.caps.day, config.keepDays, Date.now()))
      outbox?.post(letter);
  });
  void every(WATCH_SECONDS, () => absences.note(edge.doormanInLobby, performance.now()));
  for (const endpoint of config.certificates)
    void every(6 * HOUR_SECONDS, () => watchCertificate(endpoint, raise, Date.now()));
  void every(config.replyCheckSeconds, async () => {
    // A reply that came in time counts, even if the office was down until after the hold's end.
    if (register.awaitsReplies(Date.now())) await inbox?.check();
    await decisions.expire(Date.now());
  });
  link.onLine = backofficeCommands({ link, ownerAccount: config.owner.account, ledger, records, register });
  link.connect();

  // The SDK is loaded at the first request: on most days there is none.
  const url = `http://${config.listen.host}:${config.listen.port}${A2A_PATH}`;
  let a2a: Promise<Record<"card" | "rpc", Route>> | undefined;
  const a2aRoute =
    (name: "card" | "rpc"): Route =>
    async (request, response) => {
      a2a ??= import("./a2a/server.ts").then(({ a2aRoutes }) =>
        a2aRoutes(url, store, (handOff) => reception.take(handOff)),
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
      [`POST ${OWNER_PATH}`]: ownerRoute({ zone: rules.zone, store, ledger, edge, register, decisions, retention }),
    }),
  });
}
