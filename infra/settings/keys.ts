import { createPrivateKey, createPublicKey, hkdfSync } from "node:crypto";

export interface SshKey {
  publicKey: string;
  privateKey: string;
}

const PKCS8_ED25519_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function strings(...values: (string | Buffer)[]): Buffer {
  return Buffer.concat(values.flatMap((value) => [uint32(value.length), Buffer.from(value)]));
}

/** An Ed25519 key in OpenSSH's formats. Written out here because libraries put random bytes in the private one. */
export function sshKey(seed: Buffer): SshKey {
  const key = createPrivateKey({ key: Buffer.concat([PKCS8_ED25519_PREFIX, seed]), format: "der", type: "pkcs8" });
  const point = createPublicKey(key).export({ format: "der", type: "spki" }).subarray(-32);
  const publicPart = strings("ssh-ed25519", point);
  const unpadded = Buffer.concat([uint32(0), uint32(0), publicPart, strings(Buffer.concat([seed, point]), "")]);
  const padding = Buffer.from([1, 2, 3, 4, 5, 6, 7]).subarray(0, (8 - (unpadded.length % 8)) % 8);
  const file = Buffer.concat([
    Buffer.from("openssh-key-v1\0"),
    strings("none", "none", ""),
    uint32(1),
    strings(publicPart, Buffer.concat([unpadded, padding])),
  ]);
  const body = file.toString("base64").replace(/.{1,70}/g, "$&\n");
  return {
    publicKey: `ssh-ed25519 ${publicPart.toString("base64")}`,
    privateKey: `-----BEGIN OPENSSH PRIVATE KEY-----\n${body}-----END OPENSSH PRIVATE KEY-----\n`,
  };
}

export type Role = "edge" | "office";

export interface Keys {
  /** Tells whether two root secrets are the same, and nothing else. */
  fingerprint: string;
  ssh: Record<Role, { deploy: SshKey; host: SshKey }>;
  /** Seals the backups. */
  archive: { key: string; fingerprint: string };
  edgeToken: string;
  /** Lets the `doorman` command in to the secretary. Only the secretary's machine has it, which may be the edge. */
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
    ownerToken: derive(`${edge}/owner-token`).toString("hex"),
    ircPassword: (account) => derive(`${edge}/irc/${account}`).toString("hex"),
    ircSalt: (account) => derive(`${edge}/irc-salt/${account}`),
  };
}
