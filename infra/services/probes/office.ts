/** Runs on the office, which comes in as a visitor does. The edge's calls to itself pass no firewall. */
import { connect } from "node:tls";
import { start } from "../../../agent/runtime/program.ts";
import { waitFor } from "../../../agent/runtime/time.ts";
import { PORTS } from "../../boxes/ports.ts";
import type { Settings } from "../../settings/settings.ts";
import { doormanAnswers, visitSite } from "../readiness.ts";

export type Visit = Pick<Settings, "hostname" | "ircHostname" | "nick">;

start(async ({ hostname, ircHostname, nick }: Visit) => {
  const untried = await visitSite(`https://${hostname}`, nick);
  if (untried) console.log(untried);
  await waitFor(`an answer on ${ircHostname}`, 90, () =>
    doormanAnswers(connect({ host: ircHostname, servername: ircHostname, port: PORTS.ircTls }), nick),
  );
});
