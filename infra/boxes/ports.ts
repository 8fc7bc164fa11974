import type { Role } from "../settings/keys.ts";

export const PORTS = {
  acme: 80,
  https: 443,
  ircTls: 6697,
  /** Plain text, on loopback and the tailnet only. */
  irc: 6667,
  /** Ergo's WebSocket listener, on loopback behind nginx. */
  socket: 8067,
  secretary: 8787,
} as const;

/** All that a box admits at rest, in the words that `ufw show added` uses. */
export function ufwRules(role: Role, sshPort: number, cloudflareRanges: string[]): string[] {
  const ssh = `allow ${sshPort}/tcp`;
  if (role === "office") return [ssh];
  const site = cloudflareRanges.map((range) => `allow from ${range} to any port ${PORTS.https} proto tcp`);
  return [ssh, `allow ${PORTS.ircTls}/tcp`, ...site];
}
