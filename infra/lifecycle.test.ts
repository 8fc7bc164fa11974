/** One deployment's life on the real engine. Each test starts where the one before it ended. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "yaml";
import { recordedStack } from "../rehearsal/recorded-stack.ts";
import { deriveKeys } from "./keys.ts";

const { stack, hetzner, cloudflare, tailscale, boxes, changes, settings } = await recordedStack();
const keys = deriveKeys(settings.rootSecret, 1);
const names = (table) => table.all.map(({ name }) => name.replace("doorman-rehearsal-", "")).sort();
const records = () => cloudflare.records.all.map(({ name, type, proxied }) => `${name} ${type} ${proxied}`).sort();
const kept = () =>
  [hetzner.primaryIps, hetzner.servers, cloudflare.rulesets, cloudflare.records].map(({ all }) =>
    all
      .filter(({ name }) => !/office|^irc/.test(name))
      .map(({ id }) => id)
      .sort(),
  );
const original = tailscale.policy;
let printed = "";

async function must(operation) {
  changes.length = 0;
  const { ok, output } = await stack[operation]();
  printed += output;
  assert.ok(ok, output);
}

async function assertSettled() {
  await must("up");
  assert.deepEqual([changes, Object.keys(await stack.lastChanges())], [[], ["same"]]);
}

test("a preview from nothing touches nothing", async () => {
  await must("preview");
  assert.deepEqual(changes, []);
  assert.match(printed, /hcloud:index:Server edge create/);
});

test("up makes the servers, records, rules and tailnet, checks the system last, and outputs the addresses", async () => {
  await must("up");
  assert.deepEqual(names(hetzner.servers), ["edge", "office"]);
  const admitted = hetzner.firewalls.all.flatMap(({ name, rules }) =>
    rules.map((r) => `${name.split("-").at(-1)} ${r.port} ${r.sourceIps[0]}`),
  );
  assert.deepEqual(admitted.sort(), [
    "base 2222 0.0.0.0/0",
    "base 443 198.51.100.0/24",
    "live 6697 0.0.0.0/0",
    "live 80 0.0.0.0/0",
    "office 2222 0.0.0.0/0",
  ]);
  assert.deepEqual(records(), [
    "ada.example.test A true",
    "ada.example.test AAAA true",
    "irc.ada.example.test A false",
    "irc.ada.example.test AAAA false",
  ]);
  assert.equal(cloudflare.rulesets.all.length, 4);
  assert.deepEqual([cloudflare.tlsMode, cloudflare.fightMode], ["flexible", false]);
  assert.deepEqual(
    tailscale.keys.all.map(({ invalid }) => invalid),
    [true, true],
  );
  assert.deepEqual(
    boxes.steps.slice(-2).map(({ name }) => name),
    ["edge-check", "office-visit"],
  );
  const address = (role) => hetzner.servers.all.find(({ name }) => name.endsWith(role)).ipv4Address;
  assert.deepEqual(JSON.parse(await stack.pulumi("stack", "output", "--json")), {
    siteUrl: "https://ada.example.test",
    ircUrl: "ircs://irc.ada.example.test:6697/#lobby",
    edgeAddress: address("edge"),
    officeAddress: address("office"),
  });
});

test("no secret is in Pulumi's output or its plain state, and each box gets only its own", async () => {
  const given = [
    settings.hetznerToken,
    settings.cloudflareToken,
    settings.tailscaleToken,
    settings.rootSecret,
    settings.anthropicKey,
  ];
  const line = (key) => key.privateKey.split("\n")[3];
  const hostKeys = [line(keys.ssh.edge.host), line(keys.ssh.office.host)];
  const secrets = [...given, ...hostKeys, line(keys.ssh.edge.deploy), line(keys.ssh.office.deploy), keys.edgeToken];
  const found = (text) => secrets.filter((secret) => text.includes(secret));
  const state = await stack.pulumi("stack", "export");
  assert.deepEqual(found(printed + state), []);
  // A step's input is in base64, where a search would miss a secret.
  assert.doesNotMatch(state, /"stdin": "/);
  assert.doesNotMatch(state, /tskey-auth/);

  const sentTo = (role) =>
    JSON.stringify(boxes.steps.filter(({ name }) => name.startsWith(role) && !name.endsWith("release")));
  assert.deepEqual(found(sentTo("edge")), [keys.edgeToken]);
  assert.deepEqual(found(sentTo("office")), [settings.anthropicKey, keys.edgeToken]);
  for (const { name, userData } of hetzner.servers.all) {
    assert.deepEqual(found(userData), [hostKeys[name.endsWith("edge") ? 0 : 1]]);
    assert.ok(userData.startsWith("#cloud-config\n") && parse(userData).packages.includes("unattended-upgrades"));
  }
});

test("a second up changes nothing", assertSettled);

test("a new cap reaches only the secretary, and a new admin key replaces no server", async () => {
  await stack.set({ dailyCap: "1", adminSshKeys: "ssh-ed25519 AAAAC3Nz ada@laptop" });
  await must("up");
  const steps = ["edge-base", "edge-check", "office-base", "office-secretary", "office-visit"];
  assert.deepEqual(
    changes.sort(),
    steps.map((step) => `update Command ${step}`),
  );
});

test("a policy that was put back by hand fails the run until a refresh", async () => {
  const ours = tailscale.policy;
  tailscale.policy = original;
  const { ok, output } = await stack.up();
  assert.ok(!ok && output.includes("pulumi up --refresh"), output);
  await stack.pulumi("refresh", "--yes", "--skip-preview");
  await must("up");
  assert.deepEqual([tailscale.policy, changes], [ours, ["update Acl policy"]]);
});

test("a change that would lock us out of the edge is refused before anything is touched", async () => {
  await stack.set({ rootSecret: "another-root-secret-0123456789abcdef", sshPort: "2200" });
  changes.length = 0;
  const { ok, output } = await stack.up();
  assert.deepEqual([ok, changes], [false, []]);
  assert.match(output, /rootSecret is not the one.*sshPort cannot change.*back to 2222/s);
  await stack.set({ rootSecret: settings.rootSecret, sshPort: "2222" });
});

test("plain destroy keeps the static origin, and removes the office, IRC and our tailnet devices alone", async () => {
  const laptop = tailscale.devices.add({
    nodeKey: "laptop",
    hostname: "doorman-rehearsal-edge",
    address: "100.64.9.9",
    tags: [],
  });
  const [before, policy] = [kept(), tailscale.policy];
  await must("destroy");
  assert.deepEqual(kept(), before);
  assert.deepEqual([hetzner.servers, hetzner.primaryIps, hetzner.firewalls, hetzner.sshKeys].map(names), [
    ["edge"],
    ["ipv4", "ipv6"],
    ["base"],
    [],
  ]);
  assert.deepEqual(records(), ["ada.example.test A true", "ada.example.test AAAA true"]);
  assert.deepEqual(
    [cloudflare.certificates.all.length, tailscale.policy, tailscale.devices.all],
    [1, policy, [laptop]],
  );
  assert.equal(boxes.steps.at(-1).name, "edge-retire");
  assert.equal(boxes.steps.filter(({ name }) => name === "edge-retire").length, 1);
});

test("a later up takes back what stayed, deletes nothing, and then has nothing to change", async () => {
  const before = kept();
  await must("up");
  assert.deepEqual([kept(), changes.filter((change) => change.startsWith("delete"))], [before, []]);
  await assertSettled();
});
