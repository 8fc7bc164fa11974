import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { basename } from "node:path";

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
