/** Other programs on this machine, and ports for them. */
import { type ChildProcess, type SpawnOptionsWithoutStdio, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer, type Server } from "node:net";
import { basename } from "node:path";

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

interface Options extends SpawnOptionsWithoutStdio {
  stdin?: string | Buffer;
  onOutput?: ((text: string) => void) | undefined;
}

/** Runs a program to its end, whatever its exit status. */
export async function run(
  command: string,
  args: string[],
  { stdin, onOutput, ...options }: Options = {},
): Promise<Outcome> {
  const child = spawn(command, args, options);
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text: string) => {
      output[stream] += text;
      onOutput?.(text);
    });
  }
  child.stdin.on("error", () => {}).end(stdin);
  const [status] = await once(child, "close");
  return { status, ...output };
}

/** Gives a program's output, and throws if it fails. */
export async function must(command: string, args: string[], options: Options = {}): Promise<string> {
  const { status, stdout, stderr } = await run(command, args, options);
  if (status !== 0) throw new Error(`${command} ${args[0]} ended with status ${status}:\n${stdout}${stderr}`);
  return stdout;
}

const GRACE_MS = 5000;

/** Resolves at Ctrl-C. It goes on listening, because npm passes on a second signal, which must not cut the clean-up short. */
export function interruption(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => resolve());
  });
}

/** Programs that live and die together. */
export class Processes {
  /** Rejects when one of them ends unasked, with the end of its log. */
  readonly failure: Promise<never>;
  #fail: (error: Error) => void = () => {};
  #running = new Map<ChildProcess, Promise<void>>();
  #stopped = false;
  #killAll = (): void => this.#running.forEach((_, child) => void child.kill("SIGKILL"));

  constructor() {
    this.failure = new Promise((_, reject) => {
      this.#fail = reject;
    });
    this.failure.catch(() => {});
    process.once("exit", this.#killAll);
  }

  start(
    logFile: string,
    command: string,
    args: string[],
    options: { cwd?: string; env?: NodeJS.ProcessEnv } = {},
  ): ChildProcess {
    if (this.#stopped) throw new Error("Stopped.");
    const log = openSync(logFile, "w");
    // Nothing is inherited, so no key that happens to be in the environment reaches an agent. In its own process group,
    // it does not hear the terminal's Ctrl-C, and ends only when it is told to.
    const child = spawn(command, args, {
      env: { PATH: process.env.PATH },
      stdio: ["pipe", log, log],
      detached: true,
      ...options,
    });
    closeSync(log);
    const ended = new Promise<void>((resolve) => {
      child.on("error", this.#fail).on("close", () => {
        this.#running.delete(child);
        resolve();
        if (child.killed) return;
        const tail = readFileSync(logFile, "utf8").trim().split("\n").slice(-10).join("\n");
        this.#fail(new Error(`${basename(logFile, ".log")} stopped. The end of ${logFile}:\n${tail}`));
      });
    });
    this.#running.set(child, ended);
    return child;
  }

  async end(child: ChildProcess): Promise<void> {
    const force = setTimeout(() => child.kill("SIGKILL"), GRACE_MS);
    child.kill();
    await this.#running.get(child);
    clearTimeout(force);
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    await Promise.all([...this.#running.keys()].map((child) => this.end(child)));
    process.off("exit", this.#killAll);
  }
}

/** Gives the port, which matters when 0 asked for a free one. */
export async function listen(server: Server, port: number, host = "127.0.0.1"): Promise<number> {
  await once(server.listen(port, host), "listening");
  return (server.address() as AddressInfo).port;
}

/**
 * Another program binds the port only a moment later. So ports come from below the range that the kernel hands out,
 * and each process starts at a place of its own.
 */
const PORTS = { first: 10_000, count: 22_000 };
let cursor = process.pid * 137;

/** A loopback port that another program can take: this one, or any if it is 0. */
export async function freePort(port = 0): Promise<number> {
  const server = createServer();
  try {
    const free = await listen(server, port || PORTS.first + (cursor++ % PORTS.count));
    await once(server.close(), "close");
    return free;
  } catch (error) {
    if (port === 0 && (error as NodeJS.ErrnoException).code === "EADDRINUSE") return freePort();
    throw error;
  }
}
