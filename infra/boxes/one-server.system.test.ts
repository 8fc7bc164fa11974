/** The office on the edge, for an owner with no Tailscale account. Each test starts where the one before it ended. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { Ledger } from "../../agent/secretary/gateway/ledger.ts";
import { openStore } from "../../agent/secretary/store/store.ts";
import { recordedStack } from "../../rehearsal/support/recorded-stack.ts";
import { withPack } from "../../scripts/preview/pulumi.ts";

const { stack, hetzner, tailscale, boxes, changes, settings } = await recordedStack({ office: "edge" });
await stack.pulumi("config", "rm-all", "tailscaleToken", "anthropicKey");
const policy = tailscale.policy;
const server = (role) => hetzner.servers.all.find(({ name }) => name.endsWith(role));
const storeOn = (role) => openStore(boxes.databaseOn(server(role).ipv4Address));
const visitorsOn = (role) => storeOn(role).prepare("SELECT group_concat(visitor) AS seen FROM calls").get().seen;
const sent = (step, file) => boxes.steps.findLast(({ name }) => name === step).files[file];
const secretary = () => JSON.parse(sent("office-secretary", "secretary.json"));

async function succeeds(run) {
  const { ok, output } = await run;
  assert.ok(ok, output);
  return output;
}

test("up needs one server, no tailnet and no model key, and passes the policy pack", async () => {
  const output = await succeeds(
    withPack("up", "rehearsal", stack.folder, { ...stack.variables, HOME: stack.folder, USER: "rehearsal" }),
  );
  assert.match(output, /anthropicKey is not set/);
  assert.deepEqual([hetzner.servers.all.length, hetzner.firewalls.all.length], [1, 2]);
  assert.deepEqual([tailscale.policy, tailscale.keys.all], [policy, []]);
  assert.deepEqual([secretary().listen.host, secretary().upstream.apiKey], ["127.0.0.1", undefined]);
  assert.match(sent("edge-check", "values.sh"), /^MODEL=''$/m);
  // Each agent would otherwise take away the other's release.
  const place = (step) => sent(step, "values.sh").match(/^(AGENT_HOME|UPLOADS)=.*/gm);
  assert.equal(new Set([...place("edge-doorman"), ...place("office-secretary")]).size, 4);
});

test("the model's key can come later, and goes to the secretary alone", async () => {
  await stack.set({ anthropicKey: settings.anthropicKey });
  changes.length = 0;
  await succeeds(stack.up());
  assert.deepEqual(
    changes.sort(),
    ["edge-check", "office-secretary", "office-visit"].map((step) => `update Command ${step}`),
  );
  const holders = boxes.steps.filter(({ files }) => JSON.stringify(files).includes(settings.anthropicKey));
  assert.deepEqual(
    holders.map(({ name }) => name),
    ["office-secretary"],
  );
  assert.match(sent("edge-check", "values.sh"), /^MODEL='model'$/m);
});

test("`rebuild-edge` stops if it cannot save the data, and otherwise restores it and names what to replace", async () => {
  new Ledger(storeOn("edge"), { day: 1e9, month: 1e9 }).reserve("grace", "m", 1000, new Date());
  const [old, { ownerToken }] = [server("edge"), secretary()];
  boxes.down.add(old.ipv4Address);
  const refused = await stack.doorman(["rebuild-edge", "--yes"]);
  boxes.down.clear();
  assert.deepEqual([refused.ok, server("edge")], [false, old]);
  assert.match(refused.output, /could not be saved, so nothing was changed.*DOORMAN_SKIP_BACKUP=1/s);

  const output = await succeeds(stack.doorman(["rebuild-edge", "--yes"]));
  assert.match(output, /Restored\..*\n {2}- anthropicKey: revoke[^\n]*\n/s);
  assert.doesNotMatch(output, /mailPassword|calendars|Canary/);
  assert.notEqual(server("edge").id, old.id);
  assert.equal(visitorsOn("edge"), "grace");
  assert.notEqual(secretary().ownerToken, ownerToken);
});

test("moving to two servers takes a destroy, which saves the data before it clears the edge", async () => {
  const edge = server("edge");
  await stack.set({ office: "separate", tailscaleToken: tailscale.token });
  changes.length = 0;
  const refused = await stack.up();
  assert.deepEqual([refused.ok, changes], [false, []]);
  assert.match(refused.output, /office cannot move.*pulumi destroy.*doorman restore/);

  await succeeds(stack.destroy());
  assert.deepEqual(
    boxes.steps.slice(-2).map(({ name }) => name),
    ["snapshot", "edge-retire"],
  );
  assert.match(await succeeds(stack.up()), /doorman restore/);
  await succeeds(stack.doorman(["restore"]));
  assert.deepEqual([server("edge").id, visitorsOn("office")], [edge.id, "grace"]);
});
