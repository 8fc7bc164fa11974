import { type ChildProcess, spawn } from "node:child_process";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { statusOf } from "../../infra/execute.ts";
import { shellQuoted } from "../../infra/files.ts";
import { streamFrom } from "../stack/stream.ts";
import { LOGS, type TargetOptions } from "./options.ts";
import { demoState, findLogin } from "./place.ts";
import { copyHarmlessly } from "./terminal.ts";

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
