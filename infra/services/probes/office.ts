/** Runs on the office, which comes in as a visitor does. The edge's calls to itself would pass no firewall. */
import { connect } from "node:tls";
import { start } from "../../../agent/runtime/program.ts";
import { waitFor } from "../../../agent/runtime/time.ts";
import { PORTS } from "../../boxes/ports.ts";
import type { Settings } from "../../settings/settings.ts";
import { chatSocket, doormanAnswers, siteIsServed } from "../readiness.ts";

export type Visit = Pick<Settings, "hostname" | "ircHostname" | "nick" | "botFightMode">;

start(async ({ hostname, ircHostname, nick, botFightMode }: Visit) => {
  const site = `https://${hostname}`;
  // Bot Fight Mode challenges a program in a data centre, and no rule can exempt it.
  if (!botFightMode) {
    await waitFor(`${site}, through Cloudflare`, 300, () => siteIsServed(site));
    await waitFor("an answer in the browser's chat", 90, () => doormanAnswers(chatSocket(site), nick));
  }
  await waitFor(`an answer on ${ircHostname}`, 90, () =>
    doormanAnswers(connect({ host: ircHostname, servername: ircHostname, port: PORTS.ircTls }), nick),
  );
});
