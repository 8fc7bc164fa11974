import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ZONE } from "../../rehearsal/providers/cloudflare.ts";
import { recordedStack } from "../../rehearsal/support/recorded-stack.ts";
import { EXAMPLE } from "../../rehearsal/support/scratch.ts";

const ownersRuleset = (phase) => ({
  zoneId: ZONE.id,
  name: "default",
  kind: "zone",
  phase,
  rules: [{ ref: "mine", enabled: true, expression: 'http.host eq "shop.example.test"', action: "block" }],
});

async function refusal({ stack, changes }) {
  const { ok, output } = await stack.up();
  assert.deepEqual([ok, changes], [false, []], output);
  return output;
}

test("the shipped Pulumi.prod.yaml stops with every placeholder listed", async () => {
  const world = await recordedStack();
  copyFileSync(join(EXAMPLE, "Pulumi.prod.yaml"), join(world.stack.folder, "Pulumi.rehearsal.yaml"));
  await world.stack.pulumi("config", "set", "anthropicKey", "sk-ant-left-in-plain-text", "--plaintext");
  const output = await refusal(world);
  for (const setting of ["hostname", "profile", "hetznerToken", "cloudflareToken", "tailscaleToken", "rootSecret"]) {
    assert.match(output, new RegExp(`- ${setting} is still a placeholder`));
  }
  assert.match(output, /anthropicKey is stored unencrypted/);
});

test("every obstacle in the three clouds is listed before anything is made", async () => {
  const world = await recordedStack({
    hostname: "a.b.example.test",
    hetznerToken: "x".repeat(64),
    narrowTailnetWildcard: "false",
  });
  world.cloudflare.records.add({
    zoneId: ZONE.id,
    name: "a.b.example.test",
    type: "CNAME",
    content: "pages.example",
    ttl: 1,
  });
  world.cloudflare.rulesets.add(ownersRuleset("http_config_settings"));
  const irc = { zoneId: ZONE.id, name: "irc.a.b.example.test", type: "A", content: "192.0.2.9", ttl: 1 };
  world.cloudflare.records.add({ ...irc, comment: "Managed by doorman-old" });
  const output = await refusal(world);
  const obstacles = [
    /A look-up with hetznerToken failed.*unable to authenticate/,
    /certificate does not cover a.b.example.test/,
    /a.b.example.test is in use \(CNAME pages.example\)/,
    /belongs to the deployment doorman-old. Set name to that/,
    /TLS mode, flexible, cannot reach us/,
    /Line 4 of the tailnet's policy/,
  ];
  for (const obstacle of obstacles) assert.match(output, obstacle);
});

test("at the apex, the owner's records and rules survive up and destroy, and our missing rule is printed", async () => {
  const { stack, cloudflare } = await recordedStack({ hostname: "Example.Test." });
  const mail = cloudflare.records.add({
    zoneId: ZONE.id,
    name: ZONE.name,
    type: "MX",
    content: "mail.example",
    ttl: 1,
  });
  const theirs = cloudflare.rulesets.add(ownersRuleset("http_request_firewall_custom"));
  const emptied = cloudflare.rulesets.add({
    ...ownersRuleset("http_ratelimit"),
    name: "From the dashboard",
    rules: [],
  });
  const { ok, output } = await stack.up();
  assert.ok(ok, output);
  assert.match(output, /http_request_firewall_custom, so we leave it alone. Add this one: .*managed_challenge/);
  assert.ok((await stack.destroy()).ok);
  assert.deepEqual([cloudflare.records.get(mail.id), cloudflare.rulesets.get(theirs.id)], [mail, theirs]);
  assert.equal(cloudflare.rulesets.get(emptied.id).rules.length, 1);
});
