import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { parseTar } from "nanotar";
import { parse } from "yaml";
import { writeFiles } from "../infra/files.ts";
import { Authority } from "./internet/authority.ts";
import type { Connection, Shell } from "./providers/command.ts";
import type { Hardware, ServerRow } from "./providers/hetzner.ts";
import type { Rule } from "./providers/hetzner-inputs.ts";
import type { Stored } from "./providers/plugin.ts";
import type { Tailscale } from "./providers/tailscale.ts";

interface UserData {
  ssh_keys: { ed25519_public: string };
  write_files: { path: string; content: string }[];
}

/** Servers that run nothing. They let in only whom their user data and firewall would, and record each step. */
export class RecordingBoxes implements Hardware {
  readonly steps: { name: string; files: Record<string, string> }[] = [];
  tailscale: Tailscale | undefined;
  #folder: string;
  #servers = new Map<string, Stored<ServerRow>>();
  #firewalls = new Map<string, Rule[]>();
  #request: string;

  constructor(folder: string) {
    this.#folder = folder;
    this.#request = new Authority(join(folder, "boxes"), "Unused").request("origin").request;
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

  shell: Shell = async (connection, _, stdin, name) => {
    const server = this.#logIn(connection);
    const entries = parseTar(typeof stdin === "string" ? Buffer.from(stdin, "base64") : stdin);
    const files = Object.fromEntries(entries.map((entry) => [entry.name, entry.text]));
    this.steps.push({ name, files });
    let stdout = name.endsWith("origin-key") ? this.#request : "";
    if (files["auth-key"]) {
      stdout = this.tailscale?.register({ NodeKey: server.id, Auth: { AuthKey: files["auth-key"] } }).address ?? "";
    }
    return { status: 0, stdout, stderr: "" };
  };

  #logIn({ host, port, user, privateKey, hostKey }: Connection): Stored<ServerRow> {
    const server = this.#servers.get(host);
    const open = server && (this.#firewalls.get(server.id)?.some((rule) => rule.port === String(port)) ?? true);
    if (!open) throw new Error(`dial tcp ${host}:${port}: i/o timeout`);
    const { ssh_keys, write_files }: UserData = parse(server.userData ?? "");
    const written = (path: string): string => write_files.find((file) => file.path.endsWith(path))?.content ?? "";
    if (!written("00-doorman.conf").includes(`\nPort ${port}\n`))
      throw new Error(`dial tcp ${host}:${port}: connection refused`);
    if (hostKey !== ssh_keys.ed25519_public) throw new Error("ssh: handshake failed: host key mismatch");
    writeFiles(this.#folder, { "login-key": privateKey });
    const publicKey = spawnSync("ssh-keygen", ["-y", "-f", join(this.#folder, "login-key")], {
      encoding: "utf8",
    }).stdout?.trim();
    if (!publicKey || !written(`authorized_keys.${user}`).includes(publicKey))
      throw new Error("ssh: unable to authenticate");
    return server;
  }
}
