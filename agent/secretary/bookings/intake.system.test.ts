/** What the office offers, takes and refuses. */
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { serveMail } from "../../../rehearsal/support/mail-servers.ts";
import { runOffice } from "../../../rehearsal/support/office.ts";
import { DEMO_ACCESS_FILE } from "../../../scripts/commands/options.ts";
import { listen, run } from "../../../scripts/processes.ts";
import { TEXT_CHARACTERS } from "../../protocol/form.ts";
import { MAX_SLOTS } from "../../protocol/hand-off.ts";
import { DAY, waitFor } from "../../runtime/time.ts";

const actions = (office) => office.query("SELECT * FROM actions").length;
const allow = (...ranges) => ({ tools: [{ name: "allow", input: { ranges } }] });

test("without notes, every free slot is offered, for no action and no model call", async () => {
  const office = await runOffice({ officeHours: "daily 00:00-24:00", callMinutes: 30, daysAhead: 90, noticeHours: 0 });
  const { slots, ...offer } = await office.form("Sam").look();
  assert.partialDeepStrictEqual(offer, { zone: "Europe/Berlin", calendarRead: false, holdHours: 48, mailed: false });
  assert.equal(slots.length, MAX_SLOTS);
  assert.ok(slots.slice(1).every(({ start }, index) => start === slots[index].end));
  assert.ok(Date.parse(offer.until) > Date.now() + 90 * DAY - 2 * 3_600_000);
  assert.deepEqual([actions(office), office.model.calls.length], [0, 0]);
  for (let n = 0; n < 60; n++) await office.form("Sam").look();
  assert.ok(office.query("SELECT sum(length(task)) AS bytes FROM tasks")[0].bytes <= 8_000_000);
});

test("with notes, the slots are those that the model allows, and none if it does not say in time", async () => {
  const office = await runOffice({ privateNotes: "CANARY: no Fridays", daysAhead: 60, actionsPerHour: 9 });
  const form = office.form("Sam");
  const look = (reply, fields) => {
    office.model.script = () => reply;
    return form.look({ wish: "An SRE role", zone: "Asia/Tokyo", ...fields });
  };
  const all = (await form.look({ wish: "An SRE role", zone: "Asia/Tokyo" })).slots;
  assert.ok(all.length > 600);
  const prompt = JSON.stringify(office.model.calls[0].request);
  assert.match(prompt, new RegExp(`CANARY.*Asia/Tokyo.* ${all.length}=\\d\\d:\\d\\d.*An SRE role`));
  const some = await look({ ...allow([500, 501], [-5, 2], [9, 3]), text: "CANARY" });
  assert.deepEqual(some.slots, [all[0], all[1], all[499], all[500]]);
  assert.doesNotMatch(JSON.stringify(some), /CANARY/);
  const none = await look(allow());
  assert.deepEqual([none.slots, none.withheld], [[], undefined]);

  const hang = Promise.withResolvers();
  for (const reply of [{ text: "Any day" }, allow(["CANARY"]), hang.promise, { status: 529 }]) {
    const { slots, withheld } = await look(reply);
    assert.deepEqual([slots, withheld], [[], "notes"]);
  }
  hang.resolve(allow());
  assert.equal((await look({}, { forMessage: true })).withheld, undefined);
  assert.equal(actions(office), 7);

  // The last action is kept for sending.
  assert.deepEqual([(await look(allow([1, 1]))).slots, (await look(allow([1, 1]))).withheld], [[all[0]], "notes"]);
  assert.equal((await form.book({ start: all[0].start })).type, "held");
  assert.equal((await form.look()).reason, "visitor_limit");
  assert.equal((await form.book({ start: all[0].start })).type, "held");
  assert.deepEqual(await form.cancel(), { type: "cancelled", was: "held" });
});

test("with no way to tell the owner, nothing is taken", async () => {
  const office = await runOffice({ watchBackoffice: false });
  const form = office.form("Sam");
  for (const outcome of [
    form.look(),
    form.look({ forMessage: true }),
    form.write(),
    form.book({ start: "2099-01-01T09:00:00Z" }),
  ])
    assert.deepEqual(await outcome, { type: "refused", reason: "unheard" });
  assert.deepEqual([form.rows(), actions(office)], ["", 0]);
});

test("a limit is named before typing, counts by cloak alone, and leaves room for a change", async () => {
  const office = await runOffice({ callsPerDay: 50, siteActionsPerHour: 1000 });
  const next = async (form) => ({ start: (await form.look()).slots.at(-1).start });
  const [first, second, third] = [1, 2, 3].map(() => office.form("Sam", "troll"));
  for (const form of [first, second]) await form.book(await next(form));
  assert.equal((await third.look()).reason, "visitor_has_too_many");
  const real = office.form("Sam", "real");
  assert.equal((await real.book(await next(real))).type, "held");
  for (let n = 0; n < 17; n++) await office.form(`V${n}`).book(await next(office.form(`V${n}`)));
  assert.partialDeepStrictEqual(await office.form("Late").look(), { type: "slots", withheld: "too_many" });
  assert.equal((await first.book({ ...(await next(first)), name: "Samuel" })).type, "held");

  const messages = [1, 2, 3, 4].map(() => office.form("Kim"));
  for (const form of messages.slice(0, 3)) await form.write();
  assert.equal((await messages[0].write({ message: "Hello again" })).type, "passed_on");
  assert.equal((await messages[1].cancel()).was, "message");
  for (const outcome of [messages[3].look({ forMessage: true }), messages[3].look(), messages[3].write()])
    assert.equal((await outcome).reason, "visitor_has_too_many");

  await first.write();
  assert.deepEqual([first.rows(), (await office.form("Late").look()).withheld], ["changed changed message", undefined]);
});

test("a request keeps its own slot, even once that is within the notice", async () => {
  const office = await runOffice({ noticeHours: 72 });
  const form = office.form("Sam");
  await form.book({ start: (await form.look()).slots[0].start });
  const [{ start_ms }] = office.query("SELECT start_ms FROM requests");
  office.age(1, start_ms - Date.now() - DAY, ["start_ms", "end_ms"]);
  const [{ start }] = (await form.look()).slots;
  assert.ok(Date.parse(start) < Date.now() + 2 * DAY);
  assert.equal((await office.form("Kim").book({ start })).type, "taken");
  assert.equal((await form.book({ start, email: "right@example.org" })).type, "held");
});

test("a booking that is in flight when it is cancelled does not land, even after a restart", async () => {
  const [asked, answer] = [Promise.withResolvers(), Promise.withResolvers()];
  let isSlow = false;
  const calendar = createServer(async (_, response) => {
    if (isSlow) {
      asked.resolve();
      await answer.promise;
    }
    response.end(readFileSync(new URL("../../../scripts/demo/sample-calendar.ics", import.meta.url)));
  });
  after(() => calendar.close().closeAllConnections());
  const office = await runOffice({ calendars: `http://127.0.0.1:${await listen(calendar, 0)}/a.ics` });
  const form = office.form("Sam");
  const [{ start }] = (await form.look()).slots;
  isSlow = true;
  const booking = form.book({ start });
  await asked.promise;
  const nothing = { type: "cancelled", was: "nothing" };
  assert.deepEqual(await form.cancel(), nothing);
  answer.resolve();
  assert.deepEqual(await booking, nothing);
  await office.kill("secretary");
  await office.start("secretary");
  assert.deepEqual([await form.book({ start }), await form.write(), form.rows()], [nothing, nothing, ""]);
});

test("the command lists a change, approves it and cancels it, and without CalDAV the owner's copy follows by mail", async () => {
  const mail = await serveMail();
  const office = await runOffice(mail.settings);
  writeFileSync(`${office.folder}/${DEMO_ACCESS_FILE}`, JSON.stringify(office.configs.secretary));
  const main = `${import.meta.dirname}/../../../scripts/main.ts`;
  const bookings = async (...args) =>
    (await run(process.execPath, [main, "bookings", ...args, "--state", office.folder])).stdout;
  const form = office.form("Sam");
  const { slots } = await form.look();
  await form.book({ start: slots[0].start });
  await bookings("approve", "1");
  await form.book({ start: slots[1].start });
  assert.match(await bookings(), /^1 +approved .*>\n +A role\n2 +held .* {2}\(a change of 1\)\n/);
  assert.match(await bookings("approve", "2"), /in place of 1. An invitation is on its way to you/);
  assert.match(await bookings("cancel", "2"), /is cancelled. Take it out of your calendar/);
  const copies = await waitFor("three copies", 60, async () => {
    const copies = (await mail.mailbox(mail.owner)).flatMap(({ attachments }) =>
      attachments.filter(({ method }) => method).map(({ method, content }) => `${method} ${Buffer.from(content)}`),
    );
    assert.equal(copies.length, 3);
    return copies;
  });
  assert.deepEqual(copies.map((ics) => /^(\w+).*SEQUENCE:(\d)/s.exec(ics).slice(1).join(" ")).sort(), [
    "CANCEL 2",
    "REQUEST 0",
    "REQUEST 1",
  ]);
  assert.equal(new Set(copies.map((ics) => /^UID:.*/m.exec(ics)[0])).size, 1);
});

test("after 40 messages a call's mail goes at once, the rest come combined, and the longest text arrives whole", async () => {
  const mail = await serveMail();
  const office = await runOffice(mail.settings);
  const conversation = randomUUID();
  const entries = Array.from({ length: 30 }, (_, n) => ({
    ...{ id: randomUUID(), at: new Date().toISOString(), visitor: "v", nick: "n", conversation, kind: "job" },
    text: `Job ${n} `.padEnd(12_000, '"'),
  }));
  for (const entry of entries) await office.callOffice("/records", { type: "entries", entries: [entry] });
  for (let n = 0; n < 40; n++) await office.form(`V${n}`).write({ message: `Number ${n}.` });
  const [form, topic] = [office.form("Sam"), "好".repeat(TEXT_CHARACTERS)];
  await form.book({ start: (await form.look()).slots[0].start, topic, conversations: [conversation] });
  const letters = await waitFor("every message", 120, async () => {
    const letters = await mail.mailbox(mail.owner);
    assert.equal(letters.flatMap(({ text }) => text.match(/Number \d+\./g) ?? []).length, 40);
    assert.ok(letters.some(({ subject }) => subject.startsWith("Call request 41")));
    return letters;
  });
  const { text } = letters.find(({ subject }) => subject.startsWith("Call request 41"));
  assert.ok(text.includes(topic) && text.includes(entries.at(-1).text));
  assert.ok(letters.length <= 24, `${letters.length}`);
});
