/** What Hetzner's API accepts. */
import { z } from "zod";

const LABEL = /^[a-z\d]([\w.-]{0,61}[a-z\d])?$/i;
const labels = z.record(z.string().regex(LABEL), z.union([z.literal(""), z.string().regex(LABEL)]));
const name = z.string().regex(/^[a-z\d]([a-z\d.-]{0,61}[a-z\d])?$/i);
const location = z.enum(["fsn1", "nbg1", "hel1", "ash", "hil", "sin"]);

export const SshKey = z.strictObject({ name, labels, publicKey: z.string().regex(/^ssh-ed25519 \S{68}$/) });

export const PrimaryIp = z.strictObject({
  name,
  labels,
  location,
  type: z.enum(["ipv4", "ipv6"]),
  autoDelete: z.boolean(),
  deleteProtection: z.boolean(),
});

const Rule = z.strictObject({
  description: z.string().max(255),
  direction: z.literal("in"),
  protocol: z.enum(["tcp", "udp"]),
  port: z.string().regex(/^\d+(-\d+)?$/),
  sourceIps: z
    .array(z.union([z.cidrv4(), z.cidrv6()]))
    .min(1)
    .max(100),
});

export const Firewall = z.strictObject({
  name,
  labels,
  rules: z.array(Rule).max(50),
  applyTos: z.array(z.strictObject({ labelSelector: z.string() })),
});

export const Server = z.strictObject({
  name,
  labels,
  location,
  serverType: z.enum(["cx23", "cx33", "cax11", "cpx11", "cpx12", "cpx22"]),
  image: z.literal("debian-13"),
  sshKeys: z.array(z.string()).optional(),
  userData: z
    .string()
    .refine((text) => Buffer.byteLength(text) <= 32 * 1024, "is over 32 KiB")
    .optional(),
  publicNets: z
    .tuple([
      z.strictObject({
        ipv4Enabled: z.literal(true),
        ipv4: z.number(),
        ipv6Enabled: z.literal(true),
        ipv6: z.number(),
      }),
    ])
    .optional(),
});

export type Rule = z.infer<typeof Rule>;
