/** init as most owners meet it: in a terminal, with no flags. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { readProfile } from "../../agent/profile/read.ts";
import { DOORMAN } from "../../rehearsal/support/demo.ts";
import { GitHubStandIn } from "../../rehearsal/support/github.ts";
import { serveMail } from "../../rehearsal/support/mail-servers.ts";
import { Newcomer, PASSPHRASE, PUBLIC_KEY, TOKENS } from "../../rehearsal/support/newcomer.ts";
import { serveWebhook } from "../../rehearsal/support/notify-services.ts";
import { inTerminal, KEYS } from "../../rehearsal/support/terminal.ts";

const { enter, down, interrupt, clearLine } = KEYS;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour starts with one.
const COLOUR = /\x1b\[[39]\dm/;

test("it asks for everything, hides secrets, and goes on after Ctrl-C with nothing lost", async () => {
  const github = await new GitHubStandIn().start();
  after(() => github.stop());
  github.users.set("grace", { name: "Grace", bio: "Compilers" });
  const ada = new Newcomer();
  const start = (env = {}) =>
    inTerminal([DOORMAN, "init", ada.clone, "--set", `githubApiUrl=${github.url}`], { ...ada.env, ...env });

  const first = start();
  await first.answer("On this computer", enter);
  await first.answer("A passphrase", enter);
  await first.answer("Choose a passphrase", `short${enter}`);
  await first.answer("at least 12 characters", PASSPHRASE + enter);
  await first.answer("The passphrase again", `a slip${enter}`);
  await first.answer("The two differ", "");
  await first.answer("Choose a passphrase", PASSPHRASE + enter);
  await first.answer("The passphrase again", PASSPHRASE + enter);
  await first.answer("File for your copy", enter);
  await first.answer("Is it saved", enter);
  await first.answer("Nobody can make it again", "");
  await first.answer("Is it saved", interrupt);
  assert.equal(await first.status, 130);
  const rootSecret = ada.read("doorman-prod-root-secret.txt").trim();

  const second = start();
  await second.answer("The stack's passphrase", `wrong${enter}`);
  await second.answer("not this stack's passphrase", "");
  await second.answer("The stack's passphrase", PASSPHRASE + enter);
  await second.answer("File for your copy", enter);
  await second.answer("already in", enter);
  await second.answer("Is it saved", "y");
  await second.answer("drafted from", enter);
  await second.answer("◆  GitHub user", `grase${enter}`);
  await second.answer("no such user", "");
  await second.answer("drafted from", enter);
  await second.answer("◆  GitHub user", `https://github.com/grace/${enter}`);
  await second.answer("The site's name", `localhost${enter}`);
  await second.answer("must be a host name", `${clearLine}chat.example.com${enter}`);
  await second.answer("Read & Write", "");
  await second.answer("Paste the Hetzner", TOKENS.cloudflareToken + enter);
  await second.answer("must be 64 letters", TOKENS.hetznerToken + enter);
  await second.answer("Paste the Cloudflare", interrupt);
  assert.equal(await second.status, 130);

  const third = start({ NO_COLOR: "1", PULUMI_CONFIG_PASSPHRASE: PASSPHRASE });
  await third.answer("Paste the Cloudflare", TOKENS.cloudflareToken + enter);
  await third.answer("Paste the Tailscale", ` ${TOKENS.tailscaleToken} ${enter}`);
  await third.answer("Paste the Anthropic", TOKENS.anthropicKey + enter);
  await third.answer("~/.ssh/id_ed25519.pub", enter);
  await third.answer("May it narrow", "n");
  const calendar = { url: "https://dav.example.com/", username: "grace", password: "calendarCanary" };
  await third.answer("Which calendar", down + enter);
  await third.answer("calendar's address", `dav${enter}`);
  await third.answer("must be one https:", clearLine + calendar.url + enter);
  await third.answer("Its user name", calendar.username + enter);
  await third.answer("Its app password", calendar.password + enter);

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

  assert.deepEqual(await ada.config(), {
    ...TOKENS,
    rootSecret,
    hostname: "chat.example.com",
    profile: "profile",
    adminSshKeys: PUBLIC_KEY,
    narrowTailnetWildcard: "false",
    calendars: JSON.stringify([calendar]),
    ...mail.settings,
    githubApiUrl: github.url,
  });
  assert.equal(readProfile(join(ada.clone, "profile")).profile.name, "Grace");
  const visible = first.output() + second.output() + third.output() + ada.read("arguments");
  assert.doesNotMatch(visible, new RegExp(`Canary|${rootSecret}`));
  assert.match(second.output(), COLOUR);
  assert.doesNotMatch(third.output(), COLOUR);
});
