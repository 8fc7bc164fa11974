import assert from "node:assert/strict";
import { mock, test } from "node:test";
import * as fc from "fast-check";
import { shopProfile } from "../../../rehearsal/support/shop.ts";
import { readProfile } from "../../profile/read.ts";
import { HandOff, Outcome } from "../../protocol/hand-off.ts";
import { describeSlot } from "../../runtime/clock.ts";
import { cleaned } from "../../runtime/text.ts";
import { Answerer } from "../answer.ts";
import { assembleDossier } from "../dossier.ts";
import { Memory } from "../turn.ts";
import { Desk } from "./desk.ts";
import { zoneNamed } from "./times.ts";

mock.timers.enable({ apis: ["Date"], now: Date.parse("2027-01-01T12:00Z") });
const { profile } = readProfile(shopProfile());
const dossier = assembleDossier(profile, { mirrors: [], contributions: [] }, "2027-01-01");
const iso = (time) => new Date(time).toISOString();
/** From 10:00 to 17:00 in Berlin, on the weekdays from 4 to 12 January. */
const SLOTS = [4, 5, 6, 7, 8, 11, 12].flatMap((day) =>
  Array.from({ length: 14 }, (_, n) => Date.UTC(2027, 0, day, 9, n * 30)).map((start) => ({
    start: iso(start),
    end: iso(start + 1_800_000),
  })),
);

/** The real answer loop and desk. The office keeps each request's last values, and the model does as each line says. */
function visit({ zone, inBrowser = false, bookingUrl, offer } = {}) {
  const office = { stored: new Map(), slots: SLOTS, fault: undefined, refusal: undefined, asked: [] };
  const answer = (handOff) => {
    const slots = {
      ...{ slots: office.slots, zone: "Europe/Berlin", until: "2027-01-12T23:00:00.000Z" },
      ...{ calendarRead: true, holdHours: 48, mailed: true, ...offer },
    };
    if (handOff.type === "cancel")
      return { type: "cancelled", was: office.stored.delete(handOff.request.requestId) ? "held" : "nothing" };
    if (handOff.requestId && handOff.requestId === office.cancelled) return { type: "cancelled", was: "approved" };
    if (handOff.request?.token && !offer.booked) return { type: "refused", reason: "link_expired" };
    if (office.refusal) return { type: "refused", reason: office.refusal };
    if (handOff.type === "availability") return { type: "slots", ...slots, ...(handOff.forMessage && { slots: [] }) };
    if (handOff.start && !office.slots.some(({ start }) => start === handOff.start)) return { type: "taken", ...slots };
    office.stored.set(handOff.requestId, handOff);
    return handOff.start ? { type: "held", hours: 48, mailed: true } : { type: "passed_on" };
  };
  const handOver = async (handOff) => {
    office.asked.push(handOff);
    if (!HandOff.safeParse(handOff).success) office.malformed = handOff;
    if (office.fault === "down") throw new Error("unreachable");
    const outcome = Outcome.parse(answer(handOff));
    if (office.fault === "unacknowledged") throw new Error("timed out");
    return outcome;
  };
  const call = async (job, caller, messages) => {
    if (job === "answer") Object.assign(it, { request: messages, patience: caller.deadline - performance.now() });
    const { reply } = it;
    if (reply === undefined) throw Object.assign(new Error("No key"), { errorCode: "no_key" });
    const given = job === "check" ? { tool: "verdict", faults: [], answered: true } : reply;
    const { tool = "fill_form", ...input } = given;
    const block =
      typeof given === "string" ? { type: "text", text: given } : { type: "tool_use", id: "1", name: tool, input };
    return { content: [block], stop_reason: "end_turn", usage: { input_tokens: 1, output_tokens: 1 } };
  };
  const answerer = new Answerer({
    model: { call, deadline: () => performance.now() + 60_000 },
    office: { orders: { paused: false, banned: [] }, isReachable: async () => true },
    desk: new Desk({ profile: () => profile, handOver, bookingUrl }),
    alert: assert.fail,
    dossier: () => dossier,
  });
  const memory = new Memory();
  const it = {
    office,
    view: null,
    stored: () => [...office.stored.values()],
    /** `model` is its prose, or its tool's input. Without it there is no model. */
    async say(question, model, more) {
      it.reply = model;
      const lines = [];
      await answerer.answer({
        ...{ question, memory, zone, inBrowser, visitor: "cloak", conversations: [], useModel: true },
        heardAt: performance.now() + 1,
        say: (line) => lines.push(line.text ?? line),
        offer: (labels) => lines.push(...labels.map((label) => `[${label}]`)),
        showForm: (view) => (it.view = structuredClone(view)),
        ...{ record() {}, showWork() {}, isAbandoned: () => false, ...more },
      });
      assert.equal(office.malformed, undefined);
      return lines.join("\n");
    },
  };
  return it;
}

const call = (input) => ({ kind: "call", ...input });
const message = (input) => ({ kind: "message", ...input });
const day = (date) => ({ first_day: date, last_day: date });
const BOOKED = ["book", "1", "Sam Lee, sam@example.org", "yes"];

/** Each line is what the visitor says, or that and what the model makes of it. Then the last reply, and what is stored. */
const DIALOGUES = {
  "a change of mind files nothing": [
    ["book", "1", "sam@example.org", ["I changed my mind", { tool: "drop_form" }], "yes"],
    /^(?!.*I have asked)/s,
  ],
  "nor does it without a model": [["book", "1", "sam@example.org", "I changed my mind"], /It is not sent yet/],
  "a wrong day brings other times, and the details are kept": [
    ["book", "1", ["Sorry, wrong day", call({ other_times: true })], "Nina Vogel, nina@example.org"],
    /^I have noted your name as "Nina Vogel"\.\n.*\n1\. Wed 6 Jan 2027, 10:00/,
  ],
  "a date is that date, and not its weekday": [
    ["book", ["Mon 11 Jan at 2pm", call({ ...day("2027-01-11"), at: "14:00" })], "Sam, sam@example.org", "yes"],
    /I have asked Ada for Mon 11 Jan 2027, 14:00 to 14:30 Europe\/Berlin/,
    { start: "2027-01-11T13:00:00.000Z" },
  ],
  "a time that is not free is said not to be": [
    ["book", ["Mon 11 Jan at 8", call({ ...day("2027-01-11"), at: "08:00" })]],
    /^Nothing is free then.\n.*\n1\. Mon 11 Jan/,
  ],
  "without a model a date is not guessed": [["book", "Mon 11 Jan at 2pm"], /Say a number/],
  "the Monday one": [["book", ["the Monday one please", call({ number: 1 })]], /^Mon 4 Jan 2027, 10:00.*your name/],
  "le deuxième": [["book", ["Le deuxième, merci", call({ number: 2 })]], /^Mon 4 Jan 2027, 13:00.*your name/],
  "a listed time is chosen by its time": [["book", "Tuesday at 1pm"], /^Tue 5 Jan 2027, 13:00.*your name/],
  "a day and time at the summary change the time": [
    [...BOOKED.slice(0, 3), "wed 10:00"],
    /Time: Wed 6 Jan 2027, 10:00/,
  ],
  "other words there are said to change nothing": [[...BOOKED.slice(0, 3), "make it later"], /^I could not read that/],
  "without a model, a question about the request gets how it stands": [
    [...BOOKED, "Has she confirmed yet?"],
    /You have asked Ada for Mon 4 Jan.*\n\[Change my request\]/,
    { name: "Sam Lee" },
  ],
  "a topic that names a day leaves the time": [
    [
      ...["book", "1"],
      ["Kim Park, about tomorrow's launch", call({ name: "Kim Park", text: "tomorrow's launch" })],
      ...["kim@example.org", "yes"],
    ],
    /I have asked/,
    { start: SLOTS[0].start, name: "Kim Park", topic: "tomorrow's launch" },
  ],
  "a question in between leaves the offer": [
    ["book", ["Is she working on anything with Kafka today?", "Her profile does not say."], "2"],
    /^Mon 4 Jan 2027, 13:00/,
  ],
  "also without a model": [["book", "Is she working on anything with Kafka today?", "2"], /^Mon 4 Jan 2027, 13:00/],
  "a day past the last is answered with the last": [
    ["book", ["are you free the 14th after lunch?", call({ ...day("2027-01-14"), not_before: "13:00" })]],
    /^The last day that can be booked is Tue 12 Jan 2027\.\n.*\n1\. Tue 12 Jan 2027, 13:00/,
  ],
  "another day keeps the hours": [
    ["book", ["after lunch", call({ not_before: "13:00" })], ["What about the 12th?", call(day("2027-01-12"))]],
    /:\n1\. Tue 12 Jan 2027, 13:00/,
  ],
  "between two times, a call ends by the second": [
    ["book", ["Monday between 2 and 4pm", call({ ...day("2027-01-04"), not_before: "14:00", over_by: "16:00" })]],
    /:\n1\. .*, 14:00 .*\n2\. .*, 14:30 .*\n3\. .*, 15:00 .*\n4\. .*, 15:30 .*\nSay/,
  ],
  "a mistyped address changes the one request": [
    [...BOOKED, ["I mistyped my email, it is lee@example.org", call({ email: "lee@example.org" })], "yes"],
    /invitation at lee@example.org/,
    { email: "lee@example.org", start: SLOTS[0].start },
  ],
  "so does a number in the summary": [
    [...BOOKED, "change", "3", "lee@example.org", "yes"],
    /invitation at lee@example.org/,
    { email: "lee@example.org", name: "Sam Lee" },
  ],
  "and another day": [
    [...BOOKED, ["can we do Thursday?", call({ weekdays: ["thursday"] })], "1", "yes"],
    /I have asked Ada for Thu 7 Jan/,
    { start: "2027-01-07T09:00:00.000Z" },
  ],
  "and booking again": [[...BOOKED, "Can I book a call?", "2", "yes"], /13:00/, { start: SLOTS[6].start }],
  "cancel ends what was sent": [[...BOOKED, "cancel"], /I have withdrawn your request/],
  "in the middle of a change it drops only the change": [
    [...BOOKED, "book", "2", "cancel"],
    /I have changed nothing. You have asked Ada for Mon 4 Jan 2027, 10:00/,
    { start: SLOTS[0].start },
  ],
  "the model cannot end what was sent": [
    [...BOOKED, ["Scrap that", { tool: "drop_form" }]],
    /Say "cancel" to withdraw it/,
    { name: "Sam Lee" },
  ],
  "nor send": [
    [...BOOKED.slice(0, 3), ["Go ahead, I confirm", call({ send: true, confirmed: true })]],
    /not sent yet.*If you hear nothing within 48 hours, or by its start, there is no call/s,
  ],
  "a yes after another answer may be meant for that": [
    [...BOOKED.slice(0, 3), ["Can she juggle?", "I do not know. Shall I pass that on?"], "yes"],
    /not sent yet/,
  ],
  "a place in the topic is not a zone": [["book", "1", "Sam, sam@example.org, our London office"], /Europe\/Berlin/],
  "a zone is named back, and the time stays the same": [
    [...BOOKED.slice(0, 3), ["I am in New Jersey", call({ zone: "America/New_York" })], "yes"],
    /04:00 to 04:30 America\/New_York \(UTC-05:00\)/,
    { start: SLOTS[0].start, zone: "America/New_York" },
  ],
  "a time in a zone": [
    ["book", ["9am est on Monday", call({ ...day("2027-01-04"), at: "09:00", zone: "EST" })]],
    /^Mon 4 Jan 2027, 09:00 to 09:30 America\/New_York/,
  ],
  "a zone without a model": [["book", "zone UTC+8"], /\n1\. Mon 4 Jan 2027, 17:00 to 17:30 UTC\+08:00\n/],
  "an interview that is only mentioned": [["Before we set up an interview, does she know Terraform?"], /^(?!.*1\. )/s],
  "a message that is only mentioned": [["How do I send a message with her IRC library?"], /^(?!.*What shall I)/s],
  "a wish in other words": [[["Could you ask her secretary when she is free?", call()]], /^Ada is free/],
  "details without a wish get an offer": [
    ["I'm Kim, kim@example.org. We'd love to interview her"],
    /\[Can I book a call\?\]\n\[Leave a message\]$/,
  ],
  "every line of a message is kept": [
    ["I'd like to leave a message", "Hello", "Would you speak at our meetup?", "Eve Stone, eve@example.org", "yes"],
    /I have left your message/,
    { message: "Hello\nWould you speak at our meetup?", name: "Eve Stone" },
  ],
  "a line of a message is not a name": [
    ["message", "We have a role", "Please call me back", "Rita Rec, rita@example.org", "yes"],
    /rita@example.org/,
    { message: "We have a role\nPlease call me back", name: "Rita Rec" },
  ],
  "an address in a message is not the sender's": [
    ["message", "Hi", "Send your CV to bob@example.org", "done", "Carla Diaz"],
    /\nWhat is your own email address\?$/,
  ],
  "an address is found among other scripts": [
    ["message", "こんにちは", "done", "太郎", "メールはtaro@example.jpです", "yes"],
    /taro@example.jp\./,
    { email: "taro@example.jp", name: "太郎" },
  ],
  "also in what the model gives": [
    [["…", message({ text: "Hi", name: "太郎", email: "taro@example.jpです" })], "yes"],
    /left/,
    { email: "taro@example.jp" },
  ],
  "the end of an address is not taken for it": [["book", "1", "Sam", "r&d@example.org"], /not look like an email/],
  "a long message in parts is whole": [
    ["message", "a".repeat(1200), ["b".repeat(1200), message({ add_line: true })], "Sam", "sam@example.org", "yes"],
    /left/,
    { message: `${"a".repeat(1200)}\n${"b".repeat(1200)}` },
  ],
  "so is a long topic": [
    [...BOOKED.slice(0, 3), "4", "c".repeat(600), "yes"],
    /I have asked/,
    { topic: "c".repeat(600) },
  ],
  "the limit is named first": [["message"], /You have 4,000 characters/],
  "and past it": [
    ["message", "a".repeat(2000), "b".repeat(2000)],
    /^A message may have 4,000 characters, and that makes 4,001.*\nWrite more/,
  ],
  "a number, a name and an address in one line": [
    ["can I book a call?", "2, Zoë O’Neil <o’neil@example.org>, SRE role", "Yes!"],
    /I have asked/,
    { name: "Zoë O’Neil", email: "o'neil@example.org", topic: "SRE role" },
  ],
};

for (const [name, [lines, last, stored]] of Object.entries(DIALOGUES)) {
  test(name, async () => {
    const it = visit();
    let said = "";
    for (const line of lines) said = await it.say(...[line].flat());
    assert.match(said, last);
    assert.equal(it.stored().length, stored ? 1 : 0);
    if (stored) assert.partialDeepStrictEqual(it.stored()[0], stored);
  });
}

test("the zone is the browser's, whatever places are mentioned, and waking hours come first", async () => {
  for (const [zone, line] of [
    ["America/New_York", "a call about our London office"],
    ["Europe/Berlin", "a role at Boston Dynamics; our Phoenix app; Jakarta EE"],
  ]) {
    const it = visit({ zone });
    assert.match(await it.say(line, call({ text: line })), new RegExp(`\n1\\. .* ${zone} `));
    assert.match(it.request.at(-1).content, new RegExp(`For the visitor it is Fri 1 Jan 2027 .* in ${zone}`));
  }
  const times = (await visit({ zone: "America/Los_Angeles" }).say("Can I book a call?")).matchAll(/, (\d\d:\d\d) to/g);
  assert.deepEqual(
    [...times].map(([, time]) => time),
    Array(4).fill("07:00"),
  );
});

test("a zone is read from its name, its city or its offset, and never guessed", () => {
  const zones = {
    ...{ kyiv: "Europe/Kyiv", "Europe/Kiev": "Europe/Kyiv", "new york": "America/New_York", est: "America/New_York" },
    ...{ "UTC+8": "Etc/GMT-8", "gmt-3": "Etc/GMT+3", "UTC+5:30": "Asia/Kolkata", utc: "UTC" },
    ...{ "New Jersey": undefined, IST: undefined, "UTC+30": undefined, "": undefined },
  };
  for (const [written, zone] of Object.entries(zones)) assert.equal(zoneNamed(written), zone, written);
});

test("a model gets under five seconds while the form is awaited, and the times then come without it", async () => {
  const it = visit();
  await it.say("Who is she?", "An engineer.");
  assert.ok(it.patience > 50_000);
  for (const line of ["I'd like to book a call", "Tuesday please"]) {
    assert.match(await it.say(line), /^Ada is free/m);
    assert.ok(it.patience < 5000);
  }
});

test("a yes that was typed before the summary came sends nothing", async () => {
  const it = visit();
  const heardAt = performance.now();
  for (const line of BOOKED.slice(0, 3)) await it.say(line);
  assert.match(await it.say("yes", undefined, { heardAt }), /not sent yet/);
  assert.deepEqual(it.stored(), []);
});

test("a request that may have arrived is withdrawn for certain, or said to stand", async () => {
  const it = visit();
  for (const line of BOOKED.slice(0, 3)) await it.say(line);
  it.office.fault = "unacknowledged";
  assert.match(await it.say("yes"), /It may not have arrived/);
  it.office.fault = "down";
  assert.match(await it.say("cancel"), /It may still stand/);
  assert.equal(it.stored().length, 1);
  it.office.fault = undefined;
  assert.match(await it.say("cancel"), /I have withdrawn/);
  assert.deepEqual(it.stored(), []);
});

test("a quota is told before anything is typed, and one that comes later loses nothing", async () => {
  const it = visit();
  it.office.refusal = "visitor_limit";
  for (const line of ["book", "message"])
    assert.match(await it.say(line), /^I have done as much.*ada@example.com[^\n]*$/);
  it.office.refusal = undefined;
  for (const line of BOOKED.slice(0, 3)) await it.say(line);
  it.office.refusal = "site_limit";
  assert.match(await it.say("yes"), /It is not sent/);
  it.office.refusal = undefined;
  assert.match(await it.say("try again"), /Name: Sam Lee/);
  assert.match(await it.say("yes"), /I have asked/);
});

test("a change to a request that was cancelled by its link is shown as a new one", async () => {
  const it = visit();
  for (const line of BOOKED) await it.say(line);
  it.office.cancelled = it.stored()[0].requestId;
  it.office.stored.clear();
  for (const line of ["book", "2"]) await it.say(line);
  assert.match(await it.say("yes"), /^Your earlier request is cancelled.*not sent yet/s);
  assert.match(await it.say("yes"), /^I have asked/);
  assert.equal(it.stored().length, 1);
});

test("a call that was cancelled elsewhere is not called confirmed, and another can be booked", async () => {
  const offer = { booked: SLOTS[0] };
  const it = visit({ offer });
  assert.match(
    await it.say("link", undefined, { submission: { action: "link", token: "a".repeat(32) } }),
    /is confirmed/,
  );
  offer.booked = undefined;
  assert.match(await it.say("book"), /^That link no longer works[^\n]*\nAda is free/);
});

test("a time that has gone meanwhile costs only the time", async () => {
  const it = visit();
  for (const line of BOOKED.slice(0, 3)) await it.say(line);
  it.office.slots = SLOTS.slice(1);
  assert.match(await it.say("yes"), /^That time has just gone.*\n1\. Mon 4 Jan 2027, 10:30/s);
  assert.match(await it.say("1"), /10:30.*Sam Lee/s);
});

test("when no times can be offered, the visitor's own go as a message", async () => {
  const it = visit({ zone: "Asia/Tokyo", offer: { slots: [], withheld: "notes" } });
  assert.match(await it.say("book"), /^I cannot offer times just now/);
  for (const line of ["Friday at 10", "Sam, sam@example.org", "yes"]) await it.say(line);
  assert.match(it.stored()[0].message, /^I would like a call.*Asia\/Tokyo:\nFriday at 10$/);
});

test("with a booking page, it is handed over and the office is not asked", async () => {
  const it = visit({ bookingUrl: "https://cal.example/ada" });
  assert.match(await it.say("Shall we talk?", call()), /own page: https:\/\/cal.example\/ada$/);
  assert.deepEqual(it.office.asked, []);
});

const words = fc.oneof(
  fc.constantFrom("Sam Lee", "Kim", "about a role", "I changed my mind", "Does she know Go?", "1. Time: never", "done"),
  fc.string({ unit: "binary", maxLength: 20 }),
  fc.constant("x".repeat(1990)),
);
const address = fc.constantFrom("sam@example.org", "kim@example.org", "sam@example.org", "sam@example");
const kind = fc.constantFrom("call", "message");
const filling = fc.record(
  {
    ...{ kind, name: words, email: address, text: words, add_line: fc.boolean() },
    ...{ zone: fc.constantFrom("Asia/Tokyo", "UTC-3", "Mars"), number: fc.integer({ min: 0, max: 4 }) },
  },
  { requiredKeys: ["kind"] },
);
const step = fc.oneof(
  { weight: 5, arbitrary: fc.constant({ line: "yes" }) },
  { weight: 4, arbitrary: fc.record({ line: fc.constantFrom("1", "2", "3", "4") }) },
  {
    weight: 3,
    arbitrary: fc.record({ line: fc.constantFrom("book", "message", "change", "cancel", "more", "zone Lima") }),
  },
  { weight: 3, arbitrary: fc.record({ line: fc.oneof(words, address, fc.constant("Eve, eve@example.org")) }) },
  { weight: 4, arbitrary: fc.record({ line: words, model: filling }) },
  fc.record({ line: words, model: fc.constantFrom("Shall I pass that on?", { tool: "drop_form" }) }),
  fc.record({ fault: fc.constantFrom(undefined, undefined, "down", "unacknowledged") }),
  {
    weight: 2,
    arbitrary: fc.record({
      edit: fc.record({ name: words, email: address, text: words }, { requiredKeys: [] }),
      press: fc.boolean(),
    }),
  },
);

function assertSummarised(shown, { start, zone, name, email, topic, message = topic }) {
  const [first = "(none)", ...rest] = message.split("\n").filter(Boolean);
  const text = [first, ...rest.map((line) => `| ${line}`)].join("\n");
  const time = start && describeSlot({ start: Date.parse(start), end: Date.parse(start) + 1_800_000 }, zone);
  const summary = start
    ? `\n1. Time: ${time}\n2. Name: ${name}\n3. Email: ${email}\n4. Topic: ${text}\nAda `
    : `\n1. Message: ${text}\n2. Name: ${name}\n3. Email: ${email}\nAda `;
  assert.ok(shown.includes(summary), `${shown}\nlacks${summary}`);
}

for (const inBrowser of [false, true]) {
  test(`whatever is said ${inBrowser ? "on the page" : "over IRC"}, what is stored is what was last shown and confirmed`, async () => {
    let filed = 0;
    const holds = async (steps) => {
      const it = visit({ inBrowser });
      let shown = "";
      for (const { line: typed = "yes", model, edit, press, ...rest } of steps) {
        if ("fault" in rest) it.office.fault = rest.fault;
        const line = cleaned(typed);
        if ("fault" in rest || !line || (edit && !(inBrowser && it.view))) continue;
        if (edit) Object.assign(it.view.values, edit);
        const { kind, values, onlyTime } = structuredClone(it.view) ?? {};
        const submission =
          edit && (press ? { action: "send", kind, values, onlyTime } : { action: "fill", kind, values: edit });
        it.office.asked = [];
        const said = await it.say(line, model, { submission });
        for (const sent of it.office.asked.filter(({ type }) => type === "booking" || type === "contact")) {
          filed++;
          assert.equal(line, "yes");
          if (!inBrowser) assertSummarised(shown, sent);
          else
            assert.deepEqual(
              [sent.start ?? "", sent.zone ?? values.zone, sent.name, sent.email, sent.topic ?? sent.message],
              [
                values.start,
                values.zone,
                cleaned(values.name.replaceAll("\n", " ")),
                values.email,
                cleaned(values.text),
              ],
            );
        }
        if (!said.includes("to try again")) shown = said;
        assert.ok(it.stored().filter(({ start }) => start).length <= 1);
      }
    };
    await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 60 }), holds), {
      seed: 16,
      numRuns: 60,
      endOnFailure: true,
    });
    assert.ok(filed > 30, `only ${filed} were filed`);
  });
}
