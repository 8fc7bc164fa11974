import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { waitFor } from "../agent/runtime/time.ts";
import { askInChat, chatIsReady, enter } from "../rehearsal/support/browser.ts";
import { runFrontDoor } from "../rehearsal/support/front-door.ts";
import { serveMail } from "../rehearsal/support/mail-servers.ts";
import { serveWebhook } from "../rehearsal/support/notify-services.ts";
import { scratch } from "../rehearsal/support/scratch.ts";
import { DEMO_ACCESS_FILE } from "../scripts/commands/options.ts";
import { run } from "../scripts/processes.ts";

const [mail, slack] = [await serveMail(), await serveWebhook("Slack")];
const door = await runFrontDoor({ ...mail.settings, notifyUrl: slack.url });
const state = scratch({ [DEMO_ACCESS_FILE]: JSON.stringify(door.configs.secretary) });
const doorman = async (...args) =>
  (await run(process.execPath, [join(import.meta.dirname, "../scripts/main.ts"), ...args, "--state", state])).stdout;
const labels = () => door.query("SELECT text FROM records WHERE kind = 'from' ORDER BY number").map(({ text }) => text);
const eventually = (check) => waitFor(`${check}`, 60, check);
const mailTo = (address) => eventually(async () => (await mail.mailbox(address))[0] ?? assert.fail());

test("a link's label is recorded once the chat opens, outlasts a reload and a restart, and is on the request", async () => {
  const label = "Acme; <b>SRE</b> \\ 好";
  await door.open("/?from=never-opened");
  const page = await door.open(`/?${new URLSearchParams({ from: label })}`);
  await enter(page, "Command", "irc");
  await eventually(() => assert.deepEqual(labels(), [label]));

  await page.goto(`${door.site}/embed/`);
  await page.reload();
  await askInChat(page, "How do I get in touch?");
  await eventually(() => assert.ok(door.query("SELECT 1 FROM records WHERE kind = 'said'")[0]));
  assert.deepEqual(labels(), [label]);

  await door.kill("doorman");
  await door.start("doorman");
  await page.getByText("no longer remembers").waitFor();
  await askInChat(page, "Can I book a call?");
  await page.getByRole("group", { name: "Day" }).getByRole("button").nth(1).click();
  await page.getByRole("group", { name: "Time" }).getByRole("button").first().click();
  await page.getByRole("textbox", { name: "Name" }).fill("Grace");
  await page.getByRole("textbox", { name: "Email" }).fill("grace@example.org");
  await page.getByRole("button", { name: "Request this call" }).click();

  const notice = await eventually(async () => (await slack.shown())[0] ?? assert.fail());
  for (const text of [notice, (await mailTo(mail.owner)).text]) assert.ok(text.includes(`label:\n| ${label}\n`), text);
  assert.ok((await doorman("bookings")).includes(`By the link: ${label}\n`));
  const file = join(scratch(), "report.html");
  await doorman("report", "-o", file);
  await page.setContent(readFileSync(file, "utf8"));
  for (const part of ["#leads", "#conversations"])
    assert.equal(await page.locator(`${part} .label bdi`).first().innerText(), label);

  // A move by the mailed link comes from a conversation without a label.
  await doorman("bookings", "approve", "1");
  const { text } = await mailTo("grace@example.org");
  assert.doesNotMatch(text, /Acme/);
  const later = await door.open(/\/embed\/#call=\w+/.exec(text)[0]);
  await later.getByRole("button", { name: "Change my request" }).click();
  await later.getByRole("group", { name: "Day" }).getByRole("button").nth(3).click();
  await later.getByRole("group", { name: "Time" }).getByRole("button").first().click();
  await later.getByRole("button", { name: "Request this call" }).click();
  await eventually(() =>
    assert.deepEqual(
      door.query("SELECT label FROM requests").map((row) => row.label),
      [label, label],
    ),
  );
  assert.deepEqual(labels(), [label, label]);
});

test("a label is one line of at most 60 characters, and a blank one is none", async () => {
  const before = labels().length;
  for (const from of [" \r\n", `a\r\nb\0\u202ec${"好".repeat(700)}`])
    await chatIsReady(await door.open(`/embed/?${new URLSearchParams({ from })}`));
  await eventually(() => assert.deepEqual(labels().slice(before), [`a b  c${"好".repeat(53)}…`]));
});
