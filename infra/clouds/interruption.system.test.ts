import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { recordedStack } from "../../rehearsal/support/recorded-stack.ts";

const { stack, hetzner, cloudflare, tailscale, boxes, changes, watcher } = await recordedStack();

test("an up that is killed while it makes a server leaves a lock, which Pulumi says how to lift", async () => {
  const locks = join(stack.folder, ".pulumi/locks/organization/doorman/rehearsal");
  watcher.losesReply = (change) => {
    if (change !== "create Server edge") return false;
    const [lock] = readdirSync(locks).filter((name) => name.endsWith(".json"));
    return process.kill(JSON.parse(readFileSync(join(locks, lock), "utf8")).pid, "SIGKILL");
  };
  assert.ok(!(await stack.up()).ok);
  assert.ok(hetzner.servers.all.some(({ name }) => name.endsWith("edge")));
  assert.match((await stack.up()).output, /currently locked.*pulumi cancel/s);
  await stack.pulumi("cancel", "--yes");
});

test("an up that loses the reply to each thing that it makes is finished by the next, with nothing made twice", async () => {
  const lost = new Set();
  watcher.losesReply = (change) => !lost.has(change) && Boolean(lost.add(change));
  for (let known = -1; ; ) {
    const { ok, output } = await stack.up();
    if (ok) break;
    assert.ok(lost.size > known, `This run failed by itself:\n${output}`);
    known = lost.size;
  }
  const steps = ["Command edge-tailnet", "CopyToRemote edge-release", "Command edge-retire", "Command office-visit"];
  for (const made of ["Firewall live", "DnsRecord irc-A", ...steps]) assert.ok(lost.has(`create ${made}`), made);

  const { servers, primaryIps, firewalls, sshKeys } = hetzner;
  const tables = [servers, primaryIps, firewalls, sshKeys, cloudflare.records, cloudflare.rulesets, tailscale.devices];
  assert.deepEqual(
    tables.map(({ all }) => all.length),
    [2, 4, 3, 2, 4, 4, 2],
  );
  assert.ok(boxes.steps.some(({ name }) => name === "office-visit"));

  changes.length = 0;
  assert.deepEqual([(await stack.up()).ok, changes], [true, []]);
});

test("the owner can give up a backup that fails, and the destroy takes away all that the interrupted runs made", async () => {
  watcher.losesReply = () => false;
  boxes.down.add(hetzner.servers.all.find(({ name }) => name.endsWith("office")).ipv4Address);
  stack.variables.DOORMAN_SKIP_BACKUP = "1";
  const { ok, output } = await stack.destroy();
  assert.ok(ok, output);
  const left = [hetzner.servers, hetzner.firewalls, hetzner.sshKeys, cloudflare.records, tailscale.devices];
  assert.deepEqual(
    left.map(({ all }) => all.length),
    [1, 1, 0, 2, 0],
  );
  assert.equal(boxes.steps.at(-1).name, "edge-retire");
});
