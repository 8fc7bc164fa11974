/** Commands on a box, through OpenSSH. Nothing of the owner's own SSH configuration, keys or known hosts is used. */
import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";

export interface Login {
  host: string;
  port: number;
  user: string;
  privateKey: string;
  /** The one key that the box may present. */
  hostKey: string;
}

export interface Outcome {
  status: number;
  stdout: Buffer;
  stderr: string;
}

export async function statusOf(child: ChildProcess): Promise<number> {
  const [status] = await once(child, "close").catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ENOENT" ? new Error(`${child.spawnfile} is not installed, or not on PATH.`) : error;
  });
  return status ?? 1;
}

/** Runs a program to its end, whatever its exit status. */
export async function execute(command: string, args: string[], stdin: string | Uint8Array = ""): Promise<Outcome> {
  const child = spawn(command, args);
  // A program may end without reading its input. Its status says why.
  child.stdin.on("error", () => {}).end(stdin);
  const [status, stdout, stderr] = await Promise.all([statusOf(child), buffer(child.stdout), text(child.stderr)]);
  return { status, stdout, stderr };
}

/** Runs a program in this one's terminal, and gives its exit status. */
export function attach(command: string, args: string[]): Promise<number> {
  return statusOf(spawn(command, args, { stdio: "inherit" }));
}

/** The box could not be asked, as opposed to having answered with a failure. */
export class Unreachable extends Error {}

const SSH_FAILED = 255;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** OpenSSH takes keys only from files, so they are on disk for as long as it runs. */
export async function withArguments<T>(login: Login, use: (args: string[]) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "doorman-ssh-"));
  const forget = (): void => rmSync(folder, { recursive: true, force: true });
  const interrupted = (signal: NodeJS.Signals): void => {
    forget();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.once(signal, interrupted);
  process.once("exit", forget);
  try {
    writeFileSync(join(folder, "key"), `${login.privateKey.trim()}\n`, { mode: 0o600 });
    writeFileSync(join(folder, "hosts"), `* ${login.hostKey}\n`);
    const options = [
      `UserKnownHostsFile="${join(folder, "hosts")}"`,
      "GlobalKnownHostsFile=/dev/null",
      "StrictHostKeyChecking=yes",
      "UpdateHostKeys=no",
      "IdentitiesOnly=yes",
      "IdentityAgent=none",
      "BatchMode=yes",
      "ConnectTimeout=60",
      "ServerAliveInterval=15",
      "LogLevel=error",
    ].flatMap((option) => ["-o", option]);
    return await use([
      "-F",
      "/dev/null",
      "-i",
      join(folder, "key"),
      "-p",
      `${login.port}`,
      "-l",
      login.user,
      ...options,
    ]);
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupted);
    process.off("exit", forget);
    forget();
  }
}

/**
 * Runs a shell command as the login user, who can `sudo -n`, and gives its output. Throws if it fails. Every user of
 * the box can see the command, so a secret belongs in `stdin`.
 */
export async function runOn(login: Login, command: string, stdin: string | Uint8Array = ""): Promise<Buffer> {
  const { status, stdout, stderr } = await withArguments(login, (args) =>
    execute("ssh", [...args, "--", login.host, command], stdin),
  );
  if (status === 0) return stdout;
  // What a box prints must not be able to drive the owner's terminal.
  const said = stderr.replace(/[^\P{Cc}\n]/gu, "").trim();
  if (status === SSH_FAILED) throw new Unreachable(`Could not log in to ${login.host}: ${said}`);
  throw new Error(said || `A command on ${login.host} ended with status ${status}.`);
}

/** Hands this terminal to a command on the box, or to a shell, and gives its exit status. */
export function attachTo(login: Login, command?: string): Promise<number> {
  const terminal = process.stdin.isTTY && process.stdout.isTTY ? ["-t"] : [];
  return withArguments(login, (args) =>
    attach("ssh", [...args, ...terminal, "--", login.host, ...(command ? [command] : [])]),
  );
}

/** Gives the exit status, once the command has ended and `take` has finished with its streams. */
export function streamFrom(
  login: Login,
  command: string,
  options: SpawnOptions,
  take: (ssh: ChildProcess) => Promise<unknown>,
): Promise<number> {
  return withArguments(login, async (args) => {
    const ssh = spawn("ssh", [...args, "--", login.host, command], options);
    try {
      const [status] = await Promise.all([statusOf(ssh), take(ssh)]);
      return status;
    } finally {
      ssh.kill();
    }
  });
}
