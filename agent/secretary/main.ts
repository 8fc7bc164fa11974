import { BACKOFFICE } from "../contract/chat.ts";
import { log } from "../contract/log.ts";
import { RECORDS_PATH } from "../contract/records.ts";
import { start } from "../contract/start.ts";
import { type IrcAccess, Link } from "../irc/link.ts";
import { EdgeRoute } from "./edge-route.ts";
import { Gateway, type Upstream } from "./gateway.ts";
import { sendJson, serve } from "./http.ts";
import { type Caps, Ledger } from "./ledger.ts";
import { type ActionLimits, Quota } from "./quota.ts";
import { Records } from "./records.ts";
import { openStore } from "./store.ts";

export interface SecretaryConfig {
  listen: { host: string; port: number };
  edgeToken: string;
  irc: IrcAccess;
  upstream: Upstream;
  caps: Caps;
  actions: ActionLimits;
  keepDays: number;
  database: string;
}

start((config: SecretaryConfig) => {
  const link = new Link(config.irc, [BACKOFFICE]);
  const store = openStore(config.database);
  const gateway = new Gateway(config.upstream, new Ledger(store, config.caps));
  const records = new Records(store);
  const edge = new EdgeRoute(records, new Quota(store, config.actions));
  const expire = (): void =>
    records.expire(new Date(Date.now() - config.keepDays * 86_400_000).toISOString().slice(0, 10));
  expire();
  setInterval(expire, 3_600_000);
  serve(config.edgeToken, {
    "POST /v1/messages": (request, response) => gateway.messages(request, response),
    "POST /v1/messages/count_tokens": (request, response) => gateway.countTokens(request, response),
    [`POST ${RECORDS_PATH}`]: edge.serve,
    "GET /health": (_, response) =>
      sendJson(response, 200, { inBackoffice: link.present, doormanInLobby: edge.doormanInLobby }),
  }).listen(config.listen, () => log(`Listening on ${config.listen.host}:${config.listen.port}.`));
  link.connect();
});
