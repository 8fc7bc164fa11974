import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { commit, exampleProfile, scratch } from "../../rehearsal/support/scratch.ts";
import { makePlan } from "./plan.ts";

const GOOD = {
  hostname: "chat.example.com",
  profile: exampleProfile(),
  hetznerToken: "h".repeat(64),
  cloudflareToken: "c".repeat(40),
  tailscaleToken: "tskey-api-t",
  anthropicKey: "a".repeat(30),
  rootSecret: "r".repeat(32),
};
const STACK = { name: "Prod_1", projectFolder: import.meta.dirname, exposed: [] };
const plan = (changes, stack = {}) => makePlan({ ...GOOD, ...changes }, { ...STACK, ...stack });
const mistakes = (...args) =>
  plan(...args).then(
    () => [],
    (error) => error.list,
  );

test("seven settings are enough", async () => {
  const { settings } = await plan({});
  const { name, ircHostname, nick, dailyCap, monthlyCap, sshPort } = settings;
  assert.deepEqual(
    [name, ircHostname, nick, dailyCap, monthlyCap, sshPort],
    ["doorman-prod-1", "irc.chat.example.com", "doorman", 2, 30, 2222],
  );
});

test("one server needs no Tailscale, and no layout needs the model's key", async () => {
  const without = { tailscaleToken: undefined, anthropicKey: undefined };
  assert.deepEqual(await mistakes({ ...without, office: " Edge" }), []);
  assert.match((await mistakes(without)).join("\n"), /^tailscaleToken is not set.*office set to edge.*$/);
  assert.match(
    (await mistakes({ office: "edge", officeSsh: "ada@nas" })).join("\n"),
    /^office is edge, and officeSsh.*$/,
  );
});

test("values are understood as people type them", async () => {
  const key = "ssh-ed25519 AAAAC3Nz ada@laptop";
  const cases = [
    ["hostname", ["Chat.Example.com.", " https://chat.example.com/page?x \n"], "chat.example.com"],
    ["hostname", ["bücher.example"], "xn--bcher-kva.example"],
    ["dailyCap", ["$1.50", "1.5", 1.5], 1.5],
    ["adminSshKeys", [`${key}\r\n`, JSON.stringify([key]), [key]], [key]],
    ["botFightMode", ["True", "yes", true], true],
    ["prices", ['{"m": {"input": 0.1, "output": "0.5"}}'], { m: { input: 0.1, output: 0.5 } }],
  ];
  for (const [setting, forms, expected] of cases) {
    for (const form of forms) assert.deepEqual((await plan({ [setting]: form })).settings[setting], expected);
  }
});

test("every mistake is listed at once, and no secret is repeated", async () => {
  const changes = {
    hostName: "x",
    hostname: 'a.example" or true',
    hetznerToken: "too-short-canary",
    cloudflareToken: undefined,
    tailscaleToken: "REPLACE_ME",
    adminSshKeys: "-----BEGIN OPENSSH PRIVATE KEY----- canary",
    sshPort: "6697",
    dailyCap: "1,50",
    nick: "Secretary",
    model: "claude-unpriced",
    profile: scratch({ "profile.yaml": "name: Ada" }),
  };
  const list = await mistakes(changes, { exposed: ["rootSecret"] });
  const expected = [
    /^hostName is not a setting. Did you mean hostname\?/,
    /^hostname must be a host name/,
    /^hetznerToken must be 64/,
    /^cloudflareToken is not set/,
    /^tailscaleToken is still a placeholder/,
    /^rootSecret is stored unencrypted/,
    /^adminSshKeys\[0\] must be the line in a .pub file/,
    /^sshPort is a port that doorman itself uses/,
    /^dailyCap must be an amount/,
    /^nick cannot be Secretary/,
    /^model claude-unpriced needs an entry in prices/,
    /profile.yaml:1: headline is missing/,
  ];
  assert.equal(list.length, expected.length, list.join("\n"));
  for (const [index, pattern] of expected.entries()) assert.match(list[index], pattern);
  assert.doesNotMatch(list.join(), /canary/);
});

test("a local repository is shipped only if it is marked public, and is a repository", async () => {
  const withRepo = (repo) =>
    mistakes({ profile: scratch({ "profile.yaml": JSON.stringify({ name: "A", headline: "B", repos: [repo] }) }) });
  const source = commit({ "folder/a": "" });
  assert.match((await withRepo(source)).join(), /is local. Mark it "public: true"/);
  assert.deepEqual(await withRepo({ source, public: true }), []);
  // Marking a folder public must not publish the repository that it happens to be in.
  for (const folder of [scratch(), join(source, "folder")]) {
    assert.match((await withRepo({ source: folder, public: true })).join(), /cannot be shipped/);
  }
});
