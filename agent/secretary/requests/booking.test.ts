import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import ICAL from "ical.js";
import { waitFor } from "../../../infra/waiting.ts";
import { serveMail } from "../../../rehearsal/mail-servers.ts";
import { serveRadicale } from "../../../rehearsal/radicale.ts";
import { run } from "../../../rehearsal/run.ts";
import { DOORMAN } from "../../../rehearsal/running-demo.ts";
import { textOf } from "../../../rehearsal/scripted-model.ts";
import { runShop } from "../../../rehearsal/shop.ts";

const [radicale, mail] = [await serveRadicale(), await serveMail()];
const settings = {
  ...mail.settings,
  calendars: [radicale.source],
  privateNotes: "CANARY-NOTE: no Fridays",
  replyCheckSeconds: 1,
};
const shop = await runShop(settings);
const watcher = await shop.owner();
/** All that reached a visitor. */
const told = [];

const stamp = (iso) => iso.replace(/[-:]|\.\d+/g, "");
const occupy = ({ start, end }) =>
  radicale.put(
    `${stamp(start)}.ics`,
    `BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:test\nBEGIN:VEVENT\nUID:${stamp(start)}\nDTSTAMP:20260101T000000Z\nDTSTART:${stamp(start)}\nDTEND:${stamp(end)}\nSUMMARY:CANARY-TITLE\nEND:VEVENT\nEND:VCALENDAR\n`,
  );
const letterTo = (address, subject) =>
  waitFor(
    `a letter like ${subject}`,
    60,
    async () => (await mail.mailbox(address)).findLast((letter) => subject.test(letter.subject)) ?? assert.fail(),
  );
const eventIn = (ics) => new ICAL.Event(new ICAL.Component(ICAL.parse(ics)).getFirstSubcomponent("vevent"));
const invitationIn = ({ attachments }) =>
  Buffer.from(attachments.find(({ mimeType }) => mimeType === "text/calendar").content).toString();
const doorman = (...args) => run(DOORMAN, [...args, "--state", shop.state]);

async function visitor() {
  const session = await shop.stranger();
  const say = async (text, tags = "") => {
    session.send(`${tags}PRIVMSG doorman :${text}`);
    const lines = await session.until("an answer", (line) => line.tags["+typing"] === "done");
    told.push(textOf(lines));
    const said = lines.filter(({ command }) => command === "PRIVMSG");
    const slots = said
      .flatMap(({ tags }) => tags["+doorman/slot"] ?? [])
      .map((slot) => ({ start: slot.split("/")[0], end: slot.split("/")[1] }));
    return { text: said.map(({ params }) => params[1]).join("\n"), slots };
  };
  return say;
}

async function request(name) {
  shop.script({ status: 529 });
  const say = await visitor();
  const [slot] = (await say("Can I book a call?")).slots;
  assert.match((await say(`1, ${name}, ${name.toLowerCase()}@example.org`)).text, /^I have asked Ada/);
  const letter = await letterTo(mail.owner, new RegExp(`^Call request \\d+: ${name}`));
  return { slot, letter, id: /\d+/.exec(letter.subject)[0], address: `${name.toLowerCase()}@example.org` };
}

test("a call goes from an IRC message to the event in Radicale and the invitation in the visitor's mailbox", async () => {
  const say = await visitor();
  shop.script("With node:test.");
  await say("How does she test?");
  shop.script({
    text: "CANARY-NOTE",
    tools: [{ name: "offer", input: { slots: [9, 3, 9999], time_zone: "CANARY-NOTE", note: "CANARY-NOTE" } }],
  });
  const offer = await say("Can I book a call some afternoon next week? I'm in Tokyo");
  assert.match(
    textOf(shop.model.calls.at(-1).request),
    /CANARY-NOTE.*Asia\/Tokyo.* 3=\d\d:\d\d.*some afternoon next week/s,
  );
  assert.match(offer.text, /^Ada is free at these times:\n1\. .* Asia\/Tokyo \(UTC\+09:00\)\n2\. .*\nChoose one/);
  assert.match((await say("the second one")).text, /What are your name and email address\?/);
  assert.match((await say("Zoë O'Neil, zoe@example")).text, /does not look like an email address/);
  assert.match(
    (await say("Zoë O'Neil, zoe@example.org, SRE role\\nATTENDEE:mailto:x")).text,
    /It is not booked until Ada confirms/,
  );

  const letter = await letterTo(mail.owner, /^Call request 1: Zoë O'Neil/);
  assert.match(
    letter.text,
    /Europe\/Berlin.*zoe@example.org.*Visitor: How does she test\?\n\| Doorman: With node:test/s,
  );
  await mail.reply(letter, "Approve", { "Auto-Submitted": "auto-replied" });
  await mail.reply(letter, "Let me think about CANARY-MAIL");
  assert.match((await letterTo(mail.owner, /^Call request 1 /)).text, /could not tell what you meant/);
  assert.deepEqual([await mail.mailbox("zoe@example.org"), await radicale.events()], [[], []]);

  await mail.reply(letter, "Approve");
  const invitation = invitationIn(await letterTo("zoe@example.org", /confirmed/));
  assert.match(invitation, /METHOD:REQUEST/);
  const events = [invitation, ...(await radicale.events())].map(eventIn);
  assert.equal(events.length, 2);
  for (const { startDate, summary, attendees } of events) {
    assert.deepEqual(
      [startDate.toJSDate().toISOString(), summary, attendees.length],
      [offer.slots[1].start, "Call: Zoë O'Neil and Ada", 1],
    );
  }
  const [{ visitor: cloak }] = shop.query("SELECT visitor FROM requests");
  assert.equal(shop.query("SELECT * FROM calls WHERE visitor = ?", cloak).length, 2);
});

test("the slot is checked again at approval, and declining frees it", async () => {
  const { slot, letter, id, address } = await request("Kim");
  await occupy(slot);
  await mail.reply(letter, "yes");
  assert.match((await letterTo(mail.owner, new RegExp(`^Call request ${id} `))).text, /no longer free/);
  assert.deepEqual(await mail.mailbox(address), []);
  assert.match((await doorman("bookings")).stdout, new RegExp(`^${id} +held .* Kim <kim@example.org>`, "m"));
  assert.match((await doorman("bookings", "decline", id)).stdout, /is declined/);
  assert.match((await letterTo(address, /Your request/)).text, /cannot take the call/);
  assert.match((await doorman("bookings", "approve", id)).stderr, /already declined/);
});

test("a slot that was filled since the offer is not held, and times follow the browser's zone", async () => {
  const say = await visitor();
  const { slots, text } = await say("Can I book a call?", "@+doorman/zone=America/Lima ");
  assert.match(text, /America\/Lima/);
  const later = await say("None of these work");
  assert.ok(later.slots[0].start >= slots.at(-1).end);
  await occupy(later.slots[0]);
  const again = await say("1, Lee, lee@example.org");
  assert.match(again.text, /^That time has just gone/);
  assert.notEqual(again.slots[0].start, later.slots[0].start);
  assert.match((await say("1")).text, /^I have asked Ada for .*Lima/);
});

test("a message left while the mail server is down arrives when it is back", async () => {
  await mail.stopSmtp();
  const say = await visitor();
  shop.script({ tools: [{ name: "take_message", input: {} }] });
  assert.match((await say("I've something to tell her")).text, /What would you like me to pass on/);
  await say("We are hiring. Interested?");
  assert.match((await say("I'm Max Mustermann and my email is max@example.org")).text, /I have left your message/);
  await mail.startSmtp();
  const { text, replyTo } = await letterTo(mail.owner, /^Message \d+ from Max Mustermann$/);
  assert.deepEqual([/We are hiring/.test(text), replyTo[0].address], [true, "max@example.org"]);
});

test("a calendar that cannot be read is not taken for free, when offering or approving", async () => {
  const { id } = await request("Ola");
  await radicale.stop();
  assert.match((await doorman("bookings", "approve", id)).stderr, /still only held. The calendar cannot be read/);
  const { text, slots } = await (await visitor())("Can I book a call?");
  assert.deepEqual(
    [text, slots],
    ["I cannot see Ada's calendar just now. You can reach Ada at ada@example.com or +49 30 5550 1234", []],
  );
  await letterTo(mail.owner, /A calendar cannot be read/);
});

test("no note, title, mail or token reached the edge, and no visitor heard of the secretary", async () => {
  watcher.send("PRIVMSG #backoffice :replay 100");
  const backoffice = textOf(
    await watcher.until("the replay", ({ params }) => /^\[.*calendar cannot be read/.test(params[1])),
  );
  assert.match(backoffice, /booking in \d+ ms: held.*Request 1 is approved/s);
  const onEdge = ["doorman.log", "ergo.log", "spool.jsonl"].map((name) => readFileSync(join(shop.state, name), "utf8"));
  const artifacts = textOf(shop.query("SELECT task FROM tasks"));
  const secrets = [
    "CANARY",
    radicale.source.password,
    mail.settings.mailPassword,
    ...shop.query("SELECT token FROM requests").map(({ token }) => token),
  ];
  for (const secret of secrets) assert.ok(![backoffice, artifacts, ...onEdge, ...told].join().includes(secret), secret);
  assert.doesNotMatch(told.join(), /secretary/i);
});

test("forgetting a visitor leaves nothing of them in the database's files, and the others whole", async () => {
  const onDisk = () =>
    readdirSync(shop.state)
      .filter((name) => name.startsWith("secretary.db"))
      .map((name) => readFileSync(join(shop.state, name), "latin1"))
      .join();
  assert.match((await doorman("forget", "MAX@example.org")).stdout, /This would erase \d+ records and 1 requests/);
  assert.match(onDisk(), /Mustermann/);
  assert.match((await doorman("forget", "max@example.org", "--yes")).stdout, /^Erased/);
  assert.deepEqual([/Mustermann|max@example/.test(onDisk()), /kim@example/.test(onDisk())], [false, true]);
  assert.match((await doorman("forget", "max@example.org")).stderr, /Nothing is stored/);
});

test("in the demo the calendar is a sample, mail lands in a folder, and the owner is mailed an invitation", async () => {
  const demo = await runShop({ dailyCap: 0 });
  const session = await demo.visitor();
  for (const line of ["Can I book a call?", "2", "Sam", "sam@example.org"]) await session.ask("doorman", line);
  assert.match(
    (await run(DOORMAN, ["bookings", "approve", "1", "--state", demo.state])).stdout,
    /An invitation is on its way to you/,
  );
  const folder = join(demo.state, "mail");
  await waitFor("three letters", 30, () => {
    const letters = readdirSync(folder)
      .filter((name) => name.endsWith(".eml"))
      .map((name) => readFileSync(join(folder, name), "utf8"));
    const summaries = letters.map((letter) => `${/^To: .*?(\w+)@/m.exec(letter)[1]} ${/method=REQUEST/i.test(letter)}`);
    assert.deepEqual(summaries.sort(), ["ada false", "ada true", "sam true"]);
  });
});
