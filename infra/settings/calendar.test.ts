import assert from "node:assert/strict";
import { test } from "node:test";
import { CalendarSettings } from "./calendar.ts";

const hours = (officeHours) =>
  CalendarSettings.parse({ officeHours })
    .officeHours.map(({ day, from, to }) => `${day}:${from / 60}-${to / 60}`)
    .join(" ");
const mistake = (settings) => CalendarSettings.safeParse(settings).error?.issues[0].message;

test("office hours are read as people type them", () => {
  const usual = [
    undefined,
    "9am-5pm",
    "9-5",
    "9-17",
    "0900-1700",
    "Monday to Friday, 9:00 a.m. – 5:00 p.m.",
    "9 AM - 5 PM weekdays",
    "Mon.-Fri.: 9.00-17.00",
  ];
  for (const typed of usual) assert.equal(hours(typed), "1:9-17 2:9-17 3:9-17 4:9-17 5:9-17", typed);
  assert.equal(hours("wed-thu 09:00-12:00, 14-17; fri 9-12"), "3:9-12 3:14-17 4:9-12 4:14-17 5:9-12");
  assert.equal(hours("Tues & Thurs 1-5:30pm"), "2:13-17.5 4:13-17.5");
  assert.equal(hours("sat-sun 10-noon, 11-2pm\nmon 8pm-midnight"), "0:10-14 1:20-24 6:10-14");
  assert.equal(hours("mon 9-12pm, 12:30-1"), "1:9-12 1:12.5-13");
});

test("unclear office hours are refused with the cause", () => {
  const causes = {
    "": /lacks times/,
    "22-6": /same day/,
    "9-12, 2-5": /am or pm/,
    "t 9-5": /no one day/,
    "9-25": /no time/,
    "9-5 EST": /"est"/,
    "mon 9": /neither/,
    "9-5; sat 10-12": /days first/,
  };
  for (const [officeHours, cause] of Object.entries(causes)) assert.match(mistake({ officeHours }), cause);
});

test("calendars are an address, or a list of addresses and logins", () => {
  const url = "webcal://example.com/a.ics";
  const login = { url: "https://example.com/", username: "a", password: "b", write: true };
  const parsed = (calendars) => CalendarSettings.parse({ calendars }).calendars;
  assert.deepEqual(parsed(` ${url}\n`), [{ url }]);
  assert.deepEqual(parsed(JSON.stringify([url, login])), [{ url }, login]);
  assert.deepEqual(parsed(""), []);
  assert.match(mistake({ calendars: "calendar.ics" }), /address/);
  assert.match(mistake({ calendars: "[oops" }), /JSON/);
  assert.match(mistake({ calendars: [{ url, write: true }] }), /CalDAV/);
  assert.match(mistake({ calendars: [login, login] }), /only one/);
});
