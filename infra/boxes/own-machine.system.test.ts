/** The office on a machine of the owner's, in a tailnet that has the owner's own grants. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { openStore } from "../../agent/secretary/store/store.ts";
import { recordedStack } from "../../rehearsal/support/recorded-stack.ts";
import { sshKey } from "../settings/keys.ts";

const POLICY = `// Ada's tailnet
{
\t"grants": [
\t\t{"src": ["autogroup:member"], "dst": ["autogroup:member"], "ip": ["*"]}, // Home, and the laptop
\t],
}
`;
const [user, host] = ["user", "host"].map((seed) => sshKey(Buffer.alloc(32, seed)));
const { stack, hetzner, tailscale, boxes } = await recordedStack({
  officeSsh: "ada@nas.example.test",
  officeSshKey: user.privateKey,
  officeHostKey: host.publicKey,
  officeTailnetAddress: "100.64.7.7",
  narrowTailnetWildcard: "false",
});
boxes.addOwnMachine("nas.example.test", {
  port: 22,
  user: "ada",
  hostKey: host.publicKey,
  authorizedKeys: user.publicKey,
});
const machine = tailscale.devices.add({ nodeKey: "nas", hostname: "nas", address: "100.64.7.7", tags: [] });
tailscale.policy = POLICY;
const steps = () => boxes.steps.map(({ name }) => name);

test("up adds the secretary, and leaves the machine's SSH, firewall and tailnet membership alone", async () => {
  const { ok, output } = await stack.up();
  assert.ok(ok, output);
  assert.deepEqual(
    hetzner.servers.all.map(({ name }) => name),
    ["doorman-rehearsal-edge"],
  );
  assert.deepEqual(
    steps()
      .filter((name) => name.startsWith("office"))
      .sort(),
    ["backups", "move-in", "release", "secretary", "visit"].map((name) => `office-${name}`),
  );
  const config = JSON.parse(boxes.steps.find(({ name }) => name === "office-secretary").files["secretary.json"]);
  assert.deepEqual(config.listen, { host: "100.64.7.7", port: 8787 });
  assert.ok(tailscale.policy.includes('{"src":["tag:doorman-rehearsal-edge"],"dst":["100.64.7.7"],"ip":["tcp:8787"]}'));
  assert.ok(!(output + (await stack.pulumi("stack", "export"))).includes(user.privateKey.split("\n")[3]));
});

test("destroy warns of `stack rm`, saves the data and then moves out, and after a purge the tailnet is as it was", async () => {
  openStore(boxes.databaseOn("nas.example.test")).close();
  const { ok, output } = await stack.destroy();
  assert.ok(ok, output);
  assert.match(output, /`pulumi stack rm` deletes rootSecret/);
  assert.deepEqual(
    steps().filter((name) => /snapshot|move-out/.test(name)),
    ["snapshot", "office-move-out"],
  );
  const purged = await stack.doorman(["purge", "--yes"]);
  assert.ok(purged.ok, purged.output);
  assert.deepEqual([tailscale.policy, tailscale.devices.all], [POLICY, [machine]]);
  assert.deepEqual(
    [hetzner.servers, hetzner.primaryIps, hetzner.firewalls].flatMap(({ all }) => all),
    [],
  );
});
