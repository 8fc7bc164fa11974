import { get } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { writeFiles } from "../../infra/files.ts";
import { waitFor } from "../../infra/waiting.ts";
import type { Processes } from "../../scripts/demo/processes.ts";
import { ADDRESSES, SERVICES_DOMAIN } from "./addresses.ts";
import type { Authority } from "./authority.ts";

/** Runs pebble, Let's Encrypt's test server, which really fetches each challenge. Gives the root of what it issues. */
export async function startAcme(
  folder: string,
  authority: Authority,
  processes: Processes,
): Promise<{ directory: string; root: string }> {
  const host = `acme.${SERVICES_DOMAIN}`;
  const { key, cert } = authority.issue(host);
  const pebble = {
    listenAddress: `${ADDRESSES.services}:14000`,
    managementListenAddress: `${ADDRESSES.services}:15000`,
    certificate: "pebble.pem",
    privateKey: "pebble.key",
    httpPort: 80,
    tlsPort: 443,
  };
  writeFiles(folder, { "pebble.pem": cert, "pebble.key": key, "pebble.json": JSON.stringify({ pebble }) });
  // Left to itself, pebble sleeps, fails and skips challenges at random.
  const env = { PATH: process.env.PATH, PEBBLE_VA_NOSLEEP: "1", PEBBLE_WFE_NONCEREJECT: "0", PEBBLE_AUTHZREUSE: "0" };
  processes.start(join(folder, "pebble.log"), "pebble", ["-config", "pebble.json"], { cwd: folder, env });
  const fetchRoot = (): Promise<string> =>
    new Promise((resolve, reject) => {
      get(`https://${host}:15000/roots/0`, { ca: authority.certificate }, (reply) => resolve(text(reply))).on(
        "error",
        reject,
      );
    });
  return { directory: `https://${host}:14000/dir`, root: await waitFor("pebble", 60, fetchRoot) };
}
