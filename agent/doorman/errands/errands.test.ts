import assert from "node:assert/strict";
import { test } from "node:test";
import { HandOff } from "../../contract/hand-off.ts";
import { pickIn } from "./choice.ts";
import { detailsIn } from "./details.ts";
import { Errands } from "./errands.ts";

const slots = ["04T09:00", "04T14:00", "05T09:00", "05T14:30"].map((time) => {
  const start = Date.parse(`2027-01-${time}Z`);
  const end = start + 1_800_000;
  const label = `${time < "05" ? "Mon 4" : "Tue 5"} Jan 2027, ${time.slice(3)} to ${new Date(end).toISOString().slice(11, 16)} UTC`;
  return { start: new Date(start).toISOString(), end: new Date(end).toISOString(), label };
});
const OUTCOMES = {
  availability: { type: "slots", slots, zone: "UTC", fitsWish: true, calendarRead: true },
  booking: { type: "held", hours: 48, mailed: true },
  contact: { type: "passed_on" },
};

/** Gives what was handed off, what was said, and the lines that were left for the model. */
async function talk(lines, outcomes = OUTCOMES) {
  const [sent, said, left, memory] = [[], [], [], {}];
  const errands = new Errands({ name: "Ada", contact: { links: [] } }, async (handOff) => {
    sent.push(HandOff.parse(handOff));
    return outcomes[handOff.type];
  });
  for (const question of lines) {
    const turn = { question, memory, visitor: "v", conversations: [], record() {}, say: (line) => said.push(line) };
    if (!(await errands.hear(turn))) left.push(question);
  }
  return { sent, said, left };
}

test("a slot is chosen by its number, its place or its time, and other figures choose none", () => {
  const cases = {
    2: 2,
    "#3.": 3,
    "OK, number 1 please": 1,
    "the second one": 2,
    "2 works for me": 2,
    "I’ll take the 3rd": 3,
    "the last one sounds good": 4,
    two: 2,
    "2 Mary Lee": 2,
    "Tuesday at 9am": 3,
    "14:30 please": 4,
    [slots[1].label]: 2,
    "9am": 0,
    "not Monday 14:00": 0,
    "2pm EST": 0,
    "3pm": 0,
    "3 PM": 0,
    "2:30": 0,
    "4 Jan": 0,
    "2 weeks from now": 0,
    "1 more thing": 0,
    "one moment": 0,
    "first.last@example.org": 0,
    "First name Sam, sam@example.org": 0,
    "I have a hard stop at 2pm": 0,
    "First, how does she test": 0,
    10: 0,
    "3 projects use Go?": 0,
  };
  for (const [text, number] of Object.entries(cases)) assert.equal(pickIn(text, slots)?.number ?? 0, number, text);
});

test("a name and an address are read as people write them", () => {
  const read = (text) => Object.values(detailsIn(text, false));
  for (const text of [
    "Sam Lee, sam@example.org",
    "Sam Lee <sam@example.org>",
    "Sam Lee / sam@example.org",
    "sam@example.org Sam Lee",
    "Sure, Sam Lee, sam@example.org. Thanks!",
    "Hi! Sam Lee here — sam@example.org",
    "I’m Sam Lee and my email is sam@example.org.",
    "Hi, my name is Sam Lee. You can reach me at sam@example.org",
    "Name: Sam Lee\nEmail: sam@example.org",
  ]) {
    assert.deepEqual(read(text), ["Sam Lee", "sam@example.org", false, ""], text);
  }
  assert.deepEqual(read("李雷, li+x@example.cn, about the role"), ["李雷", "li+x@example.cn", false, "about the role"]);
  assert.deepEqual(read("Pat O’Neil from Acme pat.o’neil@example.org"), [
    "Pat O’Neil",
    "pat.o'neil@example.org",
    false,
    "from Acme",
  ]);
});

test("a booking survives fillers, slips, corrections and details that come early", async () => {
  for (const lines of [
    ["2", "ok", "Can Yilmaz", "can@example.org"],
    ["2", "Can Yilmaz, can@example", "can@example.org"],
    ["2", "7", "Can Yilmaz can@example.org"],
    ["1", "Cna", "sorry, my name is Can Yilmaz", "actually 2", "can@example.org"],
    ["Can Yilmaz, can@example.org", "2"],
    ["2", "Can Yilmaz", "I want to set up an interview", "can@example.org"],
  ]) {
    const { sent, left } = await talk(["Can I book a call?", ...lines]);
    const { name, email, start } = sent.at(-1);
    assert.deepEqual(
      [sent.length, left, name, email, start],
      [2, [], "Can Yilmaz", "can@example.org", slots[1].start],
      lines.join(" | "),
    );
  }
});

test("a question in between is left for the model, and a wish asks for times again", async () => {
  const questions = ["What did she do earlier?", "How does the cron job run on Mondays?", "Does she know Sun Solaris?"];
  const wishes = ["Does Friday work?", "what about tue", "none of these work"];
  const { sent, left } = await talk(["book a call", ...questions, ...wishes, "cancel that please", "1"]);
  assert.deepEqual(left, [...questions, "1"]);
  assert.deepEqual(
    sent.slice(1).map(({ wish, after }) => [wish, after]),
    wishes.map((wish, index) => [wish, index === 2 ? slots[3].end : undefined]),
  );
});

test("a request for an answer is not taken for the name that is missing", async () => {
  const { sent, left } = await talk(["book a call", "1", "explain the ledger", "Sam sam@example.org"]);
  assert.deepEqual([left, sent.at(-1).name], [["explain the ledger"], "Sam"]);
});

test("a request that failed is sent again under its id, but another time is another request", async () => {
  const failing = { ...OUTCOMES, booking: { type: "failed", reason: "office" } };
  const { sent } = await talk(["book a call", "1, Sam, sam@example.org", "try again", "1", "2"], failing);
  const ids = sent.slice(1).map(({ requestId }) => requestId);
  assert.deepEqual([ids.map((id) => ids.indexOf(id)), sent.at(-1).topic], [[0, 0, 0, 3], ""]);
});
