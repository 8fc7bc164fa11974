import { BACKOFFICE } from "../contract/chat.ts";
import { log } from "../contract/log.ts";
import { start } from "../contract/start.ts";
import { type IrcAccess, Link } from "../irc/link.ts";
import { Gateway, type Upstream } from "./gateway.ts";
import { sendJson, serve } from "./http.ts";
import { type Caps, Ledger } from "./ledger.ts";
import { openStore } from "./store.ts";

export interface SecretaryConfig {
  listen: { host: string; port: number };
  edgeToken: string;
  irc: IrcAccess;
  upstream: Upstream;
  caps: Caps;
  database: string;
}

start((config: SecretaryConfig) => {
  const link = new Link(config.irc, [BACKOFFICE]);
  const gateway = new Gateway(config.upstream, new Ledger(openStore(config.database), config.caps));
  serve(config.edgeToken, {
    "POST /v1/messages": (request, response) => gateway.messages(request, response),
    "POST /v1/messages/count_tokens": (request, response) => gateway.countTokens(request, response),
    "GET /health": (_, response) => sendJson(response, 200, { inBackoffice: link.present }),
  }).listen(config.listen, () => log(`Listening on ${config.listen.host}:${config.listen.port}.`));
  link.connect();
});
