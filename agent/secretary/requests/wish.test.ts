import assert from "node:assert/strict";
import { test } from "node:test";
import { knownZone, zoneIn } from "./visitors-zone.ts";
import { fitting, nextFew } from "./wish.ts";

test("a zone is found in a visitor's words, and only a real one is known", () => {
  const cases = {
    "some afternoon next week, I'm in Berlin": "Europe/Berlin",
    "I'm in São Paulo": "America/Sao_Paulo",
    "not London, new york": "America/New_York",
    "Can I book a call with Sydney?": undefined,
    "I'm Adelaide, in Paris": "Europe/Paris",
    "3pm PST": "America/Los_Angeles",
    "10:00-12:00 or 14:00-16:00 EST, no, Tokyo": "Asia/Tokyo",
    "PST, or EST? Sorry, PST": "America/Los_Angeles",
    "Tokyo, no, EST": "America/New_York",
    "after Christmas, at the center": undefined,
  };
  for (const [wish, zone] of Object.entries(cases)) assert.equal(zoneIn(wish), zone, wish);
  assert.deepEqual(["europe/BERLIN", "Asia/Kolkata", "+05:17", "secret", 3].map(knownZone), [
    "Europe/Berlin",
    "Asia/Kolkata",
    undefined,
    undefined,
    undefined,
  ]);
});

test("without a model, days and times of day are read in the visitor's zone", () => {
  const now = Date.parse("2027-01-06T12:00Z");
  const times = ["07T09", "07T19", "11T14", "11T19", "15T19", "18T19"];
  const slots = times.map((time) => ({ start: Date.parse(`2027-01-${time}:00Z`) }));
  const cases = {
    "Good morning! Any time": times,
    "some afternoon next week": ["11T19", "15T19"],
    "tomorrow morning": ["07T09"],
    "Monday, but not the morning": ["11T19", "18T19"],
    Sunday: [],
    "Wednesday to Friday": ["07T09", "07T19", "15T19"],
    "Sat-Tue": ["11T14", "11T19", "18T19"],
    "I want to talk Friday": ["15T19"],
    "the day after tomorrow": [],
    "No, Friday": ["15T19"],
    "I can't do Monday but Friday works": ["15T19"],
    "Friday not Monday": ["15T19"],
    "Monday doesn’t work": ["07T09", "07T19", "15T19"],
    "Monday is not good": ["07T09", "07T19", "15T19"],
    "anything but Monday": ["07T09", "07T19", "15T19"],
    "not Monday morning": ["07T09", "07T19", "11T19", "15T19", "18T19"],
    "Monday at 9am": ["11T14"],
    "next week after 1:30 pm": ["11T19", "15T19"],
    "after 8am and before 12:00": ["11T14"],
    "in two weeks": ["18T19"],
    today: [],
  };
  for (const [wish, expected] of Object.entries(cases)) {
    assert.deepEqual(
      fitting(slots, wish, "America/New_York", now).map((slot) => times[slots.indexOf(slot)]),
      expected,
      wish,
    );
  }
});

test("the next few start with the very next in the visitor's waking hours, and are spread out", () => {
  const hours = (list) =>
    nextFew(
      list.map((hour) => ({ start: hour * 3_600_000 })),
      4,
      "UTC",
    ).map(({ start }) => start / 3_600_000);
  assert.deepEqual(hours([9, 10, 12, 15, 33, 34, 36, 57]), [9, 12, 33, 36]);
  assert.deepEqual(
    [
      [3, 6, 9, 10, 23],
      [3, 6],
    ].map(hours),
    [
      [9, 10],
      [3, 6],
    ],
  );
});
