import { type ChildProcess, execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { stop as stopBundler } from "esbuild";
import { recoverCatalog } from "../../agent/indexer/catalog.ts";
import type { Profile } from "../../agent/profile/profile.ts";
import { type Portfolio, readProfile } from "../../agent/profile/read.ts";
import { explain, Mistakes } from "../../agent/runtime/program.ts";
import { waitFor } from "../../agent/runtime/time.ts";
import type { SecretaryConfig } from "../../agent/secretary/main.ts";
import { under, writeFiles } from "../../infra/boxes/files.ts";
import { doormanConfig, NODE_FLAGS, secretaryConfig } from "../../infra/services/agents.ts";
import { doormanRelease, secretaryRelease } from "../../infra/services/bundle.ts";
import { accountsOf, renderErgo } from "../../infra/services/ergo/config.ts";
import { provision } from "../../infra/services/ergo/provision.ts";
import { chatSocket, doormanAnswers, modelsAreReachable, secretaryIsIn } from "../../infra/services/readiness.ts";
import { deriveKeys, type Keys } from "../../infra/settings/keys.ts";
import { mailMistakes } from "../../infra/settings/mail.ts";
import { AgentSettings } from "../../infra/settings/settings.ts";
import { DEMO_ACCESS_FILE, DEMO_PLACE_FILE, keyFromEnvironment } from "../commands/options.ts";
import { freePort, interruption, listen, Processes } from "../processes.ts";
import { keepMirrored } from "./mirrors.ts";
import { frontOf, serveSite, siteServer } from "./site.ts";

interface DemoFlags {
  profile: string;
  port: number;
  ircPort: number;
  state: string;
  modelUrl: string;
  set: Record<string, string>;
}

export async function demo({ modelUrl, set, ...options }: DemoFlags): Promise<void> {
  // The demo downloads nothing unasked.
  const gamja = "gamjaSource" in set;
  const settings = { ...AgentSettings.parse({ modelUrl, gamja, ...set }), anthropicKey: keyFromEnvironment() };
  const processes = new Processes();
  const interrupted = interruption();
  const serve = async (): Promise<void> => {
    const { site, ircPort } = await startDemo({ ...options, state: resolve(options.state), settings }, processes);
    console.log(
      settings.anthropicKey
        ? `Answers come from ${settings.model}, capped at $${settings.dailyCap} a day.`
        : "No DOORMAN_API_KEY is set, so answers come from facts and search, without a model.",
    );
    if (!settings.smtpServer) console.log(`Mail lands in ${join(options.state, "mail")}.`);
    console.log(`The doorman is ready at ${site} and on IRC at 127.0.0.1:${ircPort}. Ctrl-C stops it.`);
    await processes.failure;
  };
  try {
    await Promise.race([interrupted, serve(), processes.failure]);
  } finally {
    await processes.stop();
  }
  process.exit();
}

export interface DemoOptions {
  profile: string;
  port: number;
  ircPort: number;
  state: string;
  settings: AgentSettings & { anthropicKey: string | undefined };
}

const LOOPBACK = "127.0.0.1";
const EDITED_PROFILE = "edited-profile.json";
const LOOK_EVERY_MS = 1000;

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
  let portfolio = readProfile(options.profile);
  const { profile } = portfolio;
  for (const remark of portfolio.remarks) console.error(remark);
  const mistakes = mailMistakes(settings, profile.contact.email, false);
  if (mistakes.length > 0) throw new Mistakes("Put these right with --set:", mistakes);
  const ergo = findErgo();
  const keys = keysOf(state);

  const [socketPort, secretaryPort] = await Promise.all([freePort(), freePort()]);
  const server = siteServer(socketPort);
  const port = await listen(server, options.port).catch(unavailable(options.port, "--port"));
  const ircPort = await freePort(options.ircPort).catch(unavailable(options.ircPort, "--irc-port"));
  const site = `http://${LOOPBACK}:${port}`;
  const mirrors = join(state, "mirrors");
  const frontFor = await frontOf(settings, state, { url: site, ircAddress: `${LOOPBACK}:${ircPort}` });
  let front = await frontFor(portfolio);
  serveSite(
    server,
    () => front,
    () => recoverCatalog(mirrors),
  );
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
  doorman.editedProfile = join(state, EDITED_PROFILE);
  const secretaryFor = (profile: Profile): SecretaryConfig => {
    const config = secretaryConfig(settings, keys, wiring, profile, { database: join(state, "secretary.db"), site });
    config.mail ??= { folder: join(state, "mail"), owner: profile.contact.email ?? "owner@example.com" };
    if (config.calendars.length === 0)
      config.calendars = [{ url: new URL("sample-calendar.ics", import.meta.url).href }];
    return config;
  };
  const secretary = secretaryFor(profile);
  writeFiles(state, { [DEMO_ACCESS_FILE]: JSON.stringify({ listen: secretary.listen, ownerToken: keys.ownerToken }) });
  const [refresh, ...releases] = await Promise.all([
    keepMirrored(() => portfolio, settings.githubApiUrl, state, mirrors),
    doormanRelease(),
    secretaryRelease([`${process.platform}-${process.arch}`]),
  ]);
  await stopBundler();
  writeFiles(state, under("release", Object.assign({}, ...releases)));
  const launch = (name: string, config: object): ChildProcess => {
    const program = join(state, `release/bin/${name}.cjs`);
    const child = processes.start(join(state, `${name}.log`), process.execPath, [...NODE_FLAGS, program]);
    // On standard input, so that the key is never on disk.
    child.stdin?.end(JSON.stringify(config));
    return child;
  };
  let office = launch("secretary", secretary);
  launch("doorman", doorman);

  await waitFor("the secretary", 30, () => secretaryIsIn(doorman.gateway));
  await waitFor("the doorman", 30, () => doormanAnswers(chatSocket(site), settings.nick));
  if (settings.anthropicKey) {
    await modelsAreReachable(doorman).catch(({ message }) =>
      console.error(`${message} Until that is put right, answers come from facts and search.`),
    );
  }
  watchProfile(options.profile, portfolio, async (edited) => {
    const before = portfolio;
    [portfolio, front] = [edited, await frontFor(edited)];
    writeFiles(state, { [`${EDITED_PROFILE}.new`]: JSON.stringify(edited.profile) });
    renameSync(`${doorman.editedProfile}.new`, join(state, EDITED_PROFILE));
    if (!isDeepStrictEqual(secretaryFor(edited.profile), secretaryFor(before.profile))) {
      await processes.end(office);
      office = launch("secretary", secretaryFor(edited.profile));
    }
    const sourcesOf = ({ repositories, github, identities }: Portfolio): unknown => [repositories, github, identities];
    if (!isDeepStrictEqual(sourcesOf(edited), sourcesOf(before))) await refresh();
  });
  return { site, ircPort };
}

/** Editors save in too many ways to watch for, so it reads the profile again and again. */
function watchProfile(path: string, first: Portfolio, take: (edited: Portfolio) => Promise<void>): void {
  let [last, told] = [first, ""];
  const look = async (): Promise<void> => {
    try {
      const edited = readProfile(path);
      told = "";
      if (!isDeepStrictEqual(edited, last)) {
        last = edited;
        await take(edited);
        for (const remark of edited.remarks) console.error(remark);
        console.log("Took up your edit of the profile.");
      }
    } catch (error) {
      if (told !== explain(error)) console.error(`${explain(error)}\nThe profile from before this edit stays in use.`);
      told = explain(error);
    }
    setTimeout(look, LOOK_EVERY_MS).unref();
  };
  setTimeout(look, LOOK_EVERY_MS).unref();
}
