import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { digest, writeFiles } from "../../infra/boxes/files.ts";
import { run } from "../../scripts/processes.ts";
import type { Connection, Shell } from "../providers/command.ts";

/** OpenSSH's arguments for a connection, up to and including the host. They use nothing of the user's own. */
export function sshArguments(
  folder: string,
  { host, port, user, privateKey, hostKey, perDialTimeout }: Connection,
): string[] {
  const name = digest(`${privateKey}${hostKey}`);
  if (!existsSync(join(folder, name)))
    writeFiles(folder, { [name]: privateKey, [`${name}.hosts`]: hostKey ? `* ${hostKey}\n` : "" });
  const options = [
    `UserKnownHostsFile=${join(folder, `${name}.hosts`)}`,
    // Like the provider, it accepts any host unless it is given the key.
    `StrictHostKeyChecking=${hostKey ? "yes" : "no"}`,
    `ConnectTimeout=${perDialTimeout}`,
    ...["GlobalKnownHostsFile=/dev/null", "IdentitiesOnly=yes", "BatchMode=yes", "LogLevel=error", "UpdateHostKeys=no"],
  ];
  return [
    "-F",
    "/dev/null",
    "-i",
    join(folder, name),
    "-p",
    String(port),
    ...options.flatMap((option) => ["-o", option]),
    `${user}@${host}`,
  ];
}

/** The command provider's work, done by OpenSSH. Only connecting is tried again, and never the command. */
export function openSsh(folder: string): Shell {
  const CONNECTED = "connected\n";
  return async (connection, command, stdin) => {
    const args = [
      "-o",
      "PermitLocalCommand=yes",
      "-o",
      "LocalCommand=echo connected",
      ...sshArguments(folder, connection),
      command,
    ];
    for (let attempt = 1, pause = 100; ; attempt++, pause = Math.min(pause * 1.5, 5000)) {
      const outcome = await run("ssh", args, { stdin, env: { PATH: process.env.PATH, SHELL: "/bin/sh" } });
      if (outcome.stdout.startsWith(CONNECTED)) return { ...outcome, stdout: outcome.stdout.slice(CONNECTED.length) };
      if (attempt === connection.dialErrorLimit) throw new Error(`after ${attempt} failed attempts: ${outcome.stderr}`);
      await sleep(pause);
    }
  };
}
