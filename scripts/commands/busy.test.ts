import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "../../rehearsal/support/scratch.ts";

function busy(...options) {
  const command = [
    join(import.meta.dirname, "../main.ts"),
    "busy",
    join(import.meta.dirname, "../demo/sample-calendar.ics"),
  ];
  return spawnSync(process.execPath, [...command, "--zone", "Europe/Berlin", ...options], {
    encoding: "utf8",
    env: { TZ: "Asia/Tokyo" },
  });
}

test("prints merged busy time in UTC", () => {
  assert.deepEqual(JSON.parse(busy("--from", "2027-03-24", "--to", "2027-03-24T16:00+01:00", "--json").stdout), [
    { start: "2027-03-24T08:30:00.000Z", end: "2027-03-24T08:45:00.000Z" },
    { start: "2027-03-24T11:00:00.000Z", end: "2027-03-24T15:00:00.000Z" },
  ]);
});

test("a mistake is named, and prints no busy time", () => {
  const mistakes = [
    [["--from", "2027-02-30"], /--from 2027-02-30 is not a date/],
    [["--from", "2027-03-02", "--to", "2027-03-01"], /later than/],
    [["--zone", "Berlin"], /not a time zone/],
    [["--owner", "Ada"], /--owner Ada is not an email address/],
    [["missing.ics"], /Calendar 2 cannot be read: there is no such file/],
  ];
  for (const [options, message] of mistakes) {
    const { status, stdout, stderr } = busy(...options);
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, message);
  }
});

test("--owner frees what the owner declined, and an unknown zone is pointed out", () => {
  const event =
    "DTSTART;TZID=Nowhere:19990310T100000\nDURATION:PT1H\nATTENDEE;PARTSTAT=DECLINED:mailto:ada@example.com";
  const folder = scratch({ "a.ics": `BEGIN:VCALENDAR\nBEGIN:VEVENT\n${event}\nEND:VEVENT\nEND:VCALENDAR\n` });
  const run = (...options) => busy(...options, join(folder, "a.ics"), "--from", "1999-03-01", "--json");
  const { stdout, stderr } = run("--owner", "bo@example.com");
  assert.deepEqual(JSON.parse(stdout), [{ start: "1999-03-09T20:00:00.000Z", end: "1999-03-10T23:00:00.000Z" }]);
  assert.match(stderr, /Calendar 2 names an unknown time zone, first at line 3/);
  assert.equal(run("--owner", "ada@example.com", "--owner", "bo@example.com").stdout, "[]\n");
});
