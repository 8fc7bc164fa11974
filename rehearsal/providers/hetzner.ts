import type { z } from "zod";
import { Firewall, PrimaryIp, type Rule, Server, SshKey } from "./hetzner-inputs.ts";
import type { Hiccup } from "./http-api.ts";
import { kind, type Properties, type StandIn, type Stored } from "./plugin.ts";
import { Table } from "./table.ts";

export type ServerRow = z.infer<typeof Server> & {
  ipv4Address: string;
  ipv6Address: string;
  primaryIps: string[];
  primaryDiskSize: number;
};

/** What a server is: a virtual machine, or only a record. */
export interface Hardware {
  boot(server: Stored<ServerRow>, rootKeys: string[]): Promise<void>;
  remove(server: Stored<ServerRow>): Promise<void>;
  /** For each server that has a firewall, what it admits. */
  setFirewalls(rules: Map<string, Rule[]>): Promise<void>;
}

const sameName = (a: { name: string }, b: { name: string }): string | false =>
  a.name === b.name && `name ${a.name} is already used (uniqueness_error)`;

const EUROPE = ["fsn1", "nbg1", "hel1"];

function serverType(name: string, architecture: string, disk: number, locations: string[]) {
  return { name, architecture, disk, locations: locations.map((name) => ({ name, available: true })) };
}

export function selects(selector: unknown, { labels }: { labels: Record<string, string> }): boolean {
  return (
    !selector ||
    String(selector)
      .split(",")
      .map((term) => term.split("="))
      .every(([key = "", value]) => labels[key] === value)
  );
}

export class Hetzner implements StandIn {
  readonly token = "hetznerCanary".padEnd(64, "0");
  readonly servers = new Table<ServerRow>(sameName);
  readonly primaryIps = new Table<z.infer<typeof PrimaryIp> & { ipAddress: string }>(sameName);
  readonly firewalls = new Table<z.infer<typeof Firewall>>(sameName);
  readonly sshKeys = new Table<z.infer<typeof SshKey>>(sameName);
  readonly serverTypes = [
    serverType("cx23", "x86", 40, EUROPE),
    serverType("cx33", "x86", 80, EUROPE),
    serverType("cax11", "arm", 40, EUROPE),
    serverType("cpx11", "x86", 40, ["ash", "hil"]),
    serverType("cpx12", "x86", 40, [...EUROPE, "sin"]),
    serverType("cpx22", "x86", 80, [...EUROPE, "sin"]),
  ];
  /** Types and locations that are listed as available, and still refuse an order. */
  readonly refusing = new Set<string>();
  /** The token may only read, which is what Hetzner's console offers first. */
  readOnly = false;
  /** The passing faults with which the API answers its next calls. */
  readonly hiccups: Hiccup[] = [];
  #hardware: Hardware;
  #addresses = 10;

  constructor(hardware: Hardware) {
    this.#hardware = hardware;
  }

  authorise({ token }: Properties): void {
    if (String(token).length !== 64) throw new Error("entered token is invalid (must be exactly 64 characters long)");
    if (token !== this.token) throw new Error("unable to authenticate (unauthorized)");
  }

  lookUps = {
    "hcloud:index/getServers:getServers": (args: Properties) => ({
      servers: this.#list(this.servers.all.map(readable), args),
    }),
    "hcloud:index/getPrimaryIps:getPrimaryIps": (args: Properties) => ({
      primaryIps: this.#list(this.primaryIps.all, args),
    }),
    "hcloud:index/getFirewalls:getFirewalls": (args: Properties) => ({
      firewalls: this.#list(this.firewalls.all, args),
    }),
    "hcloud:index/getSshKeys:getSshKeys": (args: Properties) => ({ sshKeys: this.#list(this.sshKeys.all, args) }),
    "hcloud:index/getServerTypes:getServerTypes": () => ({ serverTypes: this.serverTypes }),
  };

  kinds = {
    "hcloud:index/sshKey:SshKey": kind({
      inputs: SshKey,
      replaces: ["publicKey"],
      create: (inputs) => this.sshKeys.add(inputs),
      update: ({ id }, inputs) => this.sshKeys.change(id, inputs),
      delete: ({ id }) => this.sshKeys.remove(id),
      read: (id) => this.sshKeys.find(id),
    }),
    "hcloud:index/primaryIp:PrimaryIp": kind({
      inputs: PrimaryIp,
      replaces: ["type", "location"],
      create: (inputs) => this.#allocate(inputs),
      update: ({ id }, inputs) => this.primaryIps.change(id, inputs),
      delete: ({ id }) => this.#release(id),
      read: (id) => this.primaryIps.find(id),
    }),
    "hcloud:index/firewall:Firewall": kind({
      inputs: Firewall,
      create: (inputs) => this.#enforce(this.firewalls.add(inputs)),
      update: ({ id }, inputs) => this.#enforce(this.firewalls.change(id, inputs)),
      delete: ({ id }) => this.deleteFirewall(id),
      read: (id) => this.firewalls.find(id),
    }),
    "hcloud:index/server:Server": kind<z.infer<typeof Server>, ServerRow>({
      inputs: Server,
      replaces: ["image", "location", "userData", "sshKeys"],
      create: (inputs) => this.#createServer(inputs),
      update: async (old, inputs) => {
        // The provider takes an address that the old state does not name for an automatic one, and deletes it.
        if (inputs.publicNets && !old.publicNets)
          for (const id of this.servers.get(old.id).primaryIps) this.#release(id);
        const { name, labels, serverType } = inputs;
        const primaryDiskSize = this.#diskAfterResize(this.servers.get(old.id), serverType);
        await this.#enforce(this.servers.change(old.id, { name, labels, serverType, primaryDiskSize }));
        return { ...old, ...inputs, primaryDiskSize };
      },
      // The provider does not pass over a server that is already gone.
      delete: ({ id }) => this.deleteServer(this.servers.get(id).id),
      read: (id) => this.servers.all.map(readable).find((server) => server.id === id),
    }),
  };

  async deleteServer(id: string): Promise<void> {
    const server = this.servers.find(id);
    if (!server) return;
    await this.#hardware.remove(server);
    for (const ip of server.primaryIps) if (this.primaryIps.get(ip).autoDelete) this.primaryIps.remove(ip);
    await this.#enforce(this.servers.remove(id));
  }

  deleteFirewall(id: string): Promise<void> {
    return this.#enforce(this.firewalls.remove(id));
  }

  #sold(name: string, location: string): Hetzner["serverTypes"][number] {
    const type = this.serverTypes.find((type) => type.name === name);
    if (type?.locations.some((at) => at.name === location && at.available)) return type;
    throw new Error("unsupported location for server type (invalid_input)");
  }

  #diskAfterResize(server: ServerRow, name: string): number {
    if (name === server.serverType) return server.primaryDiskSize;
    const { architecture, disk } = this.#sold(name, server.location);
    const before = this.serverTypes.find((type) => type.name === server.serverType);
    if (architecture === before?.architecture && disk >= server.primaryDiskSize) return disk;
    throw new Error("the server type does not fit this server (invalid_server_type)");
  }

  async #createServer(inputs: z.infer<typeof Server>): Promise<Stored<ServerRow>> {
    const { name, location, publicNets, sshKeys = [] } = inputs;
    const primaryDiskSize = this.#sold(inputs.serverType, location).disk;
    if (this.refusing.has(location)) throw new Error("server location disabled (resource_unavailable)");
    if (this.refusing.has(inputs.serverType)) throw new Error("error during placement (resource_unavailable)");
    const rootKeys = sshKeys.map((id) => this.sshKeys.get(id).publicKey);
    if (rootKeys.length === 0)
      throw new Error("Without an SSH key the root password is expired, and scripted logins fail.");
    const address = (type: "ipv4" | "ipv6") => {
      const automatic = {
        name: `${name}-auto-${type}`,
        type,
        location,
        labels: {},
        autoDelete: true,
        deleteProtection: false,
      };
      const ip = publicNets ? this.primaryIps.get(publicNets[0][type]) : this.#allocate(automatic);
      if (ip.type !== type || ip.location !== location)
        throw new Error(`${ip.name} does not suit this server (invalid_input)`);
      if (this.servers.all.some(({ primaryIps }) => primaryIps.includes(ip.id)))
        throw new Error("(primary_ip_assigned)");
      return ip;
    };
    const [v4, v6] = [address("ipv4"), address("ipv6")];
    const row = {
      ...inputs,
      primaryDiskSize,
      ipv4Address: v4.ipAddress,
      ipv6Address: `${v6.ipAddress}1`,
      primaryIps: [v4.id, v6.id],
    };
    const server = await this.#enforce(this.servers.add(row));
    await this.#hardware.boot(server, rootKeys);
    return server;
  }

  /** From the ranges that are set aside for documentation. */
  #allocate(inputs: z.infer<typeof PrimaryIp>): Stored<z.infer<typeof PrimaryIp> & { ipAddress: string }> {
    const number = ++this.#addresses;
    return this.primaryIps.add({
      ...inputs,
      ipAddress: inputs.type === "ipv4" ? `203.0.113.${number}` : `2001:db8:${number}::`,
    });
  }

  #release(id: string): void {
    if (this.primaryIps.get(id).deleteProtection) throw new Error("primary IP deletion is protected (protected)");
    this.primaryIps.remove(id);
  }

  async #enforce<T>(result: T): Promise<T> {
    const rules = new Map<string, Rule[]>();
    for (const server of this.servers.all) {
      const applied = this.firewalls.all.filter(({ applyTos }) =>
        applyTos.some((to) => selects(to.labelSelector, server)),
      );
      if (applied.length > 0)
        rules.set(
          server.id,
          applied.flatMap((firewall) => firewall.rules),
        );
    }
    await this.#hardware.setFirewalls(rules);
    return result;
  }

  /** Look-ups give ids as numbers, although resources give them as text. */
  #list(rows: Stored<{ labels: Record<string, string> }>[], { withSelector }: Properties): Properties[] {
    return rows.filter((row) => selects(withSelector, row)).map((row) => ({ ...row, id: Number(row.id) }));
  }
}

/** The API never gives these back, which is what makes importing a server dangerous. */
function readable({ userData, sshKeys, publicNets, ...server }: Stored<ServerRow>): Stored<ServerRow> {
  return server;
}
