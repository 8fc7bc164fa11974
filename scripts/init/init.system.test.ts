/** init by flags, with the real Pulumi CLI on the file backend. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readProfile } from "../../agent/profile/read.ts";
import { digest, writeFiles } from "../../infra/boxes/files.ts";
import { ROOT } from "../../infra/package/root.ts";
import { Newcomer, openAccounts, PASSPHRASE, PUBLIC_KEY } from "../../rehearsal/support/newcomer.ts";
import { serveNtfy } from "../../rehearsal/support/notify-services.ts";
import { EXAMPLE, scratch } from "../../rehearsal/support/scratch.ts";
import { EXAMPLES, textIn } from "./files.ts";
import { TOKENS as GUIDES } from "./tokens.ts";

const { github, hetzner, tokens: TOKENS, urls, flags: accounts } = await openAccounts();
hetzner.serverTypes.find(({ name }) => name === "cx23").locations = [];
github.users.set("grace", { name: "Grace Höpper", bio: "Compilers:\r\nthe #1 kind", blog: "grace.example.com" });
github.repositories.set("grace/small", { description: "Small." });
github.repositories.set("grace/cobol", { description: "A language.", stars: 9 });
github.repositories.set("grace/fork", { description: "Not hers.", stars: 99, fork: true });
github.repositories.set("grace/bare", {});

const variables = { PASS: PASSPHRASE, CLOUDFLARE: TOKENS.cloudflareToken, TAILSCALE: TOKENS.tailscaleToken };
const everything = (user) => [
  ...["--backend", "local", "--passphrase", "env:PASS", "--root-secret-file", "~/copy"],
  ...["--hostname", "https://Chat.Example.test/", "--github", user, ...accounts],
  ...["--hetzner-token", "file:~/hetzner", "--cloudflare-token", "env:CLOUDFLARE"],
  ...["--tailscale-token", "env:TAILSCALE", "--anthropic-key", "-"],
  ...["--ssh-key", "~/.ssh/id_ed25519.pub", "--narrow-tailnet"],
];
const contents = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => [name, readFileSync(join(parentPath, name), "utf8")]);

function assertRefused({ status, stderr }, ...patterns) {
  assert.equal(status, 1, stderr);
  for (const pattern of patterns) assert.match(stderr, pattern);
  assert.doesNotMatch(stderr, /Canary|\n\s+at /);
}

// These tests follow one owner. Each starts where the one before it ended.
const ada = new Newcomer();
writeFiles(ada.home, { hetzner: `\ufeff${TOKENS.hetznerToken}\r\n` });
const initAll = (user = "@grace", ...more) =>
  ada.init([...everything(user), ...more], variables, `${TOKENS.anthropicKey}\n`);
const again = (...args) => ada.init(["--passphrase", "env:PASS", ...args], variables);
let firstSecret = "";

test("without a terminal, it lists all that is missing, says where tokens come from, and changes nothing", async () => {
  const before = contents(ada.home);
  const flags = ["backend", "passphrase", "root-secret-file", "github", "hostname", "tailscale-token", "ssh-key"];
  assertRefused(
    await ada.init([]),
    ...flags.map((flag) => new RegExp(`Missing --${flag}`)),
    /Read & Write/,
    /Zone WAF/,
  );
  assert.doesNotMatch((await ada.init(["--set", "office=edge"])).stderr, /tailscale|anthropic/i);
  assert.deepEqual(contents(ada.home), before);
});

test("wrong flags are listed at once, and a secret in the wrong place is not repeated", async () => {
  writeFiles(ada.home, { private: "-----BEGIN OPENSSH PRIVATE KEY-----\nkeyCanary\n" });
  const before = contents(ada.home);
  const flags = [
    ...["--hetzner-token", TOKENS.hetznerToken, "--cloudflare-token", `env:${TOKENS.cloudflareToken}`],
    ...["--tailscale-token", "env:CLOUDFLARE", "--anthropic-key", `file:${TOKENS.anthropicKey}`],
    ...["--set", "privateNotes=notesCanary", "--ssh-key", "~/private", "--root-secret-file", "copy"],
    ...["--backend", ["postgres://ada", "passwordCanary@localhost/state"].join(":"), "--resume", "missing.json"],
  ];
  assertRefused(
    await ada.init(flags, variables),
    /--hetzner-token: Give file:PATH/,
    /--cloudflare-token: That environment variable is empty/,
    /--tailscale-token: .*starts with tskey-api-/,
    /--anthropic-key: There is no such file/,
    /privateNotes is a secret/,
    /--ssh-key: That is a private key/,
    /--root-secret-file: Name a file outside the project/,
    /--backend: Pulumi.yaml would show its password/,
    /--resume: There is no such .json file/,
  );
  assert.deepEqual(contents(ada.home), before);
});

test("a run that stops halfway is finished by the next, with secrets only ever encrypted", async () => {
  const early = await initAll("grace", "--root-secret-file", "~/hetzner/copy");
  assertRefused(early, /copy cannot be written/);
  assert.match(early.stdout, /Creating the stack prod/);
  const stopped = await initAll("nobody");
  assertRefused(stopped, /GitHub has no such user\. Check the spelling/);
  firstSecret = ada.read("copy").trim();
  assert.match(firstSecret, /^[\da-f]{64}$/);
  assert.equal(statSync(join(ada.home, "copy")).mode & 0o777, 0o600);

  const { status, stdout, stderr } = await initAll();
  assert.equal(status, 0, stderr);
  assert.deepEqual(await ada.config(), {
    ...TOKENS,
    rootSecret: firstSecret,
    hostname: "chat.example.test",
    profile: "profile",
    adminSshKeys: PUBLIC_KEY,
    narrowTailnetWildcard: "true",
    ...{ location: "fsn1", edgeType: "cax11", officeType: "cax11" },
    ...urls,
  });
  const visible = [
    stopped.stdout,
    stdout,
    stderr,
    ada.read("arguments"),
    contents(ada.clone),
    contents(ada.env.PULUMI_HOME),
  ];
  assert.match(ada.read("arguments"), /config set rootSecret --secret/);
  assert.doesNotMatch(visible.join(), new RegExp(`Canary|${firstSecret}|REPLACE_ME`));
  assert.match(stderr, /Nothing would tell you of a request/);
  assert.match(stopped.stdout, /Saved hetznerToken/);
  assert.match(stdout, /cax11 \(Arm\) in fsn1 at 6.49 EUR.*ok +hetzner.*FAILED +requests.*\n {2}pulumi up\n/s);
  assert.ok(!`${stopped.stdout}${stdout}`.includes("\x1b"));
});

test("the draft from GitHub takes the example's place", () => {
  const { profile, repositories, github: user } = readProfile(join(ada.clone, "profile"));
  assert.deepEqual([user, repositories], ["grace", []]);
  const { name, headline, timeZone, contact, projects, notes } = profile;
  assert.deepEqual(
    { name, headline, timeZone, contact, projects, notes },
    {
      name: "Grace Höpper",
      headline: "Compilers: the #1 kind",
      timeZone: "Europe/Lisbon",
      contact: { email: undefined, phone: undefined, links: ["https://grace.example.com", `${github.url}/grace`] },
      projects: [
        { name: "cobol", summary: "A language.", url: `${github.url}/grace/cobol` },
        { name: "small", summary: "Small.", url: `${github.url}/grace/small` },
      ],
      notes: [],
    },
  );
});

test("a second run changes nothing, and flags that contradict the stack are refused", async () => {
  writeFiles(ada.home, { other: "another root secret, of over 32 characters\n" });
  const before = contents(ada.clone);
  assert.equal((await initAll()).status, 0);
  assertRefused(await again("--hostname", "other.example.com"), /hostname is already set to something else/);
  assertRefused(await again("--root-secret-file", "~/other"), /holds another root secret/);
  assertRefused(await ada.init([], { PULUMI_CONFIG_PASSPHRASE: "wrong" }), /not this stack's passphrase/);
  assertRefused(
    await again("--backend", "file://~/elsewhere", "--secrets-provider", "hashivault://key"),
    /init moves no state/,
    /change-secrets-provider/,
  );
  assert.deepEqual(contents(ada.clone), before);
  assert.equal(ada.read("copy").trim(), firstSecret);
});

test("a notifyUrl given by flag is sent one test, and is stored encrypted", async () => {
  const ntfy = await serveNtfy();
  for (const _ of ["once", "again"]) {
    const flags = ["--passphrase", "env:PASS", "--secret", "notifyUrl=env:NOTIFY"];
    const { status, stdout, stderr } = await ada.init(flags, { ...variables, NOTIFY: ntfy.url });
    assert.equal(status, 0, stderr);
    assert.doesNotMatch(stdout + stderr + ada.read("doorman/Pulumi.prod.yaml"), /Canary|Nothing would tell/);
  }
  assert.match((await ntfy.shown()).join("|"), /^Doorman: a test\n[^|]+$/);
});

test("with the state gone, the stack is made again around the same secrets, and a pasted token is encrypted", async () => {
  await ada.pulumi(["config", "set", "anthropicKey", "--plaintext"], TOKENS.anthropicKey);
  rmSync(ada.env.PULUMI_HOME, { recursive: true });
  const { status, stderr } = await again();
  assert.equal(status, 0, stderr);
  assert.match(stderr, /anthropicKey was stored unencrypted/);
  assert.doesNotMatch(ada.read("doorman/Pulumi.prod.yaml"), /Canary/);
  assert.partialDeepStrictEqual(await ada.config(), { ...TOKENS, rootSecret: firstSecret });
});

test("a retired stack that has lost its root secret gets the owner's copy, and never a new one", async () => {
  writeFiles(ada.clone, { "infra/index.ts": "" });
  await ada.pulumi(["destroy", "--yes", "--skip-preview"]);
  await ada.pulumi(["config", "rm-all", "rootSecret", "edgeType", "officeType", "location"]);
  assertRefused(await again("--root-secret-file", "~/new"), /a new root secret would not open its servers/);
  assert.equal(ada.read("new"), undefined);
  assert.equal((await again("--root-secret-file", "~/copy")).status, 0);
  // The defaults describe its servers, so it is offered no cheaper ones.
  const { rootSecret, edgeType } = await ada.config();
  assert.deepEqual([rootSecret, edgeType], [firstSecret, undefined]);

  rmSync(join(ada.clone, "Pulumi.prod.yaml"));
  assertRefused(await initAll(), /has been deployed, but .* does not hold its settings.*pulumi config refresh/);
  await ada.pulumi(["config", "refresh"]);
  assert.equal((await ada.config()).rootSecret, firstSecret);
});

test("a folder that holds something else is left alone", async () => {
  for (const [name, text, message] of [
    ["thesis.tex", "", /holds thesis.tex, and no doorman project/],
    ["Pulumi.yaml", "name: shop\n", /holds another Pulumi project/],
    ["package.json", '{"dependencies": {"react": "19"}}', /holds package.json/],
  ]) {
    const folder = scratch({ [name]: text });
    assertRefused(await ada.init([folder]), message);
    assert.deepEqual(contents(folder), [[name, text]]);
  }
});

test("the digests are those of the shipped examples", () => {
  const files = { "Pulumi.prod.yaml": ".", "profile.yaml": "profile", "about.md": "profile" };
  const digests = Object.entries(files).map(([name, folder]) => [name, digest(textIn(join(EXAMPLE, folder, name)))]);
  assert.deepEqual(EXAMPLES, Object.fromEntries(digests));
});

test("the manual names the Cloudflare permissions that init does", () => {
  const { guide } = GUIDES.cloudflareToken;
  const lists = guide.flatMap((line) => /^Zone permissions, (.*)/.exec(line)?.[1] ?? []);
  const filledIn = JSON.parse(new URL(/https:\S+/.exec(guide[0])[0]).searchParams.get("permissionGroupKeys"));
  assert.deepEqual([lists.length, filledIn.length, filledIn[0]], [2, 7, { key: "dns", type: "edit" }]);
  assert.ok(textIn(join(ROOT, "docs/deploying.md")).includes(lists.join(" ")));
});
