import assert from "node:assert/strict";
import { deriveKeys, type Role } from "../../../infra/settings/keys.ts";
import { run } from "../../../scripts/processes.ts";
import { ADDRESSES } from "../../machines/internet/addresses.ts";
import type { Lab } from "../../machines/lab.ts";
import { sshArguments } from "../../machines/ssh.ts";
import { API_KEY } from "../../support/stand-ins.ts";
import { answering, onDisk } from "./probes.ts";

async function refusesLogins(lab: Lab, role: Role): Promise<void> {
  const { privateKey } = deriveKeys(lab.settings.rootSecret, 1).ssh[role].deploy;
  // From an address of its own, because sshd shuts out a source that keeps failing.
  const logIn = (user: string, ...options: string[]) =>
    run("ssh", [
      "-b",
      ADDRESSES.stranger,
      ...options,
      ...sshArguments(lab.folder, { ...lab.connection(role), user, privateKey }),
      "true",
    ]);
  assert.equal((await logIn("deploy")).status, 0, "The deploy key should open the deploy user");
  // The brackets list every method that the server offers.
  assert.match((await logIn("root")).stderr, /Permission denied \(publickey\)/);
  assert.match((await logIn("deploy", "-o", "PubkeyAuthentication=no")).stderr, /Permission denied \(publickey\)/);
}

/** Only a port that something listens on can answer, so those are the ones tried. */
async function opensOnlyItsPorts(lab: Lab, role: Role): Promise<void> {
  const { ipv4Address, ipv6Address } = lab.server(role);
  const listening = [...(await lab.onBox(role, "ss -Hltn")).matchAll(/:(\d+) /g)].map(([, port]) => Number(port));
  const ports = [22, 80, 443, ...listening];
  const ssh = lab.connection(role).port;
  const open = role === "edge" ? [ssh, 6697] : [ssh];
  const [stranger, stranger6, cloudflare] = await Promise.all([
    answering(ipv4Address, ports, ADDRESSES.stranger),
    answering(ipv6Address, ports, ADDRESSES.services6),
    answering(ipv4Address, ports, ADDRESSES.cloudflare),
  ]);
  const expected = { stranger: open, stranger6: open, cloudflare: role === "edge" ? [443, ...open] : open };
  assert.deepEqual({ role, stranger, stranger6, cloudflare }, { role, ...expected });
}

async function ufwIsAtRest(lab: Lab, role: Role): Promise<void> {
  const status = await lab.onBox(role, "ufw status verbose; nft list table inet doorman_metadata");
  assert.match(status, /Status: active.*Default: deny \(incoming\)/s);
  const admitted = new Set([...status.matchAll(/^(\d+)\S* .*ALLOW IN/gm)].map(([, port]) => Number(port)));
  assert.deepEqual(admitted, new Set([lab.connection(role).port, ...(role === "edge" ? [443, 6697] : [])]));
  // Read, not tried: nothing here ever sends to a metadata address.
  assert.match(status, /ip daddr 169.254.169.254 meta skuid != 0 reject/);
}

/** SSH listens on the tailnet too, and UFW admits it, so only the policy can be what keeps it shut. */
async function tailnetPassesOnlyGrants(lab: Lab, from: Role, to: Role, granted: number): Promise<void> {
  const address = lab.tailscale.devices.all.find(({ hostname }) => hostname.endsWith(to))?.address;
  const attempt = `for port in ${granted} ${lab.connection(to).port}; do
    if timeout 10 bash -c "</dev/tcp/${address}/$port"; then echo $port; fi
  done`;
  assert.equal((await lab.onBox(from, attempt)).trim(), String(granted));
}

async function edgeHoldsNoCredential(lab: Lab): Promise<void> {
  const { edgeToken } = deriveKeys(lab.settings.rootSecret, 1);
  const credentials = [API_KEY, lab.hetzner.token, lab.cloudflare.token, lab.tailscale.token, lab.settings.rootSecret];
  // What each box should hold shows that the search can find things.
  assert.deepEqual(await onDisk(lab, "office", credentials), [API_KEY]);
  if (!lab.boxes().includes("office")) return console.log("   The API key is on the disk, and no other credential");
  assert.deepEqual(await onDisk(lab, "edge", [edgeToken, ...credentials]), [edgeToken]);
  console.log("   The API key is on the office's disk, and nowhere on the edge's");
}

export async function isHardened(lab: Lab): Promise<void> {
  const onEach = (check: (lab: Lab, role: Role) => Promise<void>) =>
    Promise.all(lab.boxes().map((role) => check(lab, role)));
  await onEach(refusesLogins);
  console.log("   Root and password logins are refused");
  await onEach(opensOnlyItsPorts);
  await lab.machines.withoutFirewalls(() => onEach(opensOnlyItsPorts));
  await onEach(ufwIsAtRest);
  console.log("   Only SSH, 6697, and 443 from Cloudflare answer, with Hetzner's firewall and with UFW alone");
  if (lab.boxes().includes("office")) {
    await Promise.all([
      tailnetPassesOnlyGrants(lab, "edge", "office", 8787),
      tailnetPassesOnlyGrants(lab, "office", "edge", 6667),
    ]);
    console.log("   The tailnet passes the two granted ports, and not SSH");
  } else {
    assert.match(
      await lab.onBox("edge", "! command -v tailscale; ss -Hltn sport = :8787"),
      /^LISTEN.* 127.0.0.1:8787 .*\n$/,
    );
    console.log("   The secretary listens on loopback alone, and there is no Tailscale");
  }
  await edgeHoldsNoCredential(lab);
}
