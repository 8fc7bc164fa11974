import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { busyTime } from "./busy.ts";

const CALENDAR = [
  "BEGIN:VCALENDAR",
  "BEGIN:VEVENT",
  "UID:a",
  "DTSTART;TZID=Europe/Berlin:20270322T090000",
  "DURATION:PT1H",
  "RRULE:FREQ=WEEKLY;COUNT=2",
  "END:VEVENT",
  "END:VCALENDAR",
];
const busyIn = async (text) =>
  (await busyTime([text], { start: Date.parse("2027-03-01"), end: Date.parse("2027-05-01") }, "UTC")).map(({ start }) =>
    new Date(start).toISOString(),
  );
const SEEDED = { seed: 1, numRuns: 200 };

test("a calendar means the same wherever its lines are folded, and however they end", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: "BEGIN:VCALENDAR".length, max: 40 }),
      fc.constantFrom("\r\n", "\n"),
      fc.constantFrom(" ", "\t"),
      async (width, end, fold) => {
        const lines = CALENDAR.map((line) => line.match(new RegExp(`.{1,${width}}`, "g")).join(end + fold));
        assert.deepEqual(await busyIn(lines.join(end)), ["2027-03-22T08:00:00.000Z", "2027-03-29T07:00:00.000Z"]);
      },
    ),
    SEEDED,
  );
});

test("a calendar that is cut off anywhere is refused, never taken for free", async () => {
  const whole = CALENDAR.join("\r\n");
  for (let length = 0; length < whole.length; length++)
    await assert.rejects(busyIn(whole.slice(0, length)), `at ${length}`);
});
