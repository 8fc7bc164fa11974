/** A request's whole life in the office, against Radicale and the real mail servers. */
import assert from "node:assert/strict";
import { test } from "node:test";
import ICAL from "ical.js";
import { createTransport } from "nodemailer";
import { serveMail } from "../../../rehearsal/support/mail-servers.ts";
import { runOffice } from "../../../rehearsal/support/office.ts";
import { serveRadicale } from "../../../rehearsal/support/radicale.ts";
import { DAY, HOUR, waitFor } from "../../runtime/time.ts";

const MEETING = "https://meet.example/CANARY-ROOM?pwd=a,b";
const [radicale, mail] = [await serveRadicale(), await serveMail()];
const office = await runOffice({
  ...{ ...mail.settings, calendars: [radicale.source], meetingLink: MEETING },
  ...{ watchBackoffice: false, callsPerDay: 50, dailyMails: 500, siteActionsPerHour: 1000 },
});

const emailTo = (address, subject) =>
  waitFor(
    `a mail like ${subject}`,
    60,
    async () => (await mail.mailbox(address)).findLast((letter) => subject.test(letter.subject)) ?? assert.fail(),
  );
const asked = (id, title = "") => emailTo(mail.owner, new RegExp(`^Call request ${id}${title}`));
const decide = async (command, id) => (await office.owner({ command, id })).message;
const free = async () => (await office.form("Other").look()).slots.map(({ start }) => start);
const becomes = (form, rows) => waitFor(rows, 60, () => assert.equal(form.rows(), rows));

function eventIn(ics) {
  const calendar = new ICAL.Component(ICAL.parse(ics));
  const { uid, sequence, startDate, location, description } = new ICAL.Event(calendar.getFirstSubcomponent("vevent"));
  const method = calendar.getFirstPropertyValue("method");
  return { method, uid, sequence, start: startDate.toJSDate().toISOString(), location, description };
}
const invitationIn = ({ attachments }) =>
  eventIn(Buffer.from(attachments.find(({ mimeType }) => mimeType === "text/calendar").content).toString());
const inCalendar = async (uid) => (await radicale.events()).map(eventIn).filter((event) => event.uid === uid);
const tokenIn = ({ text }) => /^https:\/\/ada\.example\/embed\/#call=([\da-f]{32})$/m.exec(text)[1];
const move = (token, start) =>
  office.ask({ type: "move", visitor: start, token, conversations: [], start, zone: "Europe/Lisbon" });
const byLink = (token) => ({ request: { token } });

async function approved(name) {
  const [form, [start]] = [office.form(name), await free()];
  await form.book({ start });
  await decide("approve", form.id());
  const letter = await emailTo(form.email, /confirmed/);
  return { form, start, id: form.id(), token: tokenIn(letter), letter, event: invitationIn(letter) };
}

test("a correction gets a new number, and neither a reply nor the command approves what it replaced", async () => {
  const [form, starts] = [office.form("Nina"), await free()];
  assert.deepEqual(await form.book({ start: starts[0], email: "nina@exmaple.org" }), {
    type: "held",
    hours: Math.min(48, Math.round((Date.parse(starts[0]) - Date.now()) / HOUR)),
    mailed: true,
  });
  const old = await asked(1);
  for (const _ of ["once", "again"]) assert.equal((await form.book({ start: starts[5] })).type, "held");
  assert.equal(form.rows(), "changed held");
  assert.deepEqual([(await free()).includes(starts[0]), (await free()).includes(starts[5])], [true, false]);

  assert.equal(await decide("approve", 1), "Request 1 was changed, so I did nothing. See request 2.");
  await mail.reply(old, "approve");
  assert.match((await asked(1, " is not settled")).text, /was changed.*See request 2/);
  assert.deepEqual([form.rows(), await radicale.events()], ["changed held", []]);

  // As a mail program does with the link.
  const letter = await asked(2);
  assert.match(letter.text, /It replaces request 1.*Nina <nina@example.org>\n\| A role/s);
  const link = new URL(/^To approve: (\S+)/m.exec(letter.text)[1]);
  assert.ok(letter.html.includes(`<a href="${link.href.replace("&", "&#38;")}">`));
  const { host, port, username, password } = mail.access.smtp;
  await createTransport({ host, port, auth: { user: username, pass: password } }).sendMail({
    ...{ from: mail.owner, to: link.pathname },
    ...{ subject: link.searchParams.get("subject"), text: link.searchParams.get("body") },
  });
  await becomes(form, "changed approved");
  const event = invitationIn(await emailTo(form.email, /confirmed/));
  assert.partialDeepStrictEqual(event, { start: starts[5], location: MEETING, description: `A role\n\n${MEETING}` });
  assert.deepEqual(await inCalendar(event.uid), [{ ...event, method: null }]);
  assert.deepEqual(await form.book({ start: starts[5] }), { type: "approved" });
  assert.deepEqual(await mail.mailbox("nina@exmaple.org"), []);
});

test("a move by the link waits for the owner, and then the event and the invitation follow", async () => {
  const { form, start, id, token, event } = await approved("Kim");
  const offer = await form.look(byLink(token));
  assert.equal(offer.booked.start, start);
  assert.ok(offer.slots.some((slot) => slot.start === start));
  const later = offer.slots.at(-1).start;
  assert.partialDeepStrictEqual(await move(token, later), { type: "held", booked: { start } });
  assert.match(
    (await asked(id + 1)).text,
    new RegExp(`changes call ${id}, .* stands until you approve.*Kim <kim`, "s"),
  );
  assert.deepEqual([(await inCalendar(event.uid))[0].start, (await free()).includes(start)], [start, false]);

  assert.match(await decide("approve", id + 1), new RegExp(`approved, in place of ${id}. It is in your calendar`));
  const moved = { ...event, sequence: 1, start: later };
  await waitFor("the new invitation", 60, async () =>
    assert.deepEqual(invitationIn(await emailTo(form.email, /confirmed/)), moved),
  );
  assert.match((await emailTo(form.email, /confirmed/)).text, /Lisbon.*\nIt was to be on .*Tokyo/);
  assert.deepEqual(await inCalendar(event.uid), [{ ...moved, method: null }]);
  assert.deepEqual([form.rows(), (await free()).includes(start)], ["changed approved", true]);

  for (const _ of ["once", "again"])
    assert.deepEqual(await form.cancel(byLink(token)), { type: "cancelled", was: "approved" });
  const letters = [await emailTo(form.email, /cancelled/), await emailTo(mail.owner, /is cancelled: Kim/)];
  for (const letter of letters) assert.deepEqual(invitationIn(letter), { ...moved, method: "CANCEL", sequence: 2 });
  assert.deepEqual([await inCalendar(event.uid), (await free()).includes(later)], [[], true]);
  for (const outcome of [await form.look(byLink(token)), await move(token, later)])
    assert.equal(outcome.reason, "link_expired");
});

test("an approved call stands when its change is declined, lapses or is taken back", async () => {
  const { form, start, id, token, event } = await approved("Lee");
  const later = (await free()).at(-1);
  await move(token, later);
  assert.match(await decide("decline", form.id()), new RegExp(`Call ${id} stands`));
  assert.match((await emailTo(form.email, /Your request/)).text, /declined the change.*stands/);
  await move(token, later);
  office.age(form.id(), 2 * DAY);
  await becomes(form, "approved declined expired");
  await move(token, later);
  assert.deepEqual(await move(token, start), { type: "approved" });
  assert.match((await asked(form.id(), " is cancelled")).text, new RegExp(`Call ${id} stands`));
  assert.equal(form.rows(), "approved declined changed cancelled");
  assert.deepEqual(await inCalendar(event.uid), [{ ...event, method: null }]);
});

test("once another address is approved, the first is uninvited and its link is dead", async () => {
  const { form, start, token, event } = await approved("Typo");
  await form.book({ start, email: "right@example.org" });
  assert.match(await decide("approve", form.id()), /is approved/);
  const letter = await emailTo("right@example.org", /confirmed/);
  assert.deepEqual(invitationIn(letter), { ...event, sequence: 1 });
  assert.equal(invitationIn(await emailTo(form.email, /cancelled/)).method, "CANCEL");
  assert.equal((await form.cancel(byLink(token))).reason, "link_expired");
  assert.equal((await form.look(byLink(tokenIn(letter)))).booked.start, start);
});

test("the owner cancels a call together with its change, and cannot cancel what is only held", async () => {
  const { form, start, id, token, event } = await approved("Ola");
  await move(token, (await free()).at(-1));
  assert.match(await decide("cancel", id + 1), /is not approved. Run: doorman bookings decline/);
  assert.match(await decide("decline", id), /already approved.*doorman bookings cancel/);
  assert.match(await decide("cancel", id), /is cancelled, and so is its change.*out of your calendar/);
  const letter = await emailTo(form.email, /cancelled/);
  assert.match(letter.text, /^Ada has cancelled your call/);
  assert.deepEqual(invitationIn(letter), { ...event, method: "CANCEL", sequence: 1 });
  assert.deepEqual([await inCalendar(event.uid), (await free()).includes(start)], [[], true]);
  assert.match(await decide("approve", id + 1), /already cancelled/);
  assert.equal((await form.cancel(byLink(token))).reason, "link_expired");
});

test("a link does nothing before its call is approved or once it has started, and the owner's token is no link", async () => {
  const form = office.form("Pat");
  await form.book({ start: (await free())[0] });
  const [{ token, link }] = office.query("SELECT token, link FROM requests WHERE request_id = ?", form.requestId);
  assert.equal((await form.cancel(byLink(link))).reason, "link_expired");
  await decide("approve", form.id());
  assert.equal((await form.cancel(byLink(token))).reason, "link_expired");
  assert.equal((await form.look(byLink(link))).type, "slots");
  office.age(form.id(), 20 * DAY, ["start_ms", "end_ms"]);
  for (const outcome of [await form.look(byLink(link)), await form.cancel(byLink(link))])
    assert.equal(outcome.reason, "link_expired");
  assert.match(await decide("cancel", form.id()), /is over/);
});

test("the owner is reminded, is told of the lapse, and can approve by reply while the time is free", async () => {
  const [form, rival, start] = [office.form("Sam"), office.form("Rival"), (await free()).at(-1)];
  await form.book({ start });
  const id = form.id();
  office.age(id, 37 * HOUR);
  assert.match((await asked(id, " lapses soon")).text, /the hold lapses on.*Sam <sam@/s);
  office.age(id, 11 * HOUR);
  const letter = await asked(id, " has lapsed");
  assert.deepEqual(await mail.mailbox(form.email), []);
  assert.equal((await rival.book({ start })).type, "held");
  assert.match(await decide("approve", id), new RegExp(`has lapsed. Request ${rival.id()} has taken that time`));
  assert.deepEqual(await rival.cancel(), { type: "cancelled", was: "held" });
  office.age(id, 4 * DAY);
  await mail.reply(letter, "approve");
  await becomes(form, "approved");
  const reminders = (await mail.mailbox(mail.owner)).filter(({ subject }) => subject.includes(`${id} lapses soon`));
  assert.equal(reminders.length, 1);
});

test("whichever of an approval and a change or a cancellation comes first, the calendar holds only what was approved", async () => {
  for (const [name, visitorActs] of [
    ["Changer", async (form, start) => form.book({ start, topic: "Another role" })],
    ["Quitter", (form) => form.cancel()],
  ]) {
    const [form, [start]] = [office.form(name), await free()];
    await form.book({ start });
    await Promise.all([decide("approve", form.id()), visitorActs(form, start)]);
    const events = (await radicale.events()).filter((ics) => ics.includes(name)).map(eventIn);
    assert.match(form.rows(), /^((approved|changed) held|cancelled)$/);
    assert.deepEqual(
      events.map(({ description }) => description.split("\n")[0]),
      form.rows().startsWith("approved") ? ["A role"] : [],
    );
  }
});

test("with the calendar down, a visitor can still cancel or write, and the owner is told to delete the event", async () => {
  const { form } = await approved("Max");
  await radicale.stop();
  assert.equal((await form.cancel()).was, "approved");
  assert.match((await emailTo(mail.owner, /is cancelled: Max/)).text, /delete it to free the time/);
  await emailTo(mail.owner, /or taken out of it/);
  const other = office.form("Eve");
  assert.partialDeepStrictEqual(await other.look(), { type: "slots", withheld: "calendar" });
  assert.deepEqual(await other.book({ start: "2099-01-01T09:00:00Z" }), { type: "failed", reason: "calendar" });
  assert.equal((await other.write()).type, "passed_on");
});

test("neither the meeting link nor a token went to the edge, and no token into the owner's list", async () => {
  const toEdge = JSON.stringify([
    office.query("SELECT task FROM tasks"),
    office.query("SELECT text FROM records"),
    office.configs.doorman,
  ]);
  const listed = JSON.stringify(await office.owner({ command: "requests" }));
  const tokens = office.query("SELECT token, link FROM requests").flatMap(Object.values);
  assert.ok(tokens.length > 20);
  for (const secret of ["CANARY", ...tokens]) assert.ok(!(toEdge + listed).includes(secret), secret);
});
