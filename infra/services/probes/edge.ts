/** Runs on the edge at the end of `up`, and tries all that lies behind Cloudflare. */
import type { DoormanConfig } from "../../../agent/doorman/main.ts";
import { start } from "../../../agent/runtime/program.ts";
import { waitFor } from "../../../agent/runtime/time.ts";
import { chatSocket, doormanAnswers, modelsAreReachable, secretaryIsIn } from "../readiness.ts";

const [siteName = "", hasModel] = process.argv.slice(2);

start(async (config: DoormanConfig) => {
  const { irc, gateway } = config;
  await waitFor("the secretary", 120, () => secretaryIsIn(gateway));
  if (hasModel) await waitFor("the model's API, through the gateway", 90, () => modelsAreReachable(config));
  // Only Cloudflare trusts the origin's certificate.
  const direct = { origin: `https://${siteName}`, servername: siteName, rejectUnauthorized: false };
  await waitFor("an answer through nginx", 90, () =>
    doormanAnswers(chatSocket("https://127.0.0.1", direct, { host: siteName }), irc.nick),
  );
});
