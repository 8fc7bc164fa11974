import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { parseTar } from "nanotar";
import { parse } from "yaml";
import { restore, snapshot } from "../../agent/secretary/store/backup.ts";
import { shipped, writeFiles } from "../../infra/boxes/files.ts";
import { type Login, Unreachable } from "../../infra/boxes/ssh.ts";
import { Authority } from "../machines/internet/authority.ts";
import type { Connection, Shell } from "../providers/command.ts";
import type { Hardware, ServerRow } from "../providers/hetzner.ts";
import type { Rule } from "../providers/hetzner-inputs.ts";
import type { Stored } from "../providers/plugin.ts";
import type { Tailscale } from "../providers/tailscale.ts";

interface UserData {
  ssh_keys: { ed25519_public: string };
  write_files: { path: string; content: string }[];
}

/** Whom a machine lets in. */
interface Doors {
  id: string;
  port: number;
  user: string;
  hostKey: string;
  authorizedKeys: string;
}

/** Servers that run nothing. They let in only whom their user data and firewall would, and record each step. */
export class RecordingBoxes implements Hardware {
  readonly steps: { name: string; files: Record<string, string> }[] = [];
  tailscale: Tailscale | undefined;
  /** Addresses that do not answer. */
  readonly down = new Set<string>();
  #folder: string;
  #servers = new Map<string, Stored<ServerRow>>();
  #ownMachines = new Map<string, Doors>();
  #firewalls = new Map<string, Rule[]>();
  #authority: Authority;
  #requests = new Map<string, string>();

  constructor(folder: string) {
    this.#folder = folder;
    this.#authority = new Authority(join(folder, "boxes"), "Unused");
  }

  async boot(server: Stored<ServerRow>): Promise<void> {
    this.#servers.set(server.ipv4Address, server);
  }

  async remove(server: Stored<ServerRow>): Promise<void> {
    this.#servers.delete(server.ipv4Address);
  }

  async setFirewalls(rules: Map<string, Rule[]>): Promise<void> {
    this.#firewalls = rules;
  }

  addOwnMachine(host: string, doors: Omit<Doors, "id">): void {
    this.#ownMachines.set(host, { ...doors, id: host });
  }

  /** The one real thing on a box: the file in which its secretary would keep its data. */
  databaseOn(host: string): string {
    const folder = join(this.#folder, "boxes", this.#doorsOf(host)?.id ?? "");
    mkdirSync(folder, { recursive: true });
    return join(folder, "secretary.db");
  }

  shell: Shell = async (connection, _, stdin, name) => {
    const { id } = this.#logIn(connection);
    const files = this.#record(name, stdin);
    let stdout = "";
    if (name.endsWith("origin-key")) {
      stdout = this.#requests.get(id) ?? this.#authority.request("origin").request;
      this.#requests.set(id, stdout);
    }
    if (files["auth-key"]) {
      stdout = this.tailscale?.register({ NodeKey: id, Auth: { AuthKey: files["auth-key"] } }).address ?? "";
    }
    return { status: 0, stdout, stderr: "" };
  };

  /** A command that comes from OpenSSH and not from the provider. Those for the office's data are carried out. */
  async answer(login: Login, command: string, stdin: Buffer): Promise<Buffer> {
    this.#logIn(login);
    const database = this.databaseOn(login.host);
    if (command.endsWith("'restore'")) return Buffer.from(await restore(database, Readable.from([stdin])));
    if (command.endsWith("'snapshot'")) {
      this.steps.push({ name: "snapshot", files: {} });
      if (!existsSync(database)) return Buffer.alloc(0);
      const output = new PassThrough();
      return (await Promise.all([buffer(output), snapshot(database, output)]))[0];
    }
    // Over OpenSSH a step has no resource's name, so it is known by its script.
    const script = unpack(String(stdin))["step.sh"];
    const name = ["edge-retire", "office-move-out"].find(
      (name) => shipped(`infra/boxes/steps/${name.replace(/^\w+-/, "")}.sh`) === script,
    );
    if (!name) throw new Error(`There is no stand-in for the command ${command}`);
    this.#record(name, String(stdin));
    return Buffer.alloc(0);
  }

  #record(name: string, stdin: string | Buffer): Record<string, string> {
    const files = unpack(stdin);
    this.steps.push({ name, files });
    return files;
  }

  #doorsOf(host: string): Doors | undefined {
    const server = this.#servers.get(host);
    if (!server) return this.#ownMachines.get(host);
    const { ssh_keys, write_files }: UserData = parse(server.userData ?? "");
    const written = (path: string): string => write_files.find((file) => file.path.endsWith(path))?.content ?? "";
    return {
      id: server.id,
      port: Number(/^Port (\d+)$/m.exec(written("00-doorman.conf"))?.[1]),
      user: "deploy",
      hostKey: ssh_keys.ed25519_public,
      authorizedKeys: written("authorized_keys.deploy"),
    };
  }

  #logIn({ host, port, user, privateKey, hostKey }: Omit<Connection, "dialErrorLimit" | "perDialTimeout">): Doors {
    const doors = this.down.has(host) ? undefined : this.#doorsOf(host);
    const open = doors && (this.#firewalls.get(doors.id)?.some((rule) => rule.port === String(port)) ?? true);
    if (!open) throw new Unreachable(`dial tcp ${host}:${port}: i/o timeout`);
    if (port !== doors.port) throw new Unreachable(`dial tcp ${host}:${port}: connection refused`);
    if (hostKey !== doors.hostKey) throw new Unreachable("ssh: handshake failed: host key mismatch");
    writeFiles(this.#folder, { "login-key": privateKey });
    const publicKey = spawnSync("ssh-keygen", ["-y", "-f", join(this.#folder, "login-key")], {
      encoding: "utf8",
    }).stdout?.trim();
    if (!publicKey || user !== doors.user || !doors.authorizedKeys.includes(publicKey))
      throw new Unreachable("ssh: unable to authenticate");
    return doors;
  }
}

function unpack(stdin: string | Buffer): Record<string, string> {
  const entries = parseTar(typeof stdin === "string" ? Buffer.from(stdin, "base64") : stdin);
  return Object.fromEntries(entries.map((entry) => [entry.name, entry.text]));
}
