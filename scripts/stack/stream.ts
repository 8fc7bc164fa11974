/** A command on a box whose output is taken as it comes, because it may never end. */
import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import type { Login } from "../../infra/boxes/login.ts";
import { statusOf } from "../../infra/execute.ts";
import { withArguments } from "./ssh.ts";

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
