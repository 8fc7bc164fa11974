import { readFileSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo, Server } from "node:net";
import { join } from "node:path";
import { shellQuoted } from "../infra/files.ts";
import type { Lab } from "./lab.ts";
import { sshArguments } from "./machines/ssh.ts";

/** Lets the user's browser and terminal into the namespace, and says how. */
export function openWindow(lab: Lab, socket: Server): string {
  const address = `http://127.0.0.1:${(socket.address() as AddressInfo).port}`;
  const disguise = ({ headers }: IncomingMessage): void => {
    headers.host = lab.settings.hostname;
    if (headers.origin === address) headers.origin = lab.site;
  };
  lab.internet.proxy.attach(createServer().on("request", disguise).on("upgrade", disguise), true).listen(socket);

  const ownUsers = !readFileSync("/proc/self/uid_map", "utf8").includes("4294967295");
  const user = ownUsers ? ["--user", "--preserve-credentials"] : [];
  const enter = ["nsenter", `--target=${process.pid}`, "--net", "--mount", ...user];
  const script = (name: string, command: string[]): string => {
    writeFileSync(
      join(lab.folder, name),
      `#!/bin/sh\nexec ${[...enter, ...command].map(shellQuoted).join(" ")} "$@"\n`,
      { mode: 0o700 },
    );
    return join(lab.folder, name);
  };
  const variables = Object.entries(lab.stack.variables).map(([name, value]) => `${name}=${value}`);
  return `
The rehearsal is up. Ctrl-C ends it.
  The site      ${address}
  The edge      ${script("edge", ["ssh", ...sshArguments(lab.folder, lab.connection("edge"))])}
  The office    ${script("office", ["ssh", ...sshArguments(lab.folder, lab.connection("office"))])}
  Any command   ${script("inside", ["env", `--chdir=${lab.stack.folder}`, ...variables])} pulumi stack`;
}
