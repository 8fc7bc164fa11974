import { readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { parseDocument } from "yaml";
import type { Keys, Role } from "../settings/keys.ts";
import type { Settings } from "../settings/settings.ts";
import { shipped } from "./files.ts";

type BoxKeys = Keys["ssh"][Role];

export function packages(list: Role | "base"): string[] {
  return shipped(`infra/boxes/packages/${list}.txt`).trim().split("\n");
}

/** By path from the root. First boot writes them, and every later `up` keeps them current. */
export function hardeningFiles({ sshPort, adminSshKeys }: Settings, { deploy }: BoxKeys): Record<string, string> {
  const folder = join(import.meta.dirname, "../../cloud-init/files");
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.startsWith("."))
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));
  return {
    ...Object.fromEntries(
      paths.sort().map((path) => [path, shipped(`cloud-init/files/${path}`, { SSH_PORT: sshPort })]),
    ),
    "etc/ssh/authorized_keys.deploy": `${[deploy.publicKey, ...adminSshKeys].join("\n")}\n`,
  };
}

export function userData(settings: Settings, keys: BoxKeys): string {
  const document = parseDocument(shipped("cloud-init/user-data.yaml"));
  const filled = {
    ssh_keys: { ed25519_private: keys.host.privateKey, ed25519_public: keys.host.publicKey },
    write_files: Object.entries(hardeningFiles(settings, keys)).map(([path, content]) => ({
      path: `/${path}`,
      content,
    })),
    packages: packages("base"),
  };
  for (const [key, value] of Object.entries(filled)) document.set(key, document.createNode(value));
  return document.toString({ lineWidth: 0 });
}
