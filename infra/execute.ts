import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { buffer, text } from "node:stream/consumers";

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
