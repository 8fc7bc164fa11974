/** A stack whose clouds are stand-ins, and whose boxes only record. */
import { readFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { after } from "node:test";
import { parseArgs } from "node:util";
import { explain } from "../../agent/runtime/program.ts";
import { shellQuoted } from "../../infra/boxes/files.ts";
import { type Login, Unreachable } from "../../infra/boxes/ssh.ts";
import { listen } from "../../scripts/processes.ts";
import { RecordingBoxes } from "./recording-boxes.ts";
import { scratch } from "./scratch.ts";
import { Stack } from "./stack.ts";
import { type StandIns, startStandIns } from "./stand-ins.ts";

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

/** A stack on the real engine, with stand-in clouds and boxes that only record, until the test or the file ends. */
export async function recordedStack(
  settings: Record<string, string> = {},
): Promise<StandIns & { stack: Stack; boxes: RecordingBoxes }> {
  const folder = scratch();
  const boxes = new RecordingBoxes(folder);
  const standIns = await startStandIns(folder, boxes, boxes.shell);
  after(() => standIns.close());
  boxes.tailscale = standIns.tailscale;
  const stack = await Stack.create(join(folder, "project"), standIns.providers, { ...standIns.settings, ...settings });
  const ssh = await replaceSsh(stack, boxes);
  after(() => ssh.close());
  return { ...standIns, stack, boxes };
}
