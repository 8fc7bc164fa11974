import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { after } from "node:test";
import { DatabaseSync } from "@photostructure/sqlite";
import { Hopeless, waitFor } from "../../agent/runtime/time.ts";
import { Session } from "../../infra/services/ergo/session.ts";
import { deriveKeys } from "../../infra/settings/keys.ts";
import { listen } from "../../scripts/processes.ts";
import { exampleProfile, scratch } from "./scratch.ts";
import { ScriptedModel } from "./scripted-model.ts";
import { API_KEY } from "./stand-ins.ts";

export function queryStore(file: string, sql: string, ...values: string[]): Record<string, unknown>[] {
  const store = new DatabaseSync(file, { readOnly: true, timeout: 10_000 });
  try {
    return store
      .prepare(sql)
      .all(...values)
      .map((row) => ({ ...row }));
  } finally {
    store.close();
  }
}

export const DOORMAN = join(import.meta.dirname, "../../scripts/doorman");

export interface RunningDemo {
  child: ChildProcess;
  output(): string;
  site: string;
  ircPort: number;
  state: string;
  visitor(nick?: string): Promise<Session>;
  /** Logged in to the owner's account, and in #backoffice. */
  owner(): Promise<Session>;
  /** Reads the secretary's database. */
  query(sql: string, ...values: string[]): Record<string, unknown>[];
  stop(): Promise<void>;
}

/** Takes the work of cleaning up. */
export type AtEnd = (end: () => unknown) => void;

/** The scripted model on loopback, until the test or the file ends. */
export async function serveModel(atEnd: AtEnd = after): Promise<{ model: ScriptedModel; url: string }> {
  const model = new ScriptedModel(API_KEY);
  const server = createServer(model.listener);
  atEnd(() => server.close().closeAllConnections());
  return { model, url: `http://127.0.0.1:${await listen(server, 0)}` };
}

/** The real command, as a user runs it, until the test or the file ends. */
export async function runDemo(
  args: string[] = [],
  env: NodeJS.ProcessEnv = {},
  state = scratch(),
  atEnd: AtEnd = after,
  program = DOORMAN,
): Promise<RunningDemo> {
  const profile = program === DOORMAN && !args.includes("--profile") ? ["--profile", exampleProfile()] : [];
  const child = spawn(program, ["demo", "--port", "0", "--irc-port", "0", "--state", state, ...profile, ...args], {
    env: { ...process.env, DOORMAN_API_KEY: "", ...env },
  });
  const ended = once(child, "close");
  const stop = async (): Promise<void> => {
    child.kill("SIGINT");
    await ended;
  };
  atEnd(stop);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (data) => {
      output += data;
    });
  }
  const [, site = "", port] = await waitFor("the demo", 120, () => {
    const ready = /ready at (\S+) .*:(\d+)/.exec(output);
    if (!ready) throw new (child.exitCode === null ? Error : Hopeless)(output);
    return ready;
  });
  const ircPort = Number(port);
  const visitor = (nick?: string): Promise<Session> => new Session(connect(ircPort, "127.0.0.1")).register(nick);
  const owner = async (): Promise<Session> => {
    const password = deriveKeys(readFileSync(join(state, "root-secret"), "utf8"), 1).ircPassword("owner");
    const session = await visitor();
    await session.command(`NS IDENTIFY owner ${password}`, "JOIN #backoffice");
    return session;
  };
  const query = (sql: string, ...values: string[]): Record<string, unknown>[] =>
    queryStore(join(state, "secretary.db"), sql, ...values);
  return { child, output: () => output, site, ircPort, state, visitor, owner, query, stop };
}
