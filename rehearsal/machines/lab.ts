import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../infra/boxes/files.ts";
import { deriveKeys, type Role, sshKey } from "../../infra/settings/keys.ts";
import { Settings } from "../../infra/settings/settings.ts";
import { parseConfig } from "../../scripts/commands/stack.ts";
import { must, type Processes } from "../../scripts/processes.ts";
import type { Connection } from "../providers/command.ts";
import type { ServerRow } from "../providers/hetzner.ts";
import type { Stored } from "../providers/plugin.ts";
import { commandProviderFolder, Stack } from "../support/stack.ts";
import { type StandIns, startStandIns } from "../support/stand-ins.ts";
import { type Internet, startInternet } from "./internet/internet.ts";
import { Machines } from "./machines.ts";
import { openSsh, sshArguments } from "./ssh.ts";

/** A stack, the stand-ins that it deploys on, and the owner's way into its boxes. */
export interface Lab extends StandIns {
  folder: string;
  tools: string;
  processes: Processes;
  stack: Stack;
  internet: Internet;
  machines: Machines;
  site: string;
  ircHostname: string;
  /** Gives the stack's settings as they now are. After it, `connection` follows a new port or generation. */
  rereadSettings(): Promise<Record<string, string>>;
  /** The roles that have a machine of their own. With one server, the office's is the edge. */
  boxes(): Role[];
  server(role: Role): Stored<ServerRow>;
  /** With the owner's own key, not the deployment's. */
  connection(role: Role): Connection;
  /** Runs a script as root and gives its output. */
  onBox(role: Role, script: string): Promise<string>;
}

export const ROLES: Role[] = ["edge", "office"];

export function onBoth<T>(work: (role: Role) => Promise<T>): Promise<T[]> {
  return Promise.all(ROLES.map(work));
}

export async function startLab(
  folder: string,
  tools: string,
  image: "baked" | "bare",
  processes: Processes,
): Promise<Lab> {
  await must("ip", ["link", "set", "lo", "up"]);
  const machines = new Machines(folder, join(tools, image, "image"), processes);
  const standIns = await startStandIns(folder, machines, commandProviderFolder() ? undefined : openSsh(folder));
  // A copy, because drills publish patches in it.
  cpSync(join(tools, image, "packages"), join(folder, "packages"), { recursive: true });
  const internet = await startInternet(folder, tools, standIns, processes);
  const mirrorKey = readFileSync(join(folder, "packages/debian/trixie.noarmor.gpg"));
  machines.surroundings = {
    roots: internet.roots.web + internet.roots.acme,
    debianMirror: internet.debianMirror,
    mirrorKey,
  };

  const owner = sshKey(Buffer.alloc(32, "owner"));
  const given = {
    ...standIns.settings,
    ...internet.settings,
    adminSshKeys: owner.publicKey,
    privateNotes: "rehearsal-privateNotesCanary",
  };
  const stack = await Stack.create(join(folder, "project"), standIns.providers, given);
  // The owner's machine trusts the rehearsal's roots, as a real one trusts the public ones.
  writeFiles(folder, { "roots.pem": machines.surroundings.roots });
  stack.variables.NODE_EXTRA_CA_CERTS = join(folder, "roots.pem");
  let settings = Settings.parse(given);
  const { hostname } = settings;
  const rereadSettings = async (): Promise<Record<string, string>> => {
    const now = parseConfig(await stack.pulumi("config", "--json", "--show-secrets")).given;
    settings = Settings.parse(now);
    return now;
  };
  const machineOf = (role: Role): Role => (settings.office === "edge" ? "edge" : role);
  const server = (role: Role): Stored<ServerRow> => {
    const found = standIns.hetzner.servers.all.find(({ name }) => name.endsWith(machineOf(role)));
    if (!found) throw new Error(`There is no ${role}.`);
    return found;
  };
  const connection = (role: Role): Connection => ({
    host: server(role).ipv4Address,
    port: settings.sshPort,
    user: "deploy",
    privateKey: owner.privateKey,
    hostKey: deriveKeys(settings.rootSecret, settings.edgeGeneration).ssh[machineOf(role)].host.publicKey,
    dialErrorLimit: 1,
    perDialTimeout: 120,
  });
  return {
    ...standIns,
    folder,
    tools,
    processes,
    stack,
    rereadSettings,
    internet,
    machines,
    site: `https://${hostname}`,
    ircHostname: `irc.${hostname}`,
    boxes: () => [...new Set(ROLES.map(machineOf))],
    server,
    connection,
    onBox: (role, script) =>
      must("ssh", [...sshArguments(folder, connection(role)), "sudo bash -e"], { stdin: script, timeout: 1_800_000 }),
  };
}
