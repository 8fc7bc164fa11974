/** What a first real deployment may meet, each on the real engine. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { compilePolicy } from "../../rehearsal/providers/tailscale-policy.ts";
import { recordedStack } from "../../rehearsal/support/recorded-stack.ts";

const billed = ({ hetzner }) => [...hetzner.servers.all, ...hetzner.primaryIps.all].map(({ name }) => name);
const testsIn = ({ tailscale }) => tailscale.policy.match(/"deny"/g)?.length ?? 0;

async function succeeds(run) {
  const { ok, output } = await run;
  assert.ok(ok, output);
  return output;
}

async function fails(run, saying) {
  const { ok, output } = await run;
  assert.ok(!ok, output);
  assert.match(output, saying);
}

test("a server that cannot be bought after all leaves nothing billed, and a plain up then works elsewhere", async () => {
  const world = await recordedStack({ officeType: "cx33" });
  const { stack, hetzner, cloudflare, boxes } = world;
  // First the edge is refused, and then the office once the edge has been bought.
  for (const refused of ["fsn1", "cx33"]) {
    hetzner.refusing.clear();
    hetzner.refusing.add(refused);
    await fails(
      stack.up(),
      /was given back.*nbg1 at 5.99 EUR a month: pulumi config set-all .*location=nbg1 .*officeType=cx23/s,
    );
    assert.deepEqual([billed(world), cloudflare.records.all, cloudflare.rulesets.all, boxes.steps], [[], [], [], []]);
  }
  await stack.set({ location: "hel1", edgeType: "cax11", officeType: "cax11" });
  await succeeds(stack.up());
  assert.deepEqual(
    hetzner.servers.all.map(({ location, serverType }) => `${serverType} ${location}`),
    ["cax11 hel1", "cax11 hel1"],
  );

  // What was there before the run is never given back.
  const before = billed(world).filter((name) => !name.includes("office"));
  await succeeds(stack.destroy());
  hetzner.refusing.add("cax11");
  await fails(stack.up(), /is listed:\s+cx23 in hel1 .* --plaintext location=hel1 --plaintext officeType=cx23\n/);
  assert.deepEqual(billed(world).sort(), before.sort());
});

test("`rebuild-edge` deletes nothing until the new edge is on sale", async () => {
  const world = await recordedStack();
  const { stack, hetzner, tailscale, cloudflare } = world;
  await succeeds(stack.up());
  const all = () => [hetzner.servers.all, tailscale.devices.all, cloudflare.certificates.all];
  const before = all();
  for (const place of hetzner.serverTypes.find(({ name }) => name === "cx23").locations) place.available = false;
  await fails(stack.doorman(["rebuild-edge", "--yes"]), /cx23 is not sold in fsn1.*edgeType to one of cx33, cax11/);
  assert.deepEqual(all(), before);
  assert.doesNotMatch(await stack.pulumi("config"), /edgeGeneration/);

  await stack.set({ edgeType: "cax11" });
  await succeeds(stack.doorman(["rebuild-edge", "--yes"]));
  assert.deepEqual(hetzner.servers.all.map(({ serverType }) => serverType).sort(), ["cax11", "cx23"]);
});

test("a policy that Tailscale would refuse, or a zone that is not active, stops doctor and up before anything is made", async () => {
  const { stack, tailscale, cloudflare, changes } = await recordedStack();
  // The owner's own test holds only while their wildcard does.
  tailscale.policy = `{"tagOwners": {"tag:ci": []}, "grants": [{"src": ["*"], "dst": ["*"], "ip": ["*"]}],
    "tests": [{"src": "tag:ci", "accept": ["tag:ci:22"]}]}`;
  cloudflare.standing.status = "pending";
  await fails(stack.doorman(["doctor"]), /FAILED +tailnet +Tailscale would refuse .*tag:ci to tag:ci:22/);
  await fails(stack.up(), /Tailscale would refuse .*tag:ci to tag:ci:22.*is pending, not active/s);
  assert.deepEqual(changes, []);
});

test("an older tailnet that takes no test of a tag without devices gets our tests once the boxes have joined", async () => {
  const world = await recordedStack();
  const { stack, tailscale } = world;
  tailscale.testsNeedDevices = true;
  tailscale.policy = `{"acls": [{"action": "accept", "src": ["*"], "dst": ["*:*"]}],
    "ssh": [{"action": "check", "src": ["autogroup:members"], "dst": ["autogroup:self"], "users": ["root"]}]}`;
  await succeeds(stack.up());
  assert.equal(testsIn(world), 2);
  await succeeds(stack.destroy());
  // Or the owner could no longer save their policy.
  compilePolicy(tailscale.policy, []);
  await succeeds(stack.up());
  assert.equal(testsIn(world), 2);
});

test("an expired token does not stop a destroy, and an OAuth client does all that a token does", async () => {
  const world = await recordedStack();
  const { stack, tailscale } = world;
  await succeeds(stack.up());
  tailscale.pass91Days();
  await succeeds(stack.destroy());
  assert.deepEqual([billed(world).filter((name) => name.includes("office")), tailscale.devices.all.length], [[], 2]);

  await stack.set({ tailscaleToken: tailscale.client.secret });
  assert.doesNotMatch((await succeeds(stack.up())) + (await stack.pulumi("stack", "export")), /Canary/);
  assert.equal(tailscale.devices.all.length, 2);
  const [spent] = tailscale.keys.all;
  const [, theirs] = [spent.tags, ["tag:ci"]].map((tags) => tailscale.keys.add({ ...spent, tags, invalid: false }));
  await succeeds(stack.destroy());
  assert.deepEqual([tailscale.devices.all, tailscale.keys.all.filter(({ invalid }) => !invalid)], [[], [theirs]]);
  await succeeds(stack.doorman(["purge", "--yes"]));
  assert.doesNotMatch(tailscale.policy, /tag:doorman/);
});

test("neither the owner's shell variables nor a cloud's passing faults break up", async () => {
  const { stack, hetzner, changes } = await recordedStack();
  const names = ["OAUTH_CLIENT_ID", "OAUTH_CLIENT_SECRET", "IDENTITY_TOKEN"].flatMap((name) => [
    name,
    `TAILSCALE_${name}`,
  ]);
  for (const name of [...names, "TAILSCALE_API_KEY", "TAILSCALE_AUDIENCE", "TAILSCALE_TAILNET"])
    stack.variables[name] = "of-another-project";
  Object.assign(stack.variables, { SSH_AUTH_SOCK: join(stack.folder, "gone"), TMPDIR: stack.folder });
  hetzner.hiccups.push("conflict", "rate_limit_exceeded", "bad_gateway", "timeout");
  await succeeds(stack.up());
  assert.deepEqual(hetzner.hiccups, []);
  changes.length = 0;
  await succeeds(stack.up());
  assert.deepEqual(changes, []);
});
