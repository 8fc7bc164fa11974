import { hkdfSync } from "node:crypto";
import { type SshKey, sshKey } from "./ssh-key.ts";

export type Role = "edge" | "office";

export interface Keys {
  /** Tells whether two root secrets are the same, and nothing else. */
  fingerprint: string;
  ssh: Record<Role, { deploy: SshKey; host: SshKey }>;
  /** Seals the backups. */
  archive: { key: string; fingerprint: string };
  edgeToken: string;
  /** Lets the `doorman` command in to the secretary. The edge never has it. */
  ownerToken: string;
  ircPassword(account: string): string;
  ircSalt(account: string): Buffer;
}

/**
 * Every key and password, from the one secret that outlives a destroy. All that the edge knows also depends on its
 * generation. Deployed servers trust these exact bytes: a label here can never change.
 */
export function deriveKeys(rootSecret: string, edgeGeneration: number): Keys {
  const derive = (label: string): Buffer => Buffer.from(hkdfSync("sha256", rootSecret, "doorman", label, 32));
  const edge = `edge/${edgeGeneration}`;
  const ssh = (box: string): Keys["ssh"][Role] => ({
    deploy: sshKey(derive(`${box}/deploy`)),
    host: sshKey(derive(`${box}/host`)),
  });
  const fingerprint = derive("fingerprint").toString("hex", 0, 8);
  return {
    fingerprint,
    archive: { key: derive("backup").toString("hex"), fingerprint },
    ssh: { edge: ssh(edge), office: ssh("office") },
    edgeToken: derive(`${edge}/token`).toString("hex"),
    ownerToken: derive("office/owner-token").toString("hex"),
    ircPassword: (account) => derive(`${edge}/irc/${account}`).toString("hex"),
    ircSalt: (account) => derive(`${edge}/irc-salt/${account}`),
  };
}
