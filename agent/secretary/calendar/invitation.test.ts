import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import ICAL from "ical.js";
import { compose } from "../mail/email.ts";
import { invitation, ownersCopy } from "./invitation.ts";

const CALL = {
  uid: "call-1",
  slot: { start: Date.parse("2027-03-01T09:00Z"), end: Date.parse("2027-03-01T09:30Z") },
  summary: "Call",
  description: "About a job",
  organizer: { name: "Owner", email: "owner@example.com" },
  attendee: { name: "Lovelace, Ada", email: "ada@example.com" },
  now: 0,
};
const eventIn = (ics) => new ICAL.Component(ICAL.parse(ics)).getFirstSubcomponent("vevent");

test("an invitation asks for a reply, and the stored form asks the server to send nothing", async () => {
  const mailed = await invitation(CALL, "REQUEST");
  assert.match(mailed, /METHOD:REQUEST\r\n.*DTSTART:20270301T090000Z\r\nDTEND:20270301T093000Z\r\n/s);
  assert.equal(eventIn(mailed).getFirstProperty("attendee").getParameter("rsvp"), "TRUE");
  const stored = await invitation(CALL, undefined);
  assert.doesNotMatch(stored, /METHOD/);
  for (const role of ["organizer", "attendee"])
    assert.equal(eventIn(stored).getFirstProperty(role).getParameter("schedule-agent"), "CLIENT");
  assert.doesNotMatch(await invitation({ ...CALL, organizer: undefined }, undefined), /ATTENDEE|ORGANIZER/);
  await assert.rejects(invitation({ ...CALL, organizer: undefined }, "REQUEST"), /organizer/);
});

test("an invitation names the account that sends it for the organizer, and the place", async () => {
  const location = "https://meet.example.com/a?b=1,2;3";
  const event = eventIn(await invitation({ ...CALL, sentBy: "doorman@example.com", location }, "REQUEST"));
  assert.equal(event.getFirstProperty("organizer").getParameter("sent-by"), "mailto:doorman@example.com");
  assert.equal(event.getFirstPropertyValue("location"), location);
  assert.doesNotMatch(await invitation({ ...CALL, sentBy: "Owner@example.com" }, "REQUEST"), /SENT-BY|LOCATION/);
});

test("every copy of a call has its UID, keeps its organizer when cancelled, and is mailed with its method", async () => {
  const cases = [
    [invitation, "doorman@example.com", "REQUEST", "owner", ["ada"]],
    [ownersCopy, "doorman@example.com", "REQUEST", "doorman", ["owner"]],
    [ownersCopy, "owner@example.com", "PUBLISH", "owner", []],
  ];
  for (const [make, sentBy, first, organizer, attendees] of cases)
    for (const [sequence, method] of ["REQUEST", "REQUEST", "CANCEL"].entries()) {
      const ics = await make({ ...CALL, sentBy, sequence }, method);
      const values = (name) =>
        eventIn(ics)
          .getAllProperties(name)
          .map((property) => property.getFirstValue());
      const addresses = (names) => names.map((name) => `mailto:${name}@example.com`);
      assert.deepEqual(["uid", "sequence", "status", "organizer", "attendee"].map(values), [
        [CALL.uid],
        [sequence],
        [method === "CANCEL" ? "CANCELLED" : "CONFIRMED"],
        addresses([organizer]),
        addresses(attendees),
      ]);
      const mail = compose({ key: "", to: "owner", subject: "", text: "", invitation: ics }, { folder: "", owner: "" });
      assert.equal(mail.icalEvent.method, method === "CANCEL" ? method : first);
    }
});

test("a visitor's text stays text", async () => {
  const names = (event) => event.jCal[1].map(([name, parameters]) => [name, Object.keys(parameters)]);
  const expected = names(eventIn(await invitation(CALL, "REQUEST")));
  const pieces = ["\r", "\n", "\0", '"', "\\", "\\n", "^n", ";RSVP=x", ":", ",", "END:VEVENT", "é🙂".repeat(20)];
  const texts = fc.array(fc.constantFrom(...pieces)).map((parts) => `a${parts.join("")}z`);
  const property = fc.asyncProperty(texts, async (text) => {
    const ics = await invitation(
      { ...CALL, summary: text, description: text, attendee: { name: text, email: text } },
      "REQUEST",
    );
    for (const line of ics.split("\r\n")) assert.ok(Buffer.byteLength(line) <= 75 && !/\p{Cc}/u.test(line), line);
    assert.deepEqual(names(eventIn(ics)), expected);
    assert.equal(eventIn(ics).getFirstPropertyValue("description"), text.replace(/\r\n?/g, "\n").replaceAll("\0", ""));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
