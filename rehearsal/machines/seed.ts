import { stringify } from "yaml";
import type { Files } from "../../infra/boxes/files.ts";
import type { ServerRow } from "../providers/hetzner.ts";
import type { Stored } from "../providers/plugin.ts";
import { ADDRESSES } from "./internet/addresses.ts";

/** What the guests must be told about the rehearsal's internet. */
export interface Surroundings {
  roots: string;
  debianMirror: string;
  mirrorKey: Buffer;
}

export const GATEWAY6 = "fe80::1";

/** What Hetzner's metadata service would hand to cloud-init. The user data is the program's own, untouched. */
export function seedFiles(
  server: Stored<ServerRow>,
  rootKeys: string[],
  { roots, debianMirror, mirrorKey }: Surroundings,
): Files {
  const append = (path: string, content: string | Buffer): string =>
    `echo ${Buffer.from(content).toString("base64")} | base64 -d >>${path}`;
  const firstBoot = [
    append("/etc/ssl/certs/ca-certificates.crt", roots),
    append("/etc/apt/trusted.gpg.d/mirror.gpg", mirrorKey),
    append("/etc/apt/sources.list", `deb [signed-by=/etc/apt/trusted.gpg.d/mirror.gpg] ${debianMirror} trixie main\n`),
    // Hetzner gives the server's keys to root, so only our configuration stands between them and a root login.
    "mkdir -p -m 700 /root/.ssh",
    append("/root/.ssh/authorized_keys2", `${rootKeys.join("\n")}\n`),
  ];
  const uplink = {
    match: { driver: "virtio_net" },
    addresses: [`${server.ipv4Address}/32`, `${server.ipv6Address}/64`],
    routes: [
      { to: "0.0.0.0/0", via: ADDRESSES.services, "on-link": true },
      { to: "::/0", via: GATEWAY6, "on-link": true },
    ],
    nameservers: { addresses: [ADDRESSES.services] },
  };
  return {
    "user-data": server.userData ?? "",
    "meta-data": stringify({ "instance-id": server.id, "local-hostname": server.name }),
    "vendor-data": `#cloud-config\n${stringify({ bootcmd: [["cloud-init-per", "instance", "vendor", "sh", "-ec", firstBoot.join("\n")]] })}`,
    "network-config": stringify({ version: 2, ethernets: { uplink } }),
  };
}
