import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import ICAL from "ical.js";
import { DOORMAN } from "../../../rehearsal/support/demo.ts";
import { serveMail } from "../../../rehearsal/support/mail-servers.ts";
import { serveRadicale } from "../../../rehearsal/support/radicale.ts";
import { textOf } from "../../../rehearsal/support/scripted-model.ts";
import { runShop } from "../../../rehearsal/support/shop.ts";
import { run } from "../../../scripts/processes.ts";
import { waitFor } from "../../runtime/time.ts";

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
const emailTo = (address, subject) =>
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

const ALLOW_ALL = { tools: [{ name: "allow", input: { ranges: [[1, 9999]] } }] };

/** Only the secretary's model answers, so the doorman goes by its prompts. */
function prompted() {
  shop.model.script = ({ tools }) => (tools[0].name === "allow" ? ALLOW_ALL : { status: 400 });
}

async function request(name) {
  prompted();
  const say = await visitor();
  const [slot] = (await say("Can I book a call?")).slots;
  await say(`1, ${name}, ${name.toLowerCase()}@example.org`);
  assert.match((await say("yes")).text, /^I have asked Ada/);
  const letter = await emailTo(mail.owner, new RegExp(`^Call request \\d+: ${name}`));
  return { slot, letter, id: /\d+/.exec(letter.subject)[0], address: `${name.toLowerCase()}@example.org` };
}

test("a call goes from an IRC message to the event in Radicale and the invitation in the visitor's mailbox", async () => {
  const say = await visitor();
  shop.script("With node:test.");
  await say("How does she test?");
  const fill = (input) => ({ tools: [{ name: "fill_form", input: { kind: "call", ...input } }] });
  shop.script(fill({ zone: "Africa/Lagos", text: "SRE role\\nATTENDEE:mailto:x" }), {
    text: "CANARY-NOTE",
    tools: [
      {
        name: "allow",
        input: {
          ranges: [
            [9, 9],
            [3, 3],
          ],
          note: "CANARY-NOTE",
        },
      },
    ],
  });
  const offer = await say("Could we talk about an SRE role? I'm in Lagos");
  assert.match(textOf(shop.model.calls.at(-1).request), /CANARY-NOTE.*Africa\/Lagos.* 3=\d\d:\d\d.*SRE role/s);
  assert.match(offer.text, /\nAda is free at these times:\n1\. .* Africa\/Lagos \(UTC\+01:00\)\n2\. .*\nSay a number/);
  shop.script(
    fill({ number: 2 }),
    fill({ name: "Zoë O'Neil", email: "zoe@example" }),
    fill({ email: "zoe@example.org" }),
  );
  assert.match((await say("the second one")).text, /What is your name\?/);
  assert.match((await say("Zoë O'Neil, zoe@example")).text, /does not look like an email address/);
  assert.match((await say("zoe@example.org")).text, /not sent yet/);
  assert.deepEqual(shop.query("SELECT * FROM requests"), []);
  assert.match((await say("yes")).text, /It is not booked until Ada confirms/);

  const letter = await emailTo(mail.owner, /^Call request 1: Zoë O'Neil/);
  assert.match(
    letter.text,
    /Europe\/Berlin.*zoe@example.org.*Visitor: How does she test\?\n\| Doorman: With node:test/s,
  );
  await mail.reply(letter, "Approve", { "Auto-Submitted": "auto-replied" });
  await mail.reply(letter, "Let me think about CANARY-MAIL");
  assert.match((await emailTo(mail.owner, /^Call request 1 /)).text, /could not tell what you meant/);
  assert.deepEqual([await mail.mailbox("zoe@example.org"), await radicale.events()], [[], []]);

  await mail.reply(letter, "Approve");
  const invitation = invitationIn(await emailTo("zoe@example.org", /confirmed/));
  assert.match(invitation, /METHOD:REQUEST/);
  const events = [invitation, ...(await radicale.events())].map(eventIn);
  assert.equal(events.length, 2);
  for (const { startDate, summary, attendees } of events) {
    assert.deepEqual(
      [startDate.toJSDate().toISOString(), summary, attendees.length],
      [offer.slots[1].start, "Call: Zoë O'Neil and Ada", 1],
    );
  }
});

test("the slot is checked again at approval, and declining frees it", async () => {
  const { slot, letter, id, address } = await request("Kim");
  await occupy(slot);
  await mail.reply(letter, "yes");
  assert.match((await emailTo(mail.owner, new RegExp(`^Call request ${id} `))).text, /no longer free/);
  assert.deepEqual(await mail.mailbox(address), []);
  assert.match((await doorman("bookings")).stdout, new RegExp(`^${id} +held .* Kim <kim@example.org>`, "m"));
  assert.match((await doorman("bookings", "decline", id)).stdout, /is declined/);
  assert.match((await emailTo(address, /Your request/)).text, /cannot take the call/);
  assert.match((await doorman("bookings", "approve", id)).stderr, /already declined/);
});

test("a slot that was filled since the offer is not held, and times follow the client's zone", async () => {
  prompted();
  const say = await visitor();
  const { slots, text } = await say("Can I book a call?", "@+doorman/zone=America/Lima ");
  assert.match(text, /America\/Lima/);
  const later = await say("more");
  assert.ok(!slots.some(({ start }) => start === later.slots[0].start));
  await occupy(later.slots[0]);
  await say("1, Lee, lee@example.org");
  const again = await say("yes");
  assert.match(again.text, /^That time has just gone/);
  assert.notEqual(again.slots[0].start, later.slots[0].start);
  await say("1");
  assert.match((await say("yes")).text, /^I have asked Ada for .*Lima/);
});

test("a message left while the mail server is down arrives when it is back", async () => {
  await mail.stopSmtp();
  const say = await visitor();
  prompted();
  assert.match((await say("message")).text, /What shall I pass on/);
  await say("We are hiring. Interested?");
  await say("Max Mustermann, max@example.org");
  assert.match((await say("yes")).text, /I have left your message/);
  await mail.startSmtp();
  const { text, replyTo } = await emailTo(mail.owner, /^Message \d+ from Max Mustermann$/);
  assert.deepEqual([/We are hiring/.test(text), replyTo[0].address], [true, "max@example.org"]);
});

test("a calendar that cannot be read is not taken for free, when offering or approving", async () => {
  const { id } = await request("Ola");
  await radicale.stop();
  assert.match((await doorman("bookings", "approve", id)).stderr, /still only held. The calendar cannot be read/);
  const { text, slots } = await (await visitor())("Can I book a call?");
  assert.match(text, /^I cannot offer times just now. Write which times suit you/);
  assert.deepEqual(slots, []);
  await emailTo(mail.owner, /A calendar cannot be read/);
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

test("over IRC without a model, a call is booked, corrected, approved, moved and cancelled in the demo", async () => {
  const demo = await runShop({ dailyCap: 0 });
  const session = await demo.visitor();
  const say = async (...lines) => {
    for (const line of lines.slice(0, -1)) await session.ask("doorman", line);
    return (await session.ask("doorman", lines.at(-1))).join("\n");
  };
  const standing = () =>
    demo.query("SELECT id, state, email, start_ms FROM requests WHERE state IN ('held', 'approved')");
  const approve = async () => {
    const { id } = standing().find(({ state }) => state === "held");
    return (await run(DOORMAN, ["bookings", "approve", `${id}`, "--state", demo.state])).stdout;
  };
  await say("book", "2", "Sam", "sam@exmaple.org", "yes", "change", "3", "sam@example.org", "yes");
  assert.deepEqual(
    standing().map(({ email }) => email),
    ["sam@example.org"],
  );
  assert.match(await approve(), /An invitation is on its way to you/);
  const folder = join(demo.state, "mail");
  await waitFor("both invitations", 30, () => {
    const invited = readdirSync(folder)
      .filter((name) => name.endsWith(".eml"))
      .map((name) => readFileSync(join(folder, name), "utf8"))
      .filter((letter) => /text\/calendar/.test(letter));
    assert.deepEqual(invited.map((letter) => /^To: .*?(\w+)@/m.exec(letter)[1]).sort(), ["ada", "sam"]);
  });

  assert.match(await say("book", "4", "yes"), /Until then, your call on .* stands/);
  const [before, after] = standing();
  assert.deepEqual([before.state, after.state], ["approved", "held"]);
  await approve();
  assert.deepEqual(standing(), [{ ...after, state: "approved" }]);
  assert.match(await say("cancel"), /^Your call is cancelled/);
  assert.deepEqual(standing(), []);
  assert.deepEqual(demo.model.calls, []);
});
