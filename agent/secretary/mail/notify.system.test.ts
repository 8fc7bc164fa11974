import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { serveMail } from "../../../rehearsal/support/mail-servers.ts";
import { serveNtfy, serveWebhook } from "../../../rehearsal/support/notify-services.ts";
import { runOffice } from "../../../rehearsal/support/office.ts";
import { freePort } from "../../../scripts/processes.ts";
import { DAY, HOUR, waitFor } from "../../runtime/time.ts";
import { notify } from "./notify.ts";

const services = { ntfy: serveNtfy, Slack: () => serveWebhook("Slack"), Discord: () => serveWebhook("Discord") };
const seen = (service, pattern) =>
  waitFor(`${pattern}`, 60, async () => (await service.shown()).find((text) => pattern.test(text)) ?? assert.fail());

for (const [name, serve] of Object.entries(services)) {
  test(`${name} shows a visitor's words as they are, and as many of them as it has room for`, async () => {
    const service = await serve();
    const words = "Zoë <!channel> @everyone <@1> &amp; ```` [bank](https://example.org) *a* \\n {{.x}}\nTwo";
    await notify(service.url, "From 好 & <Zoë>", words);
    assert.deepEqual(await service.shown(), [`From 好 & <Zoë>\n${words}`]);
    for (const character of ["a", "&", "`", "好", "😀"]) {
      await notify(service.url, "Long", character.repeat(4100));
      assert.match((await service.shown()).at(-1), new RegExp(`^Long\n${character}{480,}…$`, "u"));
    }
  });
}

test("a failure names the service and never its address", async () => {
  const [{ url }, discord] = [await serveNtfy(), await serveWebhook("Discord")];
  discord.failures.push(302);
  for (const [address, message] of [
    [url.replace("p%40ss", "wrong"), "ntfy answered 401."],
    [discord.url, "Discord answered 302."],
    [`http://127.0.0.1:${await freePort()}/topicCanary`, "ntfy cannot be reached (ECONNREFUSED)."],
  ])
    await assert.rejects(notify(address, "A", "B"), { message });
});

test("with only notifyUrl, the owner hears of every step, is given the command, and is sent no token", async () => {
  const ntfy = await serveNtfy();
  const office = await runOffice({ notifyUrl: ntfy.url, watchBackoffice: false });
  const [sam, kim] = [office.form("Sam"), office.form("Kim")];
  const { slots, mailed } = await sam.look();
  assert.deepEqual([mailed, (await sam.book({ start: slots.at(-1).start })).mailed], [false, false]);
  await seen(
    ntfy,
    /^Call request 1: Sam.*doorman bookings approve 1.*write to them yourself.*Sam <sam@example.org>\n\| A role$/s,
  );
  await kim.write({ message: "We are hiring." });
  await seen(ntfy, /^Message 2 from Kim.*We are hiring/s);
  office.age(1, 40 * HOUR);
  await seen(ntfy, /^Call request 1 lapses soon/);
  office.age(1, DAY);
  await seen(ntfy, /^Call request 1 has lapsed.*doorman bookings approve 1/s);
  assert.match((await office.owner({ command: "approve", id: 1 })).message, /tell sam@example.org yourself/);
  await sam.cancel();
  await seen(ntfy, /^Call 1 is cancelled: Sam/);
  const shown = await ntfy.shown();
  assert.deepEqual([shown.length, /[\da-f]{32}/.test(shown.join())], [5, false]);
});

test("mail and notifyUrl each go on while the other is down, and report its trouble", async () => {
  const [mail, slack] = [await serveMail(), await serveWebhook("Slack")];
  const office = await runOffice({ ...mail.settings, notifyUrl: slack.url, watchBackoffice: false });
  const hearing = async () => (await office.owner({ command: "standing" })).hearing;
  const subjects = async () => (await mail.mailbox(mail.owner)).map(({ subject }) => subject).join("\n");
  await mail.stopSmtp();
  const sam = office.form("Sam");
  await sam.book({ start: (await sam.look()).slots[0].start });
  await seen(slack, /^Call request 1/);
  await seen(slack, /trouble with mail/);
  assert.deepEqual(await hearing(), { ways: ["mail", "notifyUrl"], stuck: 2 });
  await mail.startSmtp();

  slack.failures.push(429, 500);
  await office.form("Kim").write();
  await seen(slack, /^Message 2/);
  await waitFor("the mails", 60, async () => {
    for (const subject of [/Call request 1/, /Message 2/, /trouble with notifyUrl/])
      assert.match(await subjects(), subject);
    assert.equal((await hearing()).stuck, 0);
  });
  assert.doesNotMatch((await slack.shown()).join(), /[\da-f]{32}|mailto:/);
  const kept = [
    readFileSync(join(office.folder, "secretary.log"), "utf8"),
    await mail.mailbox(mail.owner),
    office.configs.doorman,
  ];
  assert.doesNotMatch(JSON.stringify(kept), /slackCanary/);
});

test("past the limit, notices are combined", async () => {
  const discord = await serveWebhook("Discord");
  const office = await runOffice({ notifyUrl: discord.url, dailyMails: 1 });
  await Promise.all(["Ann", "Bo", "Cy"].map((name) => office.form(name).write()));
  await seen(
    discord,
    /^Doorman: 2 notices in one\n.*doorman bookings approve.*\n\| Message 2 from \w+\n\| Message 3 from \w+$/,
  );
});
