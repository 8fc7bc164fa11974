/** init as most owners meet it: in a terminal, with no flags. */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readProfile } from "../../agent/profile/read.ts";
import { sshKey } from "../../infra/settings/keys.ts";
import { DOORMAN } from "../../rehearsal/support/demo.ts";
import { serveMail } from "../../rehearsal/support/mail-servers.ts";
import { Newcomer, openAccounts, PASSPHRASE, PUBLIC_KEY } from "../../rehearsal/support/newcomer.ts";
import { serveWebhook } from "../../rehearsal/support/notify-services.ts";
import { commit } from "../../rehearsal/support/scratch.ts";
import { inTerminal, KEYS } from "../../rehearsal/support/terminal.ts";
import { freePort } from "../processes.ts";

const { enter, down, interrupt, clearLine } = KEYS;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour starts with one.
const COLOUR = /\x1b\[[39]\dm/;

const startIn = (ada, flags, env = {}) => inTerminal([DOORMAN, "init", ada.clone, ...flags], { ...ada.env, ...env });

test("the shortest path asks eight things, ends with doctor, and runs up", async () => {
  const { github, hetzner, tokens, urls, flags } = await openAccounts();
  github.users.set("grace", { name: "Grace", bio: "Compilers" });
  github.repositories.set("grace/cobol", { folder: commit({ "README.md": "COBOL" }) });
  for (const type of hetzner.serverTypes.filter(({ name }) => /^(cx|cax)/.test(name)))
    type.locations[0].available = false;
  const ada = new Newcomer();
  // Deploying has tests of its own. This notes only what it would have been given.
  const pulumi =
    '[ "$1" != up ] || exec echo "$* with $PULUMI_CONFIG_PASSPHRASE" >"$HOME/up"\nexec "$REAL_PULUMI" "$@"';
  writeFileSync(join(ada.home, "bin/pulumi"), `#!/bin/sh\n${pulumi}\n`);
  const slack = await serveWebhook("Slack");

  const { answer, status, output } = startIn(ada, flags);
  await answer("Choose a passphrase", PASSPHRASE + enter);
  await answer("The passphrase again", PASSPHRASE + enter);
  await answer("drafted from", enter);
  await answer("◆  GitHub user", `grace${enter}`);
  await answer("The site's name", `chat.example.test${enter}`);
  await answer("permissionGroupKeys", "");
  await answer("Paste the Cloudflare", tokens.cloudflareToken + enter);
  await answer("Paste the Hetzner", tokens.hetznerToken + enter);
  await answer("cx23 in nbg1 at 5.99 EUR a month", "");
  await answer("On a second server, 11.98 EUR a month", "");
  await answer("On the edge itself, 5.99 EUR a month. Root there gains", down + enter);
  await answer("Paste the Anthropic", enter);
  await answer("How do you want to hear", down + enter);
  await answer("Paste its address", slack.url + enter);
  await answer("Has it arrived", enter);
  await answer(" ok, 0 failed, 0 could not", "");
  await answer("Run `pulumi up` now?", enter);
  assert.equal(await status, 0, output());

  assert.equal(ada.read("up"), `up --cwd ${ada.clone} --stack prod with ${PASSPHRASE}\n`);
  assert.deepEqual(await ada.config(), {
    ...{ hetznerToken: tokens.hetznerToken, cloudflareToken: tokens.cloudflareToken, notifyUrl: slack.url },
    ...{ hostname: "chat.example.test", profile: "profile", adminSshKeys: PUBLIC_KEY },
    ...{ office: "edge", location: "nbg1", edgeType: "cx23", officeType: "cx23" },
    rootSecret: ada.read("doorman-prod-root-secret.txt").trim(),
    ...urls,
  });
});

test("it tries each token, hides secrets, and goes on after Ctrl-C with nothing lost", async () => {
  const { github, hetzner, tailscale, tokens, urls, flags } = await openAccounts();
  github.users.set("grace", { name: "Grace", bio: "Compilers" });
  const ada = new Newcomer();
  const start = (env) => startIn(ada, flags, env);

  const first = start();
  await first.answer("Choose a passphrase", `short${enter}`);
  await first.answer("at least 12 characters", PASSPHRASE + enter);
  await first.answer("The passphrase again", `a slip${enter}`);
  await first.answer("The two differ", "");
  await first.answer("Choose a passphrase", PASSPHRASE + enter);
  await first.answer("The passphrase again", PASSPHRASE + enter);
  await first.answer("nobody can make it again", "");
  await first.answer("drafted from", interrupt);
  assert.equal(await first.status, 130);
  const rootSecret = ada.read("doorman-prod-root-secret.txt").trim();

  const second = start();
  await second.answer("The stack's passphrase", `wrong${enter}`);
  await second.answer("not this stack's passphrase", "");
  await second.answer("The stack's passphrase", PASSPHRASE + enter);
  await second.answer("drafted from", enter);
  await second.answer("◆  GitHub user", `grase${enter}`);
  await second.answer("no such user", "");
  await second.answer("drafted from", enter);
  await second.answer("◆  GitHub user", `https://github.com/grace/${enter}`);
  await second.answer("The site's name", `localhost${enter}`);
  await second.answer("must be a host name", `${clearLine}chat.exmaple.test${enter}`);
  await second.answer("Paste the Cloudflare", tokens.hetznerToken + enter);
  await second.answer("looks like hetznerToken", "wrongCanary".padEnd(40, "0") + enter);
  await second.answer("cloudflareToken is wrong", "");
  await second.answer("Paste another", enter);
  await second.answer("◆  Paste the Cloudflare", tokens.cloudflareToken + enter);
  await second.answer("no zone that holds", "");
  await second.answer("Correct the site's name", down + enter);
  await second.answer("◆  The site's name", `${clearLine}chat.example.test${enter}`);
  hetzner.readOnly = true;
  await second.answer("Paste the Hetzner", tokens.cloudflareToken + enter);
  await second.answer("must be 64 letters", tokens.hetznerToken + enter);
  await second.answer("token_readonly", "");
  hetzner.readOnly = false;
  await second.answer("Try this one again", down + enter);
  await second.answer("Where shall the secretary run", interrupt);
  assert.equal(await second.status, 130);

  const third = start({ NO_COLOR: "1", PULUMI_CONFIG_PASSPHRASE: PASSPHRASE });
  await third.answer("another server type", down.repeat(3) + enter);
  await third.answer("cax11 (Arm) in hel1", down.repeat(5) + enter);
  await third.answer("at home, 6.49 EUR", down.repeat(2) + enter);
  const [user, host] = ["user", "host"].map((seed) => sshKey(Buffer.alloc(32, seed)));
  writeFileSync(join(ada.home, ".ssh/nas"), user.privateKey);
  const home = {
    officeSsh: `ada@127.0.0.1:${await freePort()}`,
    officeHostKey: host.publicKey,
    officeTailnetAddress: "100.64.7.7",
  };
  await third.answer("Its user and address", home.officeSsh + enter);
  await third.answer("private key", `~/.ssh/nas${enter}`);
  await third.answer("ssh_host_ed25519_key.pub", home.officeHostKey + enter);
  await third.answer("prints there", home.officeTailnetAddress + enter);
  await third.answer("Paste the Tailscale", ` ${tailscale.client.secret} ${enter}`);
  await third.answer("May it narrow", "n");
  await third.answer("Paste the Anthropic", tokens.anthropicKey + enter);

  // A test that does not arrive, one that cannot be sent, and one that does.
  const [slack, mail] = [await serveWebhook("Slack"), await serveMail()];
  await third.answer("How do you want to hear", down + enter);
  await third.answer("Paste its address", slack.url + enter);
  await third.answer("Has it arrived", "n");
  const typed = (key, isFirst) => (isFirst ? mail.settings[key] : "") + enter;
  for (const isFirst of [true, false]) {
    await third.answer("How do you want to hear", enter);
    await third.answer("◆  Its SMTP server", typed("smtpServer", isFirst));
    await third.answer("◆  Its IMAP server", typed("imapServer", isFirst));
    await third.answer("◆  Its login", typed("mailUser", isFirst));
    await third.answer("◆  Its password", (isFirst ? "wrongCanary" : mail.settings.mailPassword) + enter);
    await third.answer("◆  Your own address", typed("ownerEmail", isFirst));
    await third.answer(isFirst ? "Keep these settings" : "Has it arrived", enter);
  }
  assert.match(third.output(), /could not be sent: Could not log in/);
  assert.match((await slack.shown()).join(), /^Doorman: a test/);
  assert.deepEqual(
    (await mail.mailbox(mail.owner)).map(({ subject }) => subject),
    ["Doorman: a test"],
  );
  assert.equal(await third.status, 0, third.output());
  assert.match(third.output(), /FAILED +tailnet.*FAILED +office.*Put right what failed/s);
  assert.doesNotMatch(ada.read("arguments"), /^up /m);

  assert.deepEqual(await ada.config(), {
    ...tokens,
    tailscaleToken: tailscale.client.secret,
    rootSecret,
    hostname: "chat.example.test",
    profile: "profile",
    adminSshKeys: PUBLIC_KEY,
    narrowTailnetWildcard: "false",
    ...{ office: "separate", location: "hel1", edgeType: "cax11", officeType: "cax11" },
    ...{ ...home, officeSshKey: user.privateKey.trim() },
    ...mail.settings,
    ...urls,
  });
  assert.equal(readProfile(join(ada.clone, "profile")).profile.name, "Grace");
  const visible = first.output() + second.output() + third.output() + ada.read("arguments");
  assert.doesNotMatch(visible, new RegExp(`Canary|${rootSecret}`));
  assert.match(second.output(), COLOUR);
  assert.doesNotMatch(third.output(), COLOUR);
});
