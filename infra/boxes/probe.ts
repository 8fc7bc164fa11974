/** Runs on the edge at the end of `up`, and comes in by the public names, as a visitor would. */
import { connect } from "node:tls";
import { start } from "../../agent/contract/start.ts";
import type { DoormanConfig } from "../../agent/doorman/main.ts";
import { PORTS } from "../ports.ts";
import { chatSocket, doormanAnswers, modelIsReachable, secretaryIsIn, siteIsServed } from "../readiness.ts";
import { waitFor } from "../waiting.ts";

const [siteName = "", ircName = ""] = process.argv.slice(2);
const site = `https://${siteName}`;

start(async ({ irc, gateway, model }: DoormanConfig) => {
  await waitFor("the secretary, over the tailnet", 120, () => secretaryIsIn(gateway));
  await waitFor("the model's API, through the gateway", 90, () => modelIsReachable(gateway, model));
  await waitFor(`${site}, through Cloudflare`, 300, () => siteIsServed(site));
  await waitFor("an answer in the browser's chat", 90, () => doormanAnswers(chatSocket(site), irc.nick));
  await waitFor(`an answer on ${ircName}`, 90, () =>
    doormanAnswers(connect({ host: ircName, servername: ircName, port: PORTS.ircTls }), irc.nick),
  );
});
