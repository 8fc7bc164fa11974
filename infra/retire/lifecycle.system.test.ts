/** One deployment's life on the real engine. Each test starts where the one before it ended. */

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { constants, gunzipSync } from "node:zlib";
import { parse } from "yaml";
import { Ledger } from "../../agent/secretary/gateway/ledger.ts";
import { openStore } from "../../agent/secretary/store/store.ts";
import { ZONE } from "../../rehearsal/providers/cloudflare.ts";
import { recordedStack } from "../../rehearsal/support/recorded-stack.ts";
import { scratch } from "../../rehearsal/support/scratch.ts";
import { deriveKeys } from "../settings/keys.ts";
import { loginTo } from "../settings/plan.ts";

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
const server = (role) => hetzner.servers.all.find(({ name }) => name.endsWith(role));
const officeStore = () => openStore(boxes.databaseOn(server("office").ipv4Address));
const calls = () =>
  officeStore()
    .prepare("SELECT visitor FROM calls ORDER BY id")
    .all()
    .map(({ visitor }) => visitor);
const spend = (visitor) => new Ledger(officeStore(), { day: 1e9, month: 1e9 }).reserve(visitor, "m", 1000, new Date());
let printed = "";

async function must(operation) {
  changes.length = 0;
  const { ok, output } = await stack[operation]();
  printed += output;
  assert.ok(ok, output);
  return output;
}

async function doorman(args, typed = "") {
  const { ok, output } = await stack.doorman(args, typed);
  assert.ok(ok, output);
  return output;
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
    boxes.steps
      .map(({ name }) => name)
      .filter((name) => name !== "office-backups")
      .slice(-2),
    ["edge-check", "office-visit"],
  );
  assert.deepEqual(JSON.parse(await stack.pulumi("stack", "output", "--json")), {
    siteUrl: "https://ada.example.test",
    ircUrl: "ircs://irc.ada.example.test:6697/#lobby",
    edgeAddress: server("edge").ipv4Address,
    officeAddress: server("office").ipv4Address,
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
  const secrets = [
    ...given,
    ...hostKeys,
    line(keys.ssh.edge.deploy),
    line(keys.ssh.office.deploy),
    keys.edgeToken,
    keys.archive.key,
  ];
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

test("a profile edit takes at most three steps, all on the edge, and leaves Ergo alone", async () => {
  const profile = scratch();
  cpSync(settings.profile, profile, { recursive: true });
  const text = readFileSync(join(profile, "profile.yaml"), "utf8");
  const edited = text
    .replace(/^headline: .*/m, "headline: Now for hire")
    .replace(/source: \.\./, `source: ${join(settings.profile, "..")}`);
  writeFileSync(join(profile, "profile.yaml"), edited);
  await stack.set({ profile });
  await must("up");
  const steps = changes.filter((change) => change.includes(" Command "));
  assert.deepEqual(
    steps.sort(),
    ["check", "doorman", "site"].map((step) => `update Command edge-${step}`),
  );
});

test("after 91 days, with both tailnet keys spent and forgotten, refresh and up change nothing", async () => {
  await stack.set({ tailscaleToken: tailscale.pass91Days() });
  // A refresh uses the token in the state, so an `up` has to put the new one there.
  await must("up");
  assert.deepEqual(
    changes.filter((change) => !change.startsWith("update Command tailnet-")),
    [],
  );
  await must("refresh");
  await assertSettled();
});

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
  await stack.set({ rootSecret: "another-root-secret-0123456789abcdef", sshPort: "2200", officeType: "cpx11" });
  changes.length = 0;
  const { ok, output } = await stack.up();
  assert.deepEqual([ok, changes], [false, []]);
  assert.match(output, /rootSecret is not the one.*sshPort cannot change.*back to 2222/s);
  assert.match(output, /cpx11 is not sold in fsn1/);
  await stack.set({ rootSecret: settings.rootSecret, sshPort: "2222", officeType: "cx23" });
});

test("a change that would replace a server is refused, with the way out", async () => {
  await stack.set({ location: "hel1", edgeType: "cax11" });
  changes.length = 0;
  const { ok, output } = await stack.up();
  assert.deepEqual([ok, changes], [false, []]);
  assert.match(output, /Another location would replace .* Set location back to fsn1/);
  assert.match(output, /cax11 has another kind of processor, so it would replace .*-edge\. Set edgeType back to cx23/);
  await stack.set({ location: "fsn1", edgeType: "cx23" });
});

test("`doorman backup` saves an archive that shows nothing of the data, and opens again", async () => {
  spend("visitorCanary");
  const [archive, database] = [join(scratch(), "saved"), join(scratch(), "saved.db")];
  await doorman(["backup", "--output", archive]);
  // The snapshot is gzipped, so plain text would be missing even from an archive that was not encrypted.
  const bytes = readFileSync(archive);
  const unpacked = [...bytes.keys()]
    .filter((at) => bytes[at] === 0x1f && bytes[at + 1] === 0x8b)
    .map((at) => {
      try {
        return gunzipSync(bytes.subarray(at, at + 1000), { finishFlush: constants.Z_SYNC_FLUSH });
      } catch {
        return "";
      }
    });
  assert.doesNotMatch([bytes, ...unpacked].join(), /visitorCanary|SQLite/);
  await doorman(["restore", archive, "--extract", database]);
  assert.equal(openStore(database).prepare("SELECT visitor FROM calls").get().visitor, "visitorCanary");
});

test("a failed backup stops the destroy while all still runs, and purge refuses a deployed stack", async () => {
  const running = () => [hetzner.servers.all, hetzner.firewalls.all, cloudflare.records.all, tailscale.devices.all];
  const before = running();
  boxes.down.add(server("office").ipv4Address);
  const { ok, output } = await stack.destroy();
  boxes.down.clear();
  assert.ok(!ok, output);
  assert.match(output, /could not be saved.*i\/o timeout.*DOORMAN_SKIP_BACKUP=1 pulumi destroy/s);
  assert.deepEqual(running(), before);
  assert.ok(!boxes.steps.some(({ name }) => name === "edge-retire"));
  assert.match((await stack.doorman(["purge", "--yes"])).output, /is deployed. Run `pulumi destroy` first/);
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
  assert.deepEqual(
    boxes.steps.slice(-2).map(({ name }) => name),
    ["snapshot", "edge-retire"],
  );
  assert.match((await stack.doorman(["backup"])).output, /The stack rehearsal is retired/);
  assert.equal(boxes.steps.filter(({ name }) => name === "edge-retire").length, 1);
});

test("a later up takes back what stayed, deletes nothing, and then has nothing to change", async () => {
  const before = kept();
  assert.match(await must("up"), /starts empty.*doorman restore --stack rehearsal '.*Z\.backup'/);
  assert.deepEqual([kept(), changes.filter((change) => change.startsWith("delete"))], [before, []]);
  await assertSettled();
});

test("`doorman restore` brings the destroy's backup into the new office, beside what that has spent", async () => {
  spend("newcomer");
  await doorman(["restore"]);
  assert.deepEqual(calls(), ["visitorCanary", "newcomer"]);
});

test("`doorman rebuild-edge` keeps the address and the office, and nothing that the old edge knew", async () => {
  const [edge, office] = [server("edge"), server("office")];
  const edgeDevices = () => tailscale.devices.all.filter(({ tags }) => tags.includes("tag:doorman-rehearsal-edge"));
  const [stolenDevice] = edgeDevices();
  const stolenCertificates = cloudflare.certificates.all;
  boxes.steps.length = 0;
  await doorman(["rebuild-edge"], "doorman-rehearsal\n");

  assert.notEqual(server("edge").id, edge.id);
  assert.deepEqual([server("edge").primaryIps, server("office"), calls().length], [edge.primaryIps, office, 2]);
  assert.deepEqual(
    edgeDevices().map(({ id }) => id === stolenDevice.id),
    [false],
  );
  assert.deepEqual(
    cloudflare.certificates.all.map((one) => stolenCertificates.includes(one)),
    [false],
  );
  assert.ok(!boxes.steps.some(({ name }) => name === "edge-retire"));
  const sent = JSON.stringify(boxes.steps.map(({ name, files }) => name === "office-secretary" && files));
  assert.ok(sent.includes(deriveKeys(settings.rootSecret, 2).edgeToken));
  for (const stolen of [keys.edgeToken, keys.ircPassword("doorman"), keys.ircPassword("secretary")])
    assert.ok(!JSON.stringify(boxes.steps).includes(stolen));
  const login = { ...loginTo("edge", { sshPort: 2222 } as never, keys), host: edge.ipv4Address };
  await assert.rejects(boxes.answer(login, "true", Buffer.alloc(0)), /host key mismatch/);
  const { hostKey } = loginTo("edge", { sshPort: 2222 } as never, deriveKeys(settings.rootSecret, 2));
  await assert.rejects(boxes.answer({ ...login, hostKey }, "true", Buffer.alloc(0)), /unable to authenticate/);
});

test("servers that were deleted by hand are named, and made again after a refresh", async () => {
  const address = server("edge").ipv4Address;
  for (const { id } of hetzner.servers.all) await hetzner.deleteServer(id);
  const { ok, output } = await stack.up();
  assert.ok(!ok, output);
  assert.match(output, /was deleted outside Pulumi.*pulumi up --refresh/);
  await must("refresh");
  assert.match(await must("up"), /doorman restore/);
  assert.equal(server("edge").ipv4Address, address);
  assert.equal(tailscale.devices.all.filter(({ tags }) => tags.length > 0).length, 2);
});

test("a destroy gets past servers that were deleted by hand, with a refresh", async () => {
  for (const { id } of hetzner.servers.all) await hetzner.deleteServer(id);
  assert.match((await stack.destroy()).output, /not_found/);
  await stack.pulumi("destroy", "--yes", "--skip-preview", "--refresh");
  assert.deepEqual(names(hetzner.firewalls), ["base"]);
});

test("`doorman purge` asks first, then leaves only what is the owner's", async () => {
  const unlabelled = { name: "mine", labels: { doorman: "another" }, publicKey: "" };
  const theirs = [
    hetzner.sshKeys.add(unlabelled),
    cloudflare.records.add({
      zoneId: ZONE.id,
      name: "ada.example.test",
      type: "TXT",
      content: "mine",
      ttl: 1,
      proxied: false,
    }),
    cloudflare.certificates.add({
      ...cloudflare.certificates.all[0],
      hostnames: ["ada.example.test", "*.example.test"],
    }),
  ];
  const shared = cloudflare.rulesets.all.find(({ phase }) => phase === "http_request_firewall_custom");
  const rule = { ...shared.rules[0], ref: "mine", description: "Mine" };
  cloudflare.rulesets.change(shared.id, { rules: [...shared.rules, rule] });
  const { servers, primaryIps, firewalls, sshKeys } = hetzner;
  const all = () =>
    [servers, primaryIps, firewalls, sshKeys, cloudflare.records, cloudflare.certificates].flatMap(({ all }) => all);

  const before = all();
  const refused = await stack.doorman(["purge"], "yes\n");
  assert.deepEqual([refused.ok, all()], [false, before]);
  assert.match(refused.output, /Primary IP doorman-rehearsal-ipv4.*Nothing was changed/s);

  await doorman(["purge"], "doorman-rehearsal\r\n");
  assert.deepEqual([all(), cloudflare.rulesets.all.flatMap(({ rules }) => rules)], [theirs, [rule]]);
  assert.equal(tailscale.policy, original.replace('"src": ["*"]', '"src": ["autogroup:member"]'));
});
