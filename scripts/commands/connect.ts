/** `doorman ssh`, `logs` and `irc`: the owner's ways in. */
import { type ChildProcess, spawn } from "node:child_process";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { BACKOFFICE, LOBBY } from "../../agent/protocol/chat.ts";
import { shellQuoted } from "../../infra/boxes/files.ts";
import { attachTo, statusOf, streamFrom } from "../../infra/boxes/ssh.ts";
import type { Role } from "../../infra/settings/keys.ts";
import { LOGS, type StackOptions, type TargetOptions } from "./options.ts";
import { demoState, findLogin, findPlace } from "./place.ts";
import { copyHarmlessly } from "./terminal.ts";

/** A shell needs the terminal itself. A command's output is made harmless there, and reaches a pipe byte for byte. */
export async function ssh(role: Role, words: string[], options: StackOptions & { tty?: boolean }): Promise<void> {
  const login = await findLogin(options, role);
  const command = words.join(" ");
  if (!command || options.tty) {
    process.exitCode = await attachTo(login, command);
    return;
  }
  const output = process.stdout.isTTY ? "pipe" : "inherit";
  process.exitCode = await streamFrom(login, command, { stdio: ["inherit", output, "pipe"] }, ({ stdout, stderr }) =>
    Promise.all([stdout && copyHarmlessly(stdout, process.stdout), stderr && copyHarmlessly(stderr, process.stderr)]),
  );
}

interface Options extends TargetOptions {
  lines: string;
  follow?: boolean;
}

const IN_DEMO = ["doorman", "secretary", "ergo"];

function show({ stdout, stderr }: ChildProcess): Promise<unknown> {
  return Promise.all([
    copyHarmlessly(stdout as Readable, process.stdout),
    copyHarmlessly(stderr as Readable, process.stderr),
  ]);
}

async function demoLog(state: string, service: string, { lines, follow }: Options): Promise<number> {
  if (!IN_DEMO.includes(service)) throw new Error(`The demo has no ${service} log. Choose ${IN_DEMO.join(", ")}.`);
  const tail = spawn("tail", ["-n", lines, ...(follow ? ["-F"] : []), "--", join(state, `${service}.log`)]);
  process.once("exit", () => tail.kill());
  const [status] = await Promise.all([statusOf(tail), show(tail)]);
  return status;
}

async function journal(service: keyof typeof LOGS, options: Options): Promise<number> {
  const [role, unit] = LOGS[service];
  const command = ["sudo", "-n", "journalctl", "--unit", unit, "--lines", options.lines, "--output", "short-iso"];
  const words = [...command, "--no-pager", "--no-hostname", "--quiet", ...(options.follow ? ["--follow"] : [])];
  const login = await findLogin(options, role);
  return streamFrom(login, words.map(shellQuoted).join(" "), { stdio: ["ignore", "pipe", "pipe"] }, show);
}

export async function logs(service: keyof typeof LOGS, options: Options): Promise<void> {
  if (!/^\d{1,7}$/.test(options.lines)) throw new Error("--lines takes a whole number, such as 200.");
  const state = demoState(options);
  const status = await (state ? demoLog(state, service, options) : journal(service, options));
  if (status !== 0) throw new Error(`The ${service} log could not be read. \`doorman status\` looks for the fault.`);
}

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
