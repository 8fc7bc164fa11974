/** Labels are how a later `up` finds what a destroy kept, so their names can never change. */
import { digest } from "../boxes/files.ts";
import type { Keys, Role } from "../settings/keys.ts";
import type { Settings } from "../settings/settings.ts";

export function labels({ name }: Settings, role: Role): Record<string, string> {
  return { doorman: name, "doorman-role": role };
}

export function selector({ name }: Settings, role: Role): string {
  return `doorman=${name},doorman-role=${role}`;
}

/** The settings that SSH access to a server rests on, as labels by which a change can be noticed in time. */
export function accessLabels({ sshPort, edgeGeneration }: Settings, keys: Keys, role: Role): Record<string, string> {
  return {
    rootSecret: keys.fingerprint,
    sshPort: String(sshPort),
    ...(role === "edge" && { edgeGeneration: String(edgeGeneration) }),
  };
}

/** Where the office is, as a label. A machine of the owner's is known by its host key, since its address may change. */
export function officePlace({ office, officeHostKey }: Settings): string {
  if (office === "edge") return "edge";
  return officeHostKey ? digest(officeHostKey) : "hetzner";
}
