import type { Role } from "../../infra/keys.ts";
import type { StackOptions } from "../stack/options.ts";
import { attachTo } from "../stack/ssh.ts";
import { streamFrom } from "../stack/stream.ts";
import { findLogin } from "./place.ts";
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
