/** The settings that put the office on a machine of the owner's, in place of a second Hetzner server. */
import { isIPv4 } from "node:net";
import { z } from "zod";
import type { Login } from "../boxes/ssh.ts";
import { text } from "./values.ts";

export function isTailnetAddress(address: string): boolean {
  return isIPv4(address) && /^100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])\./.test(address);
}

const DESTINATION = /^(?:ssh:\/\/)?([a-z_][\w.-]*)@([a-z\d][a-z\d.-]*)(?::(\d{1,5}))?\/?$/i;
const PUBLIC_KEY = /(?<=^|\s)(ssh-ed25519|ecdsa-sha2-nistp\d+|ssh-rsa) AAAA[\w+/=]+/g;
/** "openssh-key-v1", then the cipher "none". */
const WITHOUT_PASSPHRASE = "b3BlbnNzaC1rZXktdjEAAAAABG5vbmU";

const destination = text
  .regex(DESTINATION, "must be user@host or user@host:port")
  .transform((given) => {
    const [, user = "", host = "", port = "22"] = DESTINATION.exec(given) ?? [];
    return { user, host, port: Number(port) };
  })
  .refine(({ port }) => port >= 1 && port <= 65535, "must have a port from 1 to 65535");

const privateKey = text
  .regex(/^-----BEGIN [A-Z ]*PRIVATE KEY-----\r?\n.*PRIVATE KEY-----$/s, {
    error: "must be what a private key file holds: pulumi config set --secret officeSshKey < FILE",
    abort: true,
  })
  .refine((key) => (key.includes("OPENSSH") ? key.includes(WITHOUT_PASSPHRASE) : !key.includes("ENCRYPTED")), {
    error: "has a passphrase. Make a key for this purpose alone, without one",
  })
  .transform((key) => `${key.replaceAll("\r\n", "\n")}\n`);

/** A .pub file, a line of known_hosts or all that ssh-keyscan prints. */
const hostKey = text
  .transform((given) => given.match(PUBLIC_KEY) ?? [])
  .transform((keys) => keys.find((key) => key.startsWith("ssh-ed25519")) ?? keys[0] ?? "")
  .refine(Boolean, "must be the line in that machine's /etc/ssh/ssh_host_ed25519_key.pub");

export const OwnMachineSettings = z.strictObject({
  officeSsh: destination
    .optional()
    .describe("Puts the office on a Debian 13 machine of yours: `user@host[:port]`, who can sudo without a password."),
  officeSshKey: privateKey.optional().describe("That user's private key, without a passphrase."),
  officeHostKey: hostKey.optional().describe("That machine's public host key."),
  officeTailnetAddress: text
    .refine(isTailnetAddress, "must be what `tailscale ip -4` prints on that machine")
    .optional()
    .describe("That machine's address on the tailnet."),
});

type OwnMachineSettings = z.output<typeof OwnMachineSettings>;

export function ownMachine({ officeSsh, officeSshKey, officeHostKey }: OwnMachineSettings): Login | undefined {
  if (!officeSsh || !officeSshKey || !officeHostKey) return undefined;
  return { ...officeSsh, privateKey: officeSshKey, hostKey: officeHostKey };
}

/** They come all together or not at all. */
export function ownMachineMistakes(given: Record<string, unknown>, office: string | undefined): string[] {
  const all = Object.keys(OwnMachineSettings.shape);
  const present = all.filter((setting) => given[setting] !== undefined);
  if (present.length === 0) return [];
  if (office === "edge") return [`office is edge, and ${present[0]} puts it on your own machine. Remove one of them.`];
  return all
    .filter((setting) => !present.includes(setting))
    .map((setting) => `${setting} is not set, and an office on your own machine needs it.`);
}
