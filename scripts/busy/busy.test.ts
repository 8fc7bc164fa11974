import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";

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
    [["missing.ics"], /Calendar 2 cannot be read: there is no such file/],
  ];
  for (const [options, message] of mistakes) {
    const { status, stdout, stderr } = busy(...options);
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, message);
  }
});
