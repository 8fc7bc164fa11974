import type { Role } from "../keys.ts";
import { PORTS } from "../ports.ts";

/** All that a box admits at rest, in the words that `ufw show added` uses. */
export function ufwRules(role: Role, sshPort: number, cloudflareRanges: string[]): string[] {
  const ssh = `allow ${sshPort}/tcp`;
  if (role === "office") return [ssh];
  const site = cloudflareRanges.map((range) => `allow from ${range} to any port ${PORTS.https} proto tcp`);
  return [ssh, `allow ${PORTS.ircTls}/tcp`, ...site];
}
