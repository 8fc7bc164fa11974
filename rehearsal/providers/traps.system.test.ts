/** Naive programs on the real engine. Unless the stand-ins punish these, the lifecycle tests prove little. */
import assert from "node:assert/strict";
import { test } from "node:test";
import * as cloudflare from "@pulumi/cloudflare";
import { local } from "@pulumi/command";
import * as hcloud from "@pulumi/hcloud";
import { LocalWorkspace } from "@pulumi/pulumi/automation/index.js";
import * as tailscale from "@pulumi/tailscale";
import { sshKey } from "../../infra/settings/keys.ts";
import { recordedStack } from "../support/recorded-stack.ts";
import { ZONE } from "./cloudflare.ts";

const clouds = await recordedStack();
const { stack, hetzner, changes } = clouds;

/** Runs `up` on a stack of that name, and gives the changes that reached the stand-ins. */
async function up(stackName, program, options = {}) {
  const workspace = { workDir: stack.folder, envVars: { ...stack.variables, PULUMI_STACK: stackName } };
  const args = { stackName, projectName: "doorman", program: async () => void program() };
  changes.length = 0;
  await (await LocalWorkspace.createOrSelectStack(args, workspace)).up(options);
  return [...changes];
}

test("a server that is adopted with its first-boot settings cannot be imported, and with its network loses its address", async () => {
  const place = { location: "fsn1", labels: {} };
  const [ipv4, ipv6] = ["ipv4", "ipv6"].map((type) =>
    hetzner.primaryIps.add({ ...place, name: type, type, autoDelete: false, deleteProtection: false, ipAddress: "" }),
  );
  const key = hetzner.sshKeys.add({ name: "key", labels: {}, publicKey: sshKey(Buffer.alloc(32)).publicKey });
  const args = {
    ...place,
    name: "kept",
    serverType: "cx23",
    image: "debian-13",
    userData: "#cloud-config",
    sshKeys: [key.id],
    publicNets: [{ ipv4Enabled: true, ipv4: Number(ipv4.id), ipv6Enabled: true, ipv6: Number(ipv6.id) }],
  };
  const { id } = await hetzner.kinds["hcloud:index/server:Server"].create(args, "kept");
  const adopt = (ignoreChanges) => () => {
    const provider = new hcloud.Provider("hetzner", { token: hetzner.token });
    new hcloud.Server("kept", args, { provider, import: id, ignoreChanges });
  };
  await assert.rejects(up("server", adopt([])), /may not be replaced/);
  await up("server", adopt(["userData", "sshKeys"]));
  assert.deepEqual(hetzner.primaryIps.all, []);
});

test("a record that is imported by a stack which already holds it is deleted", async () => {
  const record = (options) => () => {
    const provider = new cloudflare.Provider("cloudflare", { apiToken: clouds.cloudflare.token });
    const args = { zoneId: ZONE.id, name: ZONE.name, type: "A", content: "203.0.113.1", ttl: 1, proxied: true };
    new cloudflare.DnsRecord("site", args, { provider, ...options });
  };
  await up("record", record({}));
  const [{ id }] = clouds.cloudflare.records.all;
  await up("record", record({ import: `${ZONE.id}/${id}` }));
  assert.deepEqual(clouds.cloudflare.records.all, []);
});

test("a command with a new trigger installs and then uninstalls", async () => {
  const service = (version) => () =>
    new local.Command("service", { create: ":", delete: ":", triggers: [version], addPreviousOutputInEnv: false });
  await up("command", service(1));
  assert.deepEqual(await up("command", service(2)), ["create Command service", "delete Command service"]);
});

test("a policy overwrites the owner's, and a reusable key is made anew once it has expired", async () => {
  const acl = '{ "tagOwners": { "tag:edge": ["autogroup:admin"] } }';
  const tailnet = () => {
    const provider = new tailscale.Provider("tailscale", { apiKey: clouds.tailscale.token });
    const policy = new tailscale.Acl("policy", { acl, overwriteExistingContent: true }, { provider });
    const args = { tags: ["tag:edge"], reusable: true, preauthorized: true, description: "" };
    new tailscale.TailnetKey("edge", args, { provider, dependsOn: policy });
  };
  clouds.tailscale.policy = `// The owner's.\n${clouds.tailscale.policy}`;
  await up("tailnet", tailnet);
  assert.equal(clouds.tailscale.policy, acl);
  for (const { id } of clouds.tailscale.keys.all) clouds.tailscale.keys.remove(id);
  assert.deepEqual(await up("tailnet", tailnet, { refresh: true }), ["create TailnetKey edge"]);
});
