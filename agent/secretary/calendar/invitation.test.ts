import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import ICAL from "ical.js";
import { invitation } from "./invitation.ts";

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
