import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deriveKeys, type Role } from "../infra/keys.ts";
import { Settings } from "../infra/settings.ts";
import { sshKey } from "../infra/ssh-key.ts";
import type { Processes } from "../scripts/demo/processes.ts";
import { type Internet, startInternet } from "./internet/internet.ts";
import { Machines } from "./machines/machines.ts";
import { openSsh, sshArguments } from "./machines/ssh.ts";
import type { Connection } from "./providers/command.ts";
import type { ServerRow } from "./providers/hetzner.ts";
import { commandProviderFolder } from "./pulumi-plugins.ts";
import { must } from "./run.ts";
import { Stack } from "./stack.ts";
import { type StandIns, startStandIns } from "./stand-ins.ts";

/** A stack, the stand-ins that it deploys on, and the owner's way into its boxes. */
export interface Lab extends StandIns {
  folder: string;
  stack: Stack;
  internet: Internet;
  machines: Machines;
  site: string;
  ircHostname: string;
  server(role: Role): ServerRow;
  /** With the owner's own key, not the deployment's. */
  connection(role: Role): Connection;
  /** Runs a script as root and gives its output. */
  onBox(role: Role, script: string): Promise<string>;
}

export async function startLab(folder: string, tools: string, processes: Processes): Promise<Lab> {
  await must("ip", ["link", "set", "lo", "up"]);
  const machines = new Machines(folder, join(tools, "image"), processes);
  const standIns = await startStandIns(folder, machines, commandProviderFolder() ? undefined : openSsh(folder));
  const internet = await startInternet(folder, tools, standIns, processes);
  const mirrorKey = readFileSync(join(tools, "packages/debian/trixie.noarmor.gpg"));
  machines.surroundings = {
    roots: internet.roots.web + internet.roots.acme,
    debianMirror: internet.debianMirror,
    mirrorKey,
  };

  const owner = sshKey(Buffer.alloc(32, "owner"));
  const given = { ...standIns.settings, ...internet.settings, adminSshKeys: owner.publicKey };
  const { hostname, rootSecret, edgeGeneration, sshPort } = Settings.parse(given);
  const server = (role: Role): ServerRow => {
    const found = standIns.hetzner.servers.all.find(({ name }) => name.endsWith(role));
    if (!found) throw new Error(`There is no ${role}.`);
    return found;
  };
  const connection = (role: Role): Connection => ({
    host: server(role).ipv4Address,
    port: sshPort,
    user: "deploy",
    privateKey: owner.privateKey,
    hostKey: deriveKeys(rootSecret, edgeGeneration).ssh[role].host.publicKey,
    dialErrorLimit: 1,
    perDialTimeout: 120,
  });
  return {
    ...standIns,
    folder,
    stack: await Stack.create(join(folder, "project"), standIns.providers, given),
    internet,
    machines,
    site: `https://${hostname}`,
    ircHostname: `irc.${hostname}`,
    server,
    connection,
    onBox: (role, script) =>
      must("ssh", [...sshArguments(folder, connection(role)), "sudo bash -e"], { stdin: script, timeout: 600_000 }),
  };
}
