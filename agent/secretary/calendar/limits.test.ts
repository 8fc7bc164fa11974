import assert from "node:assert/strict";
import { test } from "node:test";
import { busyTime } from "./busy.ts";
import { parseCalendars } from "./components.ts";
import { Effort, MAX_STEPS } from "./limits.ts";
import { recurrences } from "./recurrence.ts";

/** `turns` is how many pieces of work were done, whatever each was charged. */
class Counted extends Effort {
  turns = 0;
  rests = 0;

  spend(steps) {
    super.spend(steps);
    this.turns++;
  }

  rest() {
    this.rests++;
    return super.rest();
  }
}

const TOO_MUCH = /limit is 2,000,000/;
const upTo = (last, first = 0) => Array.from({ length: last - first + 1 }, (_, index) => first + index).join();
const EVERY_SECOND = `BYHOUR=${upTo(23)};BYMINUTE=${upTo(59)};BYSECOND=${upTo(59)}`;
const MARCH = { start: Date.parse("2027-03-01"), end: Date.parse("2027-04-01") };

function expand(rule, effort, first = "2020-01-01T09:00Z") {
  const property = { name: "RRULE", parameters: {}, value: `FREQ=${rule}`, line: 1 };
  return recurrences(property, Date.parse(first), MARCH, (wall) => wall, effort);
}

const refused = {
  "every second": ["SECONDLY", 1],
  "every second of a day that never comes": ["SECONDLY;BYMONTH=2;BYMONTHDAY=30;COUNT=2", 30],
  "every minute of a day that never comes": ["MINUTELY;BYMONTH=2;BYMONTHDAY=30;COUNT=2", 1500],
  "every second of the year, by its parts": [`YEARLY;BYYEARDAY=${upTo(366, 1)};${EVERY_SECOND}`, 2],
};
for (const [name, [rule, mostTurns]] of Object.entries(refused))
  test(`a rule for ${name} is refused without being walked through`, async () => {
    const effort = new Counted();
    await assert.rejects(expand(rule, effort), TOO_MUCH);
    assert.ok(effort.turns <= mostTurns, `${effort.turns} turns`);
  });

test("other work runs between the days of one large period", async () => {
  const effort = new Counted();
  const found = await expand(`MONTHLY;BYMONTH=3;BYMONTHDAY=1,2,3;${EVERY_SECOND}`, effort);
  assert.equal(found.length, 3 * 86_400);
  assert.ok(effort.rests >= 3);
});

const within = {
  "SECONDLY;INTERVAL=7;BYMONTHDAY=2;BYHOUR=0;BYMINUTE=0;BYSECOND=0,1,2,3,4,5,6": ["03-02T00:00:01"],
  "MINUTELY;INTERVAL=50;BYMONTHDAY=3;BYHOUR=0,1": ["03-03T00:20:00", "03-03T01:10:00"],
  "HOURLY;BYMONTHDAY=-1;BYHOUR=9;BYMINUTE=0,20,40;BYSETPOS=2,-1,4": ["03-31T09:20:00", "03-31T09:40:00"],
  [`MONTHLY;BYMONTH=3;BYDAY=1TU,-1WE;${EVERY_SECOND};BYSETPOS=62,-1`]: ["03-02T00:01:01", "03-31T23:59:59"],
};
for (const [rule, expected] of Object.entries(within))
  test(rule.slice(0, 60), async () => {
    const found = await expand(rule, new Effort(), "2027-03-01T00:00Z");
    assert.deepEqual(
      found.map((wall) => new Date(wall).toISOString().slice(5, 19)),
      expected,
    );
  });

const calendar = (events) =>
  `BEGIN:VCALENDAR\r\n${"BEGIN:VEVENT\r\nDTSTART:20200101\r\nSUMMARY:A\r\n b\r\nEND:VEVENT\r\n".repeat(events)}END:VCALENDAR\r\n`;

test("too many events are refused before one is parsed, and the last that fits is not", async () => {
  // An event is five lines, a property and itself.
  const withRoom = () => {
    const effort = new Counted();
    effort.spend(MAX_STEPS - 2 - 100 * (5 + 2 + 5));
    return effort;
  };
  assert.equal((await parseCalendars(calendar(100), withRoom()))[0].children.length, 100);
  const effort = withRoom();
  await assert.rejects(parseCalendars(calendar(101), effort), TOO_MUCH);
  assert.equal(effort.turns, 1);
});

test("60,000 yearly events are refused by their count, and 30,000 are read", async () => {
  const yearly = (count) =>
    calendar(count).replaceAll("SUMMARY:A\r\n b", "DURATION:PT1H\r\nRRULE:FREQ=YEARLY\r\nSTATUS:CONFIRMED");
  const effort = new Counted();
  await assert.rejects(parseCalendars(yearly(60_000), effort), TOO_MUCH);
  assert.equal(effort.turns, 0);
  assert.deepEqual(await busyTime([yearly(30_000)], MARCH, "UTC"), []);
});
