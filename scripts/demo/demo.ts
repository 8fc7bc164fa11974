import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stop as stopBundler } from "esbuild";
import { readCatalog } from "../../agent/doorman/repositories/catalog.ts";
import { Mistakes } from "../../agent/profile/mistakes.ts";
import { readProfile } from "../../agent/profile/read.ts";
import { doormanRelease, secretaryRelease } from "../../infra/agents/bundle.ts";
import { doormanConfig, secretaryConfig } from "../../infra/agents/config.ts";
import { NODE_FLAGS } from "../../infra/agents/node-flags.ts";
import { accountsOf } from "../../infra/ergo/accounts.ts";
import { renderErgo } from "../../infra/ergo/config.ts";
import { provision } from "../../infra/ergo/provision.ts";
import { under, writeFiles } from "../../infra/files.ts";
import { deriveKeys, type Keys } from "../../infra/keys.ts";
import { mailMistakes } from "../../infra/mail-settings.ts";
import { chatSocket, doormanAnswers, modelsAreReachable, secretaryIsIn } from "../../infra/readiness.ts";
import type { AgentSettings } from "../../infra/settings.ts";
import { waitFor } from "../../infra/waiting.ts";
import { renderProjects } from "../../web/projects.ts";
import { DEMO_ACCESS_FILE, DEMO_PLACE_FILE } from "../owner/options.ts";
import { withOwnSource } from "../package/example.ts";
import { frontOf } from "./front.ts";
import { freePort, listen } from "./listening.ts";
import { keepMirrored } from "./mirrors.ts";
import type { Processes } from "./processes.ts";
import { serveSite, siteServer } from "./site-server.ts";

export interface DemoOptions {
  profile: string;
  port: number;
  ircPort: number;
  state: string;
  settings: AgentSettings & { anthropicKey: string | undefined };
}

const LOOPBACK = "127.0.0.1";

function findErgo(): string {
  try {
    const installer = join(import.meta.dirname, "../setup/ergo.sh");
    return execFileSync(installer, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
  } catch {
    throw new Error("The demo cannot start without Ergo.");
  }
}

/** Kept, because Ergo's database remembers the passwords. */
function keysOf(state: string): Keys {
  if (!existsSync(join(state, "root-secret"))) writeFiles(state, { "root-secret": randomBytes(32).toString("hex") });
  return deriveKeys(readFileSync(join(state, "root-secret"), "utf8"), 1);
}

function unavailable(port: number, flag: string): (error: NodeJS.ErrnoException) => never {
  return ({ code }) => {
    throw new Error(
      `Port ${port} is ${code === "EADDRINUSE" ? "in use" : `not available (${code})`}. Choose another with ${flag}.`,
    );
  };
}

/** Starts the whole system on loopback, from the same bundles and configuration as the boxes, and waits for an answer. */
export async function startDemo(
  options: DemoOptions,
  processes: Processes,
): Promise<{ site: string; ircPort: number }> {
  const { state, settings } = options;
  const { profile, repositories, github } = readProfile(options.profile);
  const mistakes = mailMistakes(settings, profile.contact.email);
  if (mistakes.length > 0) throw new Mistakes("Put these right with --set:", mistakes);
  const ergo = findErgo();
  const keys = keysOf(state);

  const [socketPort, secretaryPort] = await Promise.all([freePort(), freePort()]);
  const server = siteServer(socketPort);
  const port = await listen(server, options.port).catch(unavailable(options.port, "--port"));
  const ircPort = await freePort(options.ircPort).catch(unavailable(options.ircPort, "--irc-port"));
  const site = `http://${LOOPBACK}:${port}`;
  const mirrors = join(state, "mirrors");
  const front = await frontOf(settings, state, { profile, url: site, ircAddress: `${LOOPBACK}:${ircPort}` });
  serveSite(server, front, () => renderProjects(profile.projects, readCatalog(mirrors).mirrors).source);
  const wiring = { edgeAddress: LOOPBACK, ircPort, officeAddress: LOOPBACK, secretaryPort };

  const { nick, ownerNick } = settings;
  writeFiles(state, { [DEMO_PLACE_FILE]: JSON.stringify({ site, ircPort, nick, ownerNick }) });

  const folder = join(state, "ergo");
  const listeners = { [`${LOOPBACK}:${ircPort}`]: {}, [`${LOOPBACK}:${socketPort}`]: { websocket: true } };
  const origins = [site, `http://localhost:${port}`];
  writeFiles(folder, renderErgo({ serverName: "demo.localhost", listeners, origins, folder }, settings, keys));
  processes.start(join(state, "ergo.log"), ergo, ["run", "--conf", "ircd.yaml"], { cwd: folder });
  await waitFor("Ergo", 30, () => provision(ircPort, accountsOf(settings, keys), settings.lobby === "quiet"));

  const doorman = doormanConfig(settings, keys, wiring, profile, { mirrors, spool: join(state, "spool.jsonl") });
  const secretary = secretaryConfig(settings, keys, wiring, profile, join(state, "secretary.db"));
  secretary.mail ??= { folder: join(state, "mail"), owner: profile.contact.email ?? "owner@example.com" };
  if (secretary.calendars.length === 0)
    secretary.calendars = [{ url: new URL("sample-calendar.ics", import.meta.url).href }];
  writeFiles(state, { [DEMO_ACCESS_FILE]: JSON.stringify({ listen: secretary.listen, ownerToken: keys.ownerToken }) });
  const [, ...releases] = await Promise.all([
    keepMirrored(await withOwnSource(repositories, state), { apiUrl: settings.githubApiUrl, user: github }, mirrors),
    doormanRelease(),
    secretaryRelease([`${process.platform}-${process.arch}`]),
  ]);
  await stopBundler();
  writeFiles(state, under("release", Object.assign({}, ...releases)));
  for (const [name, config] of Object.entries({ secretary, doorman })) {
    const program = join(state, `release/bin/${name}.cjs`);
    // On standard input, so that the key is never on disk.
    processes
      .start(join(state, `${name}.log`), process.execPath, [...NODE_FLAGS, program])
      .stdin?.end(JSON.stringify(config));
  }

  await waitFor("the secretary", 30, () => secretaryIsIn(doorman.gateway));
  await waitFor("the doorman", 30, () => doormanAnswers(chatSocket(site), settings.nick));
  if (settings.anthropicKey) {
    await modelsAreReachable(doorman).catch(({ message }) =>
      console.error(`${message} Until that is put right, answers come from facts and search.`),
    );
  }
  return { site, ircPort };
}
