import { BACKOFFICE, LOBBY } from "../../agent/contract/chat.ts";
import type { TargetOptions } from "./options.ts";
import { findPlace } from "./place.ts";

export async function irc(options: TargetOptions & { password?: boolean }): Promise<void> {
  const { irc: server, owner } = await findPlace(options);
  if (options.password) return console.log(owner.password);
  console.log(`Server    ${server.host}, port ${server.port}, ${server.tls ? "with" : "without"} TLS
Account   ${owner.nick}, by SASL PLAIN
Password  Run this command again with --password
Channels  ${BACKOFFICE} is yours, and ${LOBBY} is public

In irssi:
  /network add -nick ${owner.nick} -sasl_mechanism PLAIN -sasl_username ${owner.nick} -sasl_password PASSWORD doorman
  /server add -network doorman ${server.tls ? "-tls -tls_verify" : "-notls"} ${server.host} ${server.port}
  /channel add -auto ${BACKOFFICE} doorman
  /connect doorman`);
}
