import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { describeSlot, mergeWithin } from "../../runtime/clock.ts";
import { DAY, HOUR, MINUTE } from "../../runtime/time.ts";
import { freeSlots, horizon } from "./slots.ts";

const daily = (from, to) => [0, 1, 2, 3, 4, 5, 6].map((day) => ({ day, from, to }));
const RULES = {
  zone: "Europe/Berlin",
  hours: daily(540, 660),
  minutes: 60,
  noticeHours: 0,
  bufferMinutes: 0,
  callsPerDay: 2,
  daysAhead: 1,
};
const NOW = Date.parse("2027-03-27T00:00Z");
const starts = (slots) => slots.map(({ start }) => new Date(start).toISOString().slice(8, 16));

test("office hours follow the owner's clock", () => {
  assert.deepEqual(starts(freeSlots(RULES, [], [], NOW)), ["27T08:00", "27T09:00", "28T07:00", "28T08:00"]);
});

test("a slot is shown in the visitor's zone, by name", () => {
  const [slot] = freeSlots(RULES, [], [], NOW);
  assert.equal(describeSlot(slot, "America/St_Johns"), "Sat 27 Mar 2027, 05:30 to 06:30 America/St_Johns (UTC-02:30)");
});

test("exactly the slots that keep every rule are offered", async () => {
  const upTo = (max, min = 0) => fc.integer({ min, max });
  const spans = fc.array(
    fc
      .tuple(upTo(500), upTo(20, 1))
      .map(([at, length]) => ({ start: NOW + at * 15 * MINUTE, end: NOW + (at + length) * 15 * MINUTE })),
  );
  const rules = fc.record({
    zone: fc.constantFrom("Europe/Berlin", "America/Los_Angeles", "Asia/Kathmandu", "Pacific/Kiritimati"),
    hours: fc.tuple(upTo(700, 240), upTo(1440, 701)).map(([from, to]) => daily(from, to).slice(0, 5)),
    minutes: upTo(120, 20),
    noticeHours: upTo(72),
    bufferMinutes: upTo(60),
    callsPerDay: upTo(3),
    daysAhead: upTo(5, 1),
  });
  const property = fc.property(rules, spans, spans, (rules, busy, calls) => {
    const format = new Intl.DateTimeFormat("sv", { timeZone: rules.zone, dateStyle: "short", timeStyle: "short" });
    const wall = (instant) => Date.parse(`${format.format(instant).replace(" ", "T")}Z`);
    const day = (instant) => Math.floor(wall(instant) / DAY);
    const all = freeSlots({ ...rules, noticeHours: 0, callsPerDay: 1 }, [], [], NOW);
    for (const [index, { start, end }] of all.entries()) {
      const hours = rules.hours.find(({ day }) => day === new Date(wall(start)).getUTCDay());
      const minute = (wall(start) % DAY) / MINUTE;
      assert.ok(hours.from <= minute && minute + rules.minutes <= hours.to);
      assert.equal(end - start, rules.minutes * MINUTE);
      assert.ok(start >= (all[index - 1]?.end ?? NOW) && day(start) <= day(NOW) + rules.daysAhead);
    }
    const gap = rules.bufferMinutes * MINUTE;
    const expected = all.filter(
      ({ start, end }) =>
        start >= NOW + rules.noticeHours * HOUR &&
        [...busy, ...calls].every((span) => span.end + gap <= start || end + gap <= span.start) &&
        calls.filter((call) => day(call.start) === day(start)).length < rules.callsPerDay,
    );
    assert.deepEqual(freeSlots(rules, mergeWithin(horizon(rules, NOW), busy), calls, NOW), expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
