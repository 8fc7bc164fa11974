import type { ChildProcess } from "node:child_process";
import { accessSync, constants, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../infra/boxes/files.ts";
import { must, type Processes } from "../../scripts/processes.ts";
import type { Hardware, ServerRow } from "../providers/hetzner.ts";
import type { Rule } from "../providers/hetzner-inputs.ts";
import type { Stored } from "../providers/plugin.ts";
import { ADDRESSES } from "./internet/addresses.ts";
import { GATEWAY6, type Surroundings, seedFiles } from "./seed.ts";

export function tapOf(serverId: string): string {
  return `tap${serverId}`;
}

/** Hetzner's firewalls as nftables on the way to each machine: stateful, and closed to all that no rule admits. */
export function firewallScript(firewalls: Map<string, Rule[]>): string {
  const rules = [...firewalls].flatMap(([id, admitted]) => [
    ...admitted.flatMap(({ protocol, port, sourceIps }) =>
      sourceIps.map(
        (source) =>
          `oifname ${tapOf(id)} ${source.includes(":") ? "ip6" : "ip"} saddr ${source} ${protocol} dport ${port} accept`,
      ),
    ),
    `oifname ${tapOf(id)} drop`,
  ]);
  const always = [
    "ct state established,related accept",
    "icmpv6 type { nd-neighbor-solicit, nd-neighbor-advert } accept",
  ];
  const chains = ["output", "forward"].map(
    (hook) => `chain ${hook} {\ntype filter hook ${hook} priority filter\n${[...always, ...rules].join("\n")}\n}`,
  );
  return `table inet hetzner\ndelete table inet hetzner\ntable inet hetzner {\n${chains.join("\n")}\n}\n`;
}

/** By the processor's flags: /dev/kvm can exist where it does not work. */
export function accelerator(): "kvm" | "tcg" {
  try {
    accessSync("/dev/kvm", constants.R_OK | constants.W_OK);
    return /\b(vmx|svm)\b/.test(readFileSync("/proc/cpuinfo", "utf8")) ? "kvm" : "tcg";
  } catch {
    return "tcg";
  }
}

/** Servers as Debian 13 virtual machines, each on a link of its own to this namespace, which is their router. */
export class Machines implements Hardware {
  surroundings: Surroundings | undefined;
  #folder: string;
  #image: string;
  #processes: Processes;
  #running = new Map<string, ChildProcess>();
  #firewalls = new Map<string, Rule[]>();
  #firewallChanges: Promise<unknown> = Promise.resolve();

  constructor(folder: string, image: string, processes: Processes) {
    this.#folder = folder;
    this.#image = image;
    this.#processes = processes;
  }

  /** Holds every block that the machine has written since it was made. */
  diskOf({ name }: ServerRow): string {
    return join(this.#folder, name, "disk.qcow2");
  }

  async boot(server: Stored<ServerRow>, rootKeys: string[]): Promise<void> {
    if (!this.surroundings) throw new Error("A machine was asked for before the rehearsal's internet was up.");
    const cwd = join(this.#folder, server.name);
    const tap = tapOf(server.id);
    writeFiles(cwd, seedFiles(server, rootKeys, this.surroundings));
    await must("cloud-localds", ["-N", "network-config", "-V", "vendor-data", "seed.iso", "user-data", "meta-data"], {
      cwd,
    });
    const disk = join(this.#image, "disk.raw");
    await must("qemu-img", ["create", "-f", "qcow2", "-F", "raw", "-b", disk, this.diskOf(server)]);
    const link = [
      `tuntap add ${tap} mode tap`,
      `link set ${tap} up`,
      `address add ${GATEWAY6}/64 dev ${tap} nodad`,
      `route add ${server.ipv4Address}/32 dev ${tap} src ${ADDRESSES.services}`,
      `route add ${server.ipv6Address.replace(/1$/, "")}/64 dev ${tap} src ${ADDRESSES.services6}`,
    ];
    await must("ip", ["-batch", "-"], { stdin: link.join("\n") });
    this.powerOn(server);
  }

  powerOn(server: Stored<ServerRow>): void {
    const cwd = join(this.#folder, server.name);
    const tap = tapOf(server.id);
    const image = (file: string): string => join(this.#image, file);
    const kvm = accelerator() === "kvm";
    const qemu = [
      ...[
        "-accel",
        accelerator(),
        "-cpu",
        kvm ? "host" : "qemu64",
        "-smp",
        "1",
        "-m",
        "1536",
        "-nodefaults",
        "-display",
        "none",
      ],
      ...[
        "-kernel",
        image("kernel"),
        "-initrd",
        image("initrd"),
        "-append",
        "root=/dev/vda console=ttyS0 mitigations=off",
      ],
      ...[
        "-drive",
        "file=disk.qcow2,if=virtio,cache=unsafe",
        "-drive",
        "file=seed.iso,if=virtio,format=raw,readonly=on",
      ],
      ...[
        "-netdev",
        `tap,id=net,ifname=${tap},script=no,downscript=no`,
        "-device",
        "virtio-net-pci,netdev=net,romfile=",
      ],
      ...["-device", "virtio-rng-pci", "-serial", "file:console.log"],
    ];
    this.#running.set(server.id, this.#processes.start(join(cwd, "qemu.log"), "qemu-system-x86_64", qemu, { cwd }));
  }

  /** Without warning: what the machine had not yet written to its disk is lost. */
  async powerOff(server: Stored<ServerRow>): Promise<void> {
    const qemu = this.#running.get(server.id);
    if (qemu) await this.#processes.end(qemu);
  }

  /** Applies nftables rules to what leaves or reaches the machines, for as long as the work takes. */
  async withFault(hook: "prerouting" | "output", rules: string[], work: () => Promise<void>): Promise<void> {
    const chain = [`type filter hook ${hook} priority raw`, ...rules].join("\n");
    await must("nft", ["-f", "-"], { stdin: `table inet fault {\nchain fault {\n${chain}\n}\n}\n` });
    await work().finally(() => must("nft", ["delete", "table", "inet", "fault"]));
  }

  async remove(server: Stored<ServerRow>): Promise<void> {
    await this.powerOff(server);
    await must("ip", ["link", "delete", tapOf(server.id)]);
    rmSync(this.diskOf(server));
  }

  /** One at a time, or an older set of rules could land after a newer one. */
  async setFirewalls(rules: Map<string, Rule[]>): Promise<void> {
    this.#firewalls = rules;
    this.#firewallChanges = this.#firewallChanges.then(() =>
      must("nft", ["-f", "-"], { stdin: firewallScript(rules) }),
    );
    await this.#firewallChanges;
  }

  /** Shows what the boxes' own firewalls do alone. */
  async withoutFirewalls(work: () => Promise<unknown>): Promise<void> {
    const rules = this.#firewalls;
    await this.setFirewalls(new Map());
    await work().finally(() => this.setFirewalls(rules));
  }
}
