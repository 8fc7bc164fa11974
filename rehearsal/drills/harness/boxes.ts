import assert from "node:assert/strict";
import { waitFor } from "../../../agent/runtime/time.ts";
import { PORTS } from "../../../infra/boxes/ports.ts";
import type { Role } from "../../../infra/settings/keys.ts";
import { type Lab, onBoth } from "../../machines/lab.ts";

export const SERVICES: Record<Role, string[]> = {
  edge: ["nginx", "ergochat", "doorman", "tailscaled", "ssh"],
  office: ["secretary", "tailscaled", "ssh"],
};

/** Each service's current start, by names such as "edge nginx". */
async function starts(lab: Lab): Promise<Map<string, string | undefined>> {
  const lists = await onBoth(async (role) => {
    const ids = await lab.onBox(role, `systemctl show --value --property InvocationID ${SERVICES[role].join(" ")}`);
    return SERVICES[role].map((service, index) => [`${role} ${service}`, ids.split("\n\n")[index]] as const);
  });
  return new Map(lists.flat());
}

/** The services that were started anew during the work. */
export async function restartedBy(lab: Lab, work: () => Promise<unknown>): Promise<string[]> {
  const before = await starts(lab);
  await work();
  return [...(await starts(lab))].flatMap(([name, id]) => (before.get(name) === id ? [] : name));
}

export function tailnetAddress({ tailscale }: Lab, name: string): string {
  const device = tailscale.devices.all.find(({ hostname }) => hostname.endsWith(name));
  assert.ok(device, `The ${name} is not on the tailnet`);
  return device.address;
}

export function secretaryIsInBackoffice(lab: Lab): Promise<void> {
  const url = `http://${tailnetAddress(lab, "office")}:${PORTS.secretary}/health`;
  const health = `sed 's/.*"token":"\\([^"]*\\)".*/authorization: Bearer \\1/' /etc/doorman/doorman.json | curl -sS -m 20 -H @- ${url}`;
  return waitFor("the secretary in #backoffice", 400, async () =>
    assert.match(await lab.onBox("edge", health), /"inBackoffice":true/),
  );
}

export async function bootId(lab: Lab, role: Role): Promise<string> {
  return lab.onBox(role, "cat /proc/sys/kernel/random/boot_id");
}

/** Waits for the boot after the given one to end, and checks that it brought the firewalls back. */
export async function bootsAgain(lab: Lab, role: Role, earlier: string): Promise<void> {
  await waitFor(`the ${role} to boot`, 900, async () => assert.notEqual(await bootId(lab, role), earlier));
  const state = await lab.onBox(
    role,
    "systemctl is-system-running --wait || systemctl --failed; ufw status; nft list table inet doorman_metadata",
  );
  assert.match(state, /^running\nStatus: active.*meta skuid != 0 reject/s);
}
