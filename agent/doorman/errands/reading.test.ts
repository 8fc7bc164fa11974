import assert from "node:assert/strict";
import { test } from "node:test";
import { detailsIn, pickIn } from "./reading.ts";

test("a slot is chosen by its number or its place, and a time or a question chooses none", () => {
  const cases = {
    2: 2,
    "#3.": 3,
    "OK, number 1 please": 1,
    "the second one": 2,
    "2 works for me": 2,
    "3pm": 0,
    "2:30": 0,
    "4 Jan": 0,
    "First, how does she test": 0,
    "10": 0,
    "3 projects use Go?": 0,
  };
  for (const [text, number] of Object.entries(cases)) assert.equal(pickIn(text)?.number ?? 0, number, text);
});

test("a name and an address are read as people write them", () => {
  for (const text of [
    "Sam Lee, sam@example.org",
    "Sam Lee <sam@example.org>",
    "sam@example.org Sam Lee",
    "I'm Sam Lee and my email is sam@example.org.",
    "Hi, my name is Sam Lee. You can reach me at sam@example.org",
    "Name: Sam Lee\nEmail: sam@example.org",
  ]) {
    assert.deepEqual(detailsIn(text, false), { name: "Sam Lee", email: "sam@example.org", rest: "" }, text);
  }
  assert.deepEqual(detailsIn("李雷, li+x@example.cn, about the role", false), {
    name: "李雷",
    email: "li+x@example.cn",
    rest: "about the role",
  });
});
