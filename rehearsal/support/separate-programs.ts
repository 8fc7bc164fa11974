/** Ergo and the two agents' bundles, each started and killed by itself, for tests of outages. */
import { type ChildProcess, execFileSync } from "node:child_process";
import { join } from "node:path";
import { after } from "node:test";
import type { DoormanConfig } from "../../agent/doorman/main.ts";
import { refreshMirrors } from "../../agent/indexer/mirror.ts";
import { readProfile } from "../../agent/profile/read.ts";
import { waitFor } from "../../agent/runtime/time.ts";
import type { SecretaryConfig } from "../../agent/secretary/main.ts";
import { writeFiles } from "../../infra/boxes/files.ts";
import { doormanConfig, NODE_FLAGS, secretaryConfig } from "../../infra/services/agents.ts";
import { doormanRelease, secretaryRelease } from "../../infra/services/bundle.ts";
import { type Accounts, accountsOf, renderErgo } from "../../infra/services/ergo/config.ts";
import { provision } from "../../infra/services/ergo/provision.ts";
import { deriveKeys } from "../../infra/settings/keys.ts";
import { AgentSettings } from "../../infra/settings/settings.ts";
import { freePort, Processes } from "../../scripts/processes.ts";
import { type AtEnd, queryStore, serveModel } from "./demo.ts";
import { scratch } from "./scratch.ts";
import type { ScriptedModel } from "./scripted-model.ts";
import { shopProfile } from "./shop.ts";
import { API_KEY } from "./stand-ins.ts";

type Name = "ergo" | "doorman" | "secretary";

interface Surroundings {
  /** The Node that runs the agents. */
  node?: string;
  atEnd?: AtEnd;
  profileFolder?: string;
  /** Ergo's, besides the plain one. */
  listeners?: Record<string, object>;
  origins?: string[];
}

export interface Programs {
  folder: string;
  ircPort: number;
  accounts: Accounts;
  model: ScriptedModel;
  configs: { doorman: DoormanConfig; secretary: SecretaryConfig };
  /** Waits until Ergo or the secretary takes requests. The doorman is only launched. */
  start(name: Name): Promise<void>;
  /** With SIGKILL. */
  kill(name: Name): Promise<void>;
  pid(name: Name): number | undefined;
  /** Calls the secretary as the edge does. */
  callOffice(path: string, body?: object, headers?: object): Promise<Response>;
  query(sql: string, ...values: string[]): Record<string, unknown>[];
}

export async function separatePrograms(
  given: object = {},
  {
    profileFolder = shopProfile(),
    listeners = {},
    origins = [],
    node = process.execPath,
    atEnd = after,
  }: Surroundings = {},
): Promise<Programs> {
  const processes = new Processes();
  atEnd(() => processes.stop());
  const { model, url } = await serveModel(atEnd);
  const settings = {
    ...AgentSettings.parse({ modelUrl: url, watchBackoffice: true, ...given }),
    anthropicKey: API_KEY,
  };
  const [folder, keys, ircPort, secretaryPort] = [
    scratch(),
    deriveKeys("secret", 1),
    await freePort(),
    await freePort(),
  ];
  const { profile, repositories, identities } = readProfile(profileFolder);
  const [mirrors, database, accounts] = [
    join(folder, "mirrors"),
    join(folder, "secretary.db"),
    accountsOf(settings, keys),
  ];
  await refreshMirrors(repositories, mirrors, { identities });
  writeFiles(folder, {
    ...renderErgo(
      { serverName: "irc.test", listeners: { [`127.0.0.1:${ircPort}`]: {}, ...listeners }, origins, folder },
      settings,
      keys,
    ),
    ...(await doormanRelease()),
    ...(await secretaryRelease([`${process.platform}-${process.arch}`])),
  });
  const wiring = { edgeAddress: "127.0.0.1", ircPort, officeAddress: "127.0.0.1", secretaryPort };
  const configs = {
    doorman: doormanConfig(settings, keys, wiring, profile, { mirrors, spool: join(folder, "spool.jsonl") }),
    secretary: secretaryConfig(settings, keys, wiring, profile, {
      database,
      site: origins[0] ?? "https://ada.example",
    }),
  };

  const running = new Map<Name, ChildProcess>();
  const callOffice = (path: string, body?: object, headers: object = {}): Promise<Response> =>
    fetch(configs.doorman.gateway.url + path, {
      headers: { authorization: `Bearer ${keys.edgeToken}`, ...headers },
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
  const start = async (name: Name): Promise<void> => {
    const log = join(folder, `${name}.log`);
    if (name === "ergo") {
      const ergo = execFileSync(join(import.meta.dirname, "../../scripts/setup/ergo.sh"), { encoding: "utf8" }).trim();
      running.set(name, processes.start(log, ergo, ["run"], { cwd: folder }));
      return waitFor("Ergo", 60, () => provision(ircPort, accounts, settings.lobby === "quiet"));
    }
    const child = processes.start(log, node, [...NODE_FLAGS, join(folder, `bin/${name}.cjs`)]);
    running.set(name, child);
    child.stdin?.end(JSON.stringify(configs[name]));
    if (name === "secretary") await waitFor("the secretary", 60, () => callOffice("/health"));
  };
  const kill = async (name: Name): Promise<void> => {
    const child = running.get(name) as ChildProcess;
    child.kill("SIGKILL");
    await processes.end(child);
  };
  return {
    folder,
    ircPort,
    accounts,
    model,
    configs,
    start,
    kill,
    pid: (name) => running.get(name)?.pid,
    callOffice,
    query: (sql, ...values) => queryStore(database, sql, ...values),
  };
}
