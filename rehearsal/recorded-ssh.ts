/** Takes OpenSSH's place for a recorded stack, whose addresses lead nowhere. */
import { readFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { explain } from "../agent/contract/log.ts";
import type { Login } from "../infra/boxes/login.ts";
import { shellQuoted } from "../infra/files.ts";
import { listen } from "../scripts/demo/listening.ts";
import { Unreachable } from "../scripts/stack/ssh.ts";
import type { RecordingBoxes } from "./recording-boxes.ts";
import type { Stack } from "./stack.ts";

function understand(args: string[]): { login: Login; command: string } {
  const one = { type: "string" } as const;
  const options = { F: one, i: one, p: one, l: one, o: { ...one, multiple: true } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const [host = "", command = ""] = positionals;
  const hosts = /^UserKnownHostsFile="(.*)"$/m.exec(values.o?.join("\n") ?? "")?.[1];
  if (!hosts || !values.o?.includes("StrictHostKeyChecking=yes")) throw new Error("The host key is not pinned.");
  const hostKey = readFileSync(hosts, "utf8").replace("* ", "").trim();
  const privateKey = readFileSync(values.i ?? "", "utf8");
  return { login: { host, port: Number(values.p), user: values.l ?? "", privateKey, hostKey }, command };
}

export async function replaceSsh(stack: Stack, boxes: RecordingBoxes): Promise<Server> {
  const server = createServer(async (request, response) => {
    try {
      const { login, command } = understand(new URL(request.url ?? "", "http://ssh").searchParams.getAll("arg"));
      response.end(await boxes.answer(login, command, await buffer(request)));
    } catch (error) {
      response.writeHead(500, { status: error instanceof Unreachable ? 255 : 1 }).end(explain(error));
    }
  });
  const client = [process.execPath, join(import.meta.dirname, "recorded-ssh-client.ts"), await listen(server, 0)];
  stack.install("ssh", `exec ${client.map(shellQuoted).join(" ")} "$@"`);
  return server;
}
