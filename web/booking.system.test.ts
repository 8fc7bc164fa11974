import assert from "node:assert/strict";
import { test } from "node:test";
import { waitFor } from "../agent/runtime/time.ts";
import { accessibilityFaults, askInChat, chatIsReady } from "../rehearsal/support/browser.ts";
import { runFrontDoor } from "../rehearsal/support/front-door.ts";
import { serveMail } from "../rehearsal/support/mail-servers.ts";
import { serveRadicale } from "../rehearsal/support/radicale.ts";

const [radicale, mail] = [await serveRadicale(), await serveMail()];
const MEETING = "https://meet.example/CANARY";
const door = await runFrontDoor({
  ...mail.settings,
  calendars: [radicale.source],
  replyCheckSeconds: 1,
  meetingLink: MEETING,
});
const KATHMANDU = { timezoneId: "Asia/Kathmandu", locale: "en-GB" };

const standing = () => door.query("SELECT * FROM requests WHERE state IN ('held', 'approved', 'message') ORDER BY id");
const emailTo = (address, subject) =>
  waitFor(
    `${subject}`,
    60,
    async () => (await mail.mailbox(address)).findLast((letter) => subject.test(letter.subject)) ?? assert.fail(),
  );
const eventStarts = async () => (await radicale.events()).map((event) => /^DTSTART:(\w+)/m.exec(event)[1]);
const stamp = (time) => new Date(time).toISOString().replace(/[-:]|\.\d+/g, "");
const press = (page, name) => page.getByRole("button", { name, exact: true }).last().click();
const field = (page, name) => page.getByRole("textbox", { name });

async function openForm(button, options = KATHMANDU) {
  const page = await door.open("/embed/", options);
  await askInChat(page, button);
  return page;
}

async function chooseTime(page, day) {
  await page.getByRole("group", { name: "Day" }).getByRole("button").nth(day).click();
  const time = page.getByRole("group", { name: "Time" }).getByRole("button").nth(1);
  await time.click();
  return time.innerText();
}

async function send(page, name = "Request this call") {
  await press(page, name);
  await page.locator(".fields").waitFor({ state: "detached" });
  await chatIsReady(page);
}

async function approve() {
  const { id } = standing().find(({ state }) => state === "held");
  await mail.reply(await emailTo(mail.owner, new RegExp(`^Call request ${id}:`)), "approve\n\nSent from somewhere");
  await waitFor("the approval", 60, () =>
    assert.deepEqual(
      standing().map(({ id, state }) => [id, state]),
      [[id, "approved"]],
    ),
  );
  return standing()[0];
}

test("a call is booked, corrected, approved, moved and cancelled, with nothing typed but a name and an address", async () => {
  const page = await openForm("Can I book a call?");
  assert.equal(await page.getByRole("combobox", { name: "Time zone" }).inputValue(), "Asia/Kathmandu");
  await page.getByRole("combobox", { name: "Time zone" }).selectOption("Asia/Tokyo");
  const time = await chooseTime(page, 1);
  await field(page, "Name").fill("Grace Hopper");
  await field(page, "Email").fill("grace@exmaple.org");
  await field(page, "Email").press("Enter");
  assert.deepEqual(await accessibilityFaults(page), []);
  await page.reload();
  await chatIsReady(page);
  assert.match(
    await page.locator(".fields").innerText(),
    new RegExp(`${time} – .*Asia/Tokyo.*If you hear nothing`, "s"),
  );
  assert.deepEqual(standing(), []);
  await send(page);
  await page.getByText(new RegExp(`I have asked Ada for .*${time} to .* Asia/Tokyo`)).waitFor();

  await press(page, "Change my request");
  await field(page, "Email").fill("grace@example.org");
  await send(page);
  const first = await approve();
  assert.equal(new Date(first.start_ms + 9 * 3_600_000).toISOString().slice(11, 16), time);
  const { text } = await emailTo("grace@example.org", /confirmed/);
  assert.deepEqual([await eventStarts(), await mail.mailbox("grace@exmaple.org")], [[stamp(first.start_ms)], []]);
  assert.ok(text.includes(MEETING));

  const [link, token] = /\/embed\/#call=(\w+)/.exec(text);
  const later = await door.open(link, KATHMANDU);
  await later.getByText(/Your call with Ada on .*Kathmandu.* is confirmed/).waitFor();
  await press(later, "Change my request");
  await later.getByRole("group", { name: "Day" }).getByRole("button").last().click();
  await later.getByText("Choose a time above").waitFor();
  await chooseTime(later, 3);
  assert.equal(await field(later, "Email").count(), 0);
  await send(later);
  assert.deepEqual(
    standing().map(({ state }) => state),
    ["approved", "held"],
  );
  assert.deepEqual(await eventStarts(), [stamp(first.start_ms)]);
  const moved = await approve();
  assert.notEqual(moved.start_ms, first.start_ms);
  assert.deepEqual(await eventStarts(), [stamp(moved.start_ms)]);

  const latest = await waitFor("the new invitation", 60, async () => {
    const { text } = await emailTo("grace@example.org", /confirmed/);
    return /It was to be on.*(\/embed\/#call=\w+)/s.exec(text)[1];
  });
  const last = await door.open(latest);
  await last.getByText(/is confirmed/).waitFor();
  assert.equal(standing().length, 1);
  await press(last, "Cancel my request");
  await last.getByText("Your call is cancelled").waitFor();
  assert.deepEqual([standing(), await eventStarts()], [[], []]);
  await Promise.all([emailTo("grace@example.org", /cancelled/), emailTo(mail.owner, /is cancelled: Grace/)]);
  await (await door.open(latest)).getByText("That link no longer works").waitFor();

  const kept = JSON.stringify([door.query("SELECT * FROM records"), door.configs.doorman]);
  for (const secret of [token, MEETING]) assert.ok(!kept.includes(secret), secret);
  assert.deepEqual(door.model.calls, []);
});

test("the model fills the fields beside what was typed into them, and a yes sends what they show", async () => {
  const page = await openForm("Leave a message");
  const words = `${"語🙂; \\".repeat(600)}\n<b>end</b>`;
  await field(page, "Message").fill(words);
  door.model.script = () => ({
    tools: [{ name: "fill_form", input: { kind: "message", name: "Taro", email: "t@example.jp" } }],
  });
  await askInChat(page, "太郎です。メールはt@example.jpです");
  assert.deepEqual(
    [await field(page, "Message").inputValue(), await field(page, "Name").inputValue()],
    [words, "Taro"],
  );
  await field(page, "Name").fill("Yamada Taro");
  assert.match(await askInChat(page, "yes"), /I have left your message/);
  assert.partialDeepStrictEqual(standing(), [{ name: "Yamada Taro", email: "t@example.jp", text: words }]);
});

test("a form keeps its text past the limit, past a wrong address and past a restart of the doorman", async () => {
  const page = await openForm("Leave a message");
  await field(page, "Message").fill("a".repeat(4002));
  assert.match(await field(page, "Message").evaluate((field) => field.validationMessage), /shorten it by 2/);
  await field(page, "Message").fill("Hello");
  await field(page, "Name").fill("Eve");
  await field(page, "Email").fill("eve@example");
  await press(page, "Send the message");
  await page.getByText("That does not look like an email address").waitFor();
  await chatIsReady(page);
  assert.equal(await field(page, "Email").inputValue(), "eve@example");
  await field(page, "Email").fill("eve@example.org");
  await door.kill("doorman");
  await door.start("doorman");
  await page.getByText("no longer remembers").waitFor();
  await chatIsReady(page);
  await send(page, "Send the message");
  assert.partialDeepStrictEqual(standing().at(-1), { name: "Eve", text: "Hello" });
});
