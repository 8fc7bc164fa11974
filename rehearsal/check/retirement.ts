import assert from "node:assert/strict";
import { deriveKeys } from "../../infra/keys.ts";
import { ADDRESSES } from "../internet/addresses.ts";
import type { Lab } from "../lab.ts";
import { answering } from "./ports.ts";
import { homePage } from "./site.ts";

export async function retires(lab: Lab): Promise<void> {
  const [edge, office] = [lab.server("edge"), lab.server("office")];
  const ssh = lab.connection("edge").port;
  const { ok, output } = await lab.stack.destroy();
  assert.ok(ok, output);

  assert.match(await homePage(lab), /Ada Example.*ada@example.com.*has retired/s);
  console.log("   The site is served, in its retired form");

  const { edgeToken } = deriveKeys(lab.settings.rootSecret, 1);
  const leftovers = `ps -eo comm= | grep -xE 'ergochat|node|tailscaled' || true
    ls -d /usr/bin/ergochat /opt/doorman /etc/doorman /var/lib/{ergochat,tailscale} /etc/systemd/system/doorman.service 2>/dev/null || true
    grep -rlF ${edgeToken} /etc /home /opt /root /var/log || true
    ufw show added | grep 6697 || true
    systemctl is-enabled certbot.timer | grep -vx disabled || true`;
  assert.equal(await lab.onBox("edge", leftovers), "");
  assert.deepEqual(await answering(edge.ipv4Address, [ssh, 80, 6697], ADDRESSES.stranger), [ssh]);
  console.log("   Ergo, the doorman and their credentials are gone, 6697 is closed, and the owner can still log in");

  assert.deepEqual(
    lab.hetzner.servers.all.map(({ name }) => name),
    [edge.name],
  );
  assert.deepEqual(await answering(office.ipv4Address, [ssh], ADDRESSES.stranger), []);
  assert.deepEqual(lab.tailscale.devices.all, []);
  console.log("   The office no longer exists, and neither box is on the tailnet");
}
