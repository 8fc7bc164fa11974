import { type SpawnOptionsWithoutStdio, spawn } from "node:child_process";
import { once } from "node:events";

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
