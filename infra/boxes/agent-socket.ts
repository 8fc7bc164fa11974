import { once } from "node:events";
import { rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { digest } from "./files.ts";

function answers(path: string): Promise<boolean> {
  return once(connect({ path }).end().resume(), "connect").then(
    () => true,
    () => false,
  );
}

/**
 * The command provider connects to SSH_AUTH_SOCK even when it has a key, and fails if nobody listens there, as in an
 * old tmux window. It cannot be told not to, so it is then given a socket of ours, which holds no keys.
 */
export async function agentSocketFor(deployment: string): Promise<string | undefined> {
  const { SSH_AUTH_SOCK, USER } = process.env;
  if (!SSH_AUTH_SOCK || (await answers(SSH_AUTH_SOCK))) return undefined;
  // The same in every run, or each would change every step.
  const path = join(tmpdir(), `doorman-${digest(`${USER} ${deployment}`)}`);
  rmSync(path, { force: true });
  const server = createServer((socket) => socket.destroy()).listen(path);
  await once(server.unref(), "listening");
  process.once("exit", () => server.close());
  return path;
}
