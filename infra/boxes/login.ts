import type { Keys, Role } from "../keys.ts";
import { ownMachine } from "../office-settings.ts";
import type { Settings } from "../settings.ts";

export interface Login {
  host: string;
  port: number;
  user: string;
  privateKey: string;
  /** The one key that the box may present. */
  hostKey: string;
}

/** How Pulumi and the `doorman` command get into a box, apart from its address. */
export function loginTo(role: Role, settings: Settings, keys: Keys): Omit<Login, "host"> {
  const { deploy, host } = keys.ssh[role];
  const own = role === "office" && ownMachine(settings);
  return own || { port: settings.sshPort, user: "deploy", privateKey: deploy.privateKey, hostKey: host.publicKey };
}
