import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { after, test } from "node:test";
import * as fc from "fast-check";
import { readProfile } from "../../agent/profile/read.ts";
import { Requests } from "../../agent/secretary/bookings/requests.ts";
import { activity, auditTrail } from "../../agent/secretary/owner/activity.ts";
import { Records } from "../../agent/secretary/store/records.ts";
import { openStore } from "../../agent/secretary/store/store.ts";
import { accessibilityFaults, launchBrowser } from "../../rehearsal/support/browser.ts";
import { scratch } from "../../rehearsal/support/scratch.ts";
import { answerLines, reportPage } from "./report-page.ts";

const [HOUR, DAY, NOW] = [3_600_000, 86_400_000, Date.now()];
const LONG = `${"We are a team of nine who run the payments platform, and we liked the ledger. ".repeat(60).slice(0, 3993)}THE END`;
const AWKWARD = 'Salary: "€90k" #gross?\n- answer: {yes} \\ <img src=x>';
const store = openStore(":memory:");
const [records, requests] = [new Records(store), new Requests(store)];

function talk(nick, daysAgo, ...lines) {
  const [conversation, at] = [randomUUID(), new Date(NOW - daysAgo * DAY)];
  const party = { at: at.toISOString(), visitor: `${nick}.irc`, nick, conversation };
  // An address may say only so much in a day.
  for (const [n, [kind, text, outcome]] of lines.entries())
    records.add([{ id: randomUUID(), ...party, kind, text, outcome }], new Date(at - Math.floor(n / 500) * DAY));
  return { conversation, label: records.label(conversation) };
}

function file(state, name, text, inDays, more = {}) {
  const start = Math.ceil(NOW / HOUR) * HOUR + inDays * DAY;
  const call = inDays && { slot: { start, end: start + HOUR / 2 }, zone: "UTC", heldUntil: start };
  const email = `${name.split(" ")[0].toLowerCase()}@example.org`;
  const request = requests.add({ requestId: randomUUID(), visitor: "v", name, email, text, ...more }, NOW, call);
  requests.set(request, state);
  return { requestId: request.requestId };
}

const exchanges = (count) =>
  Array.from({ length: count }, (_, n) => [
    ["heard", `How does step ${n + 1} of the deployment work?`],
    [
      "said",
      `Step ${n + 1} copies the release to the box, checks its health, and goes back to the last one if that fails.`,
    ],
  ]).flat();
const unknown = (question) => [
  ["heard", question],
  ["said", "Her profile does not say."],
  ["unanswered", question],
];
const gap = (row) => [
  ["said", row],
  ["gap", row],
];

const endless = talk("guest-endless", 12, ...exchanges(1500));
talk("guest-long", 9, ...exchanges(150), ["withheld", "She led a team of forty.", "the CV names no team size"]);
talk("guest-curious", 6, ...unknown("would she move to Zürich"), ...unknown(AWKWARD), ...unknown(LONG.slice(0, 2000)));
talk("guest-silent", 5, ["from", "<b>Initech</b>"]);
talk(
  "guest-unchecked",
  4,
  ["job", `Data engineer\n${LONG}`],
  ["said", "The budget for the AI model is spent for now."],
);
talk("guest-short", 3, ["heard", "Go developer, remote\nYou know Go."], ["said", "Go | In own code | ledger/main.go"]);
const acme = talk(
  "guest-acme",
  1,
  ["from", "acme-platform"],
  ["job", `Senior platform engineer at Acme\n${LONG}`],
  ["said", "TypeScript | In own code | Most of doorman."],
  ["said", "On-call | In the CV only | Four years at Example Ltd."],
  ...gap("Kafka in production | Not found | The nearest is a queue on SQLite."),
  ...gap("German at C1 | Not found | -"),
  ["heard", "And this one? You know Rust."],
  ...gap("Rust | Not found | -"),
  ...unknown("Would she move to Zürich?"),
);
const moved = file("approved", "Priya Raman", "The platform role, first round.", 3, acme);
file("held", "Priya Raman", "The platform role, first round.", 5, moved);
file("message", "Tom Okafor", LONG, undefined, file("changed", "Tom Okafor", "An earlier draft."));
file("declined", "Lena Vogt", "Could we do Friday?", 6, file("approved", "Lena Vogt", "Contract work in spring.", 4));
file("expired", "Omar Haddad", "", 2);
file("cancelled", "W".repeat(80), "x".repeat(300), 7);
for (let ago = 0; ago < 30; ago += 1 + (ago % 3))
  store
    .prepare("INSERT INTO days VALUES (?, ?)")
    .run(new Date(NOW - ago * DAY).toISOString().slice(0, 10), ago === 12 ? 1.9e9 : (ago % 7) * 6e7);

const browser = await launchBrowser();
after(() => browser.close());

async function open({ from = store, limit = 50, ...options } = {}) {
  const page = await browser.newPage(options);
  const all = { zone: "Europe/Berlin", requests: new Requests(from).all() };
  await page.setContent(reportPage({ ...activity(from, NOW, 30, limit), cap: 2e9 }, all));
  return page;
}

const unfold = (page) => page.locator("details").evaluateAll((all) => all.map((one) => (one.open = true)));
const answersIn = (lines) =>
  readProfile(scratch({ "profile.yaml": `name: Ada\nheadline: Engineer\nanswers:\n${lines}` })).profile.answers;
const page = await open();
const texts = (selector) => page.locator(selector).allInnerTexts();

test("leads come first, each once and as it now stands, and what waits for the owner leads them", async () => {
  assert.deepEqual((await texts("h2")).slice(0, 3), ["leads", "unanswered", "jobs"]);
  assert.deepEqual(await texts("#leads .state"), ["waits for you", "lapsed", "booked", "message", "cancelled"]);
  assert.deepEqual((await texts("dd")).slice(0, 3), ["5", "2", "6"]);
  const [priya] = await texts("#leads article");
  assert.match(priya, /from acme-platform.*call 1 stands.*doorman bookings approve 2/s);
  assert.deepEqual(
    await texts("#leads code:has-text('approve')"),
    [2, 7].map((id) => `doorman bookings approve ${id}`),
  );
});

test("a question's lines, copied by one click, go into a profile, which refuses them until they are answered", async () => {
  assert.match((await texts("#unanswered article"))[0], /^Would she move to Zürich\?.*asked 2 times/s);
  await page.locator("pre", { hasText: "Salary" }).click();
  const copied = await page.evaluate("getSelection().toString()");
  assert.throws(() => answersIn(copied), /answer.* is empty/);
  assert.deepEqual(answersIn(copied.replace(/""\s*$/, '"Ask: me #1"')), [
    { question: AWKWARD.replace("\n", " "), answer: "Ask: me #1" },
  ]);
  assert.equal(await page.locator("img").count(), 0);
});

test("the lines are one question in a profile, whatever was typed", async () => {
  const marks = fc.constantFrom(
    ..."\"'\\:#-&*!|>%@`{}[]\n\r\t\0\x1b\x7f\x85\xa0\u200b\u2028\ufeff\uffff\ud800",
    "\n```",
    "\n---\n",
    "null",
  );
  const typed = fc.string({ unit: fc.oneof(marks, fc.string({ unit: "binary", maxLength: 2 })) });
  const letters = (text) => text.normalize("NFD").replace(/[^!-~]/g, "");
  await fc.assert(
    fc.property(fc.array(typed, { minLength: 20, maxLength: 20 }), (questions) => {
      const answers = answersIn(questions.map((one) => answerLines(one).replace(/""\n$/, "Yes\n")).join(""));
      assert.equal(answers.length, questions.length);
      for (const [n, { question }] of answers.entries())
        if (question !== "?") assert.equal(letters(question), letters(questions[n]));
    }),
    { numRuns: 50 },
  );
});

test("each job has its own gaps, a short one counts, and one without a table is not said to have none", async () => {
  assert.deepEqual(await texts("#jobs .state"), ["1 gap in 1", "2 gaps in 4", "0 gaps in 1", "no table"]);
  assert.deepEqual(await texts("#jobs article:nth-of-type(2) .gaps b"), ["Kafka in production", "German at C1"]);
});

test("a link counts once the chat is opened, and its label is text", async () => {
  const rows = (await texts("#links tbody tr")).map((row) => row.replace(/\s+20\S+ \S+/, "").split(/\s+/));
  assert.deepEqual(rows, [
    ["acme-platform", "1", "3", "1"],
    ["<b>Initech</b>", "1", "0", "0"],
  ]);
});

test("long texts and conversations are whole, and what is left out is named with the way to get it", async () => {
  const page = await open();
  await page.locator("#withheld").getByRole("link", { name: "conversation" }).click();
  assert.equal(await page.locator(".talk[open] .words:visible").count(), 300);
  await page.locator("#leads").getByText("All 4,000 characters").click();
  assert.ok((await page.locator("#leads").innerText()).includes(LONG));

  const [cut, ...others] = await page.locator(".cut").allTextContents();
  const [, who, days, limit] = /first 1,\d+ of 3,000 lines.*audit (\S+) --talk --days (\d+) --limit (\d+)$/.exec(cut);
  assert.deepEqual([who, others], [endless.conversation, []]);
  assert.equal(auditTrail(store, { who, days: Number(days), limit: Number(limit), talk: true }, NOW).length, 3000);

  const cuts = await (await open({ limit: 2 })).locator("section > .cut").allInnerTexts();
  assert.deepEqual(
    cuts,
    [3, 4, 6].map((all) => `These are the latest 2 of ${all}. For more, run doorman report --days 30 --limit ${all}`),
  );
});

test("axe finds nothing and nothing is squeezed or too wide, on a phone and a desktop, in light and dark", async () => {
  for (const [width, colorScheme] of [
    [320, "light"],
    [390, "dark"],
    [1280, "light"],
  ]) {
    const page = await open({ viewport: { width, height: 800 }, colorScheme });
    await unfold(page);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width);
    const message = await page.locator("#leads .words:visible", { hasText: "THE END" }).boundingBox();
    assert.ok(message.width > Math.min(width, 800) * 0.75);
    // Their hundreds of lines are all alike, and axe is slow.
    await page.locator(".talk > div > :nth-child(n + 20)").evaluateAll((all) => all.map((one) => one.remove()));
    assert.deepEqual(await accessibilityFaults(page), []);
  }
  assert.deepEqual(await accessibilityFaults(await open({ from: openStore(":memory:") })), []);
});
