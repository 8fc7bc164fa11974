import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { DAY, HOUR } from "../../runtime/time.ts";
import { Requests } from "../bookings/requests.ts";
import { Ages } from "./ages.ts";
import { Records } from "./records.ts";
import { Retention } from "./retention.ts";
import { openStore } from "./store.ts";

const START = Date.parse("2027-01-01T12:00Z");
const YEAR = 365 * DAY;

function office() {
  const store = openStore(":memory:");
  const [records, requests, retention] = [new Records(store), new Requests(store), new Retention(store, undefined, 90)];
  const entry = (nick, text, more) => ({
    ...{ id: randomUUID(), at: "2027-01-01T12:00:00.000Z", visitor: "office.irc", nick, conversation: nick },
    ...{ kind: "heard", text, ...more },
  });
  const say = (nick, text, more, time = START) => records.add([entry(nick, text, more)], new Date(time));
  const send = (nick, email, more, time = START) =>
    requests.add(
      { requestId: randomUUID(), visitor: "office.irc", name: nick, email, text: "Hi", conversation: nick, ...more },
      time,
    );
  const column = (sql) => store.prepare(sql).all().flatMap(Object.values);
  /** Starts the secretary with the clock at that time, and lets it run. */
  const run = (wall, hours = 0) => {
    const ages = new Ages(store, 90);
    for (let hour = 0; hour <= hours; hour++) retention.expire(new Date(ages.sureNow(wall + hour * HOUR, hour * HOUR)));
  };
  return { records, retention, entry, say, send, column, run, texts: () => column("SELECT text FROM records") };
}

test("a clock that jumps ahead deletes nothing early, also at a database's first reading", () => {
  for (const hasRun of [true, false]) {
    const it = office();
    it.say("sam", "Hello");
    it.send("sam", "sam@example.org");
    if (hasRun) it.run(START);
    it.run(START + YEAR, 48);
    it.run(START + 2 * DAY, 87 * 24);
    assert.deepEqual([it.texts(), it.column("SELECT name FROM requests")], [["Hello"], ["sam"]]);
    it.run(START + 89 * DAY, 3 * 24);
    assert.deepEqual([it.texts(), it.column("SELECT name FROM requests")], [[], []]);
  }
});

test("what was written while the clock was behind is kept for its whole time", () => {
  const it = office();
  it.run(START);
  it.run(START - YEAR);
  it.say("sam", "Hello", {}, START - YEAR);
  it.run(START, 90 * 24);
  assert.deepEqual(it.texts(), ["Hello"]);
  it.run(START + 90 * DAY, 2 * 24);
  assert.deepEqual(it.texts(), []);
});

test("after a long outage, old records go within a week", () => {
  const it = office();
  it.say("sam", "Hello");
  it.run(START);
  it.run(START + YEAR, 7 * 24);
  assert.deepEqual(it.texts(), []);
});

test("forgetting one person leaves a colleague on the same network whole, and lists what it takes", () => {
  for (const who of ["ANN@example.org", "ann"]) {
    const it = office();
    it.say("ann", "I am Ann");
    it.say("ann", "In the lobby", { conversation: "lobby" });
    const { requestId } = it.send("ann", "ann@exmaple.org");
    it.send("ann", "ann@example.org", { requestId });
    it.say("joann", "Write to joann@example.org.");
    it.send("joann", "joann@example.org");
    const listed = it.retention.forget(who, false);
    assert.deepEqual(
      [listed.requests.map(({ id }) => id), listed.conversations.map(({ nick, records }) => [nick, records])],
      [
        [1, 2],
        [
          ["ann", 1],
          ["ann", 1],
        ],
      ],
    );
    assert.equal(it.texts().length, 3);
    assert.deepEqual(it.retention.forget(who, true), listed);
    assert.deepEqual(
      [it.texts(), it.column("SELECT name FROM requests")],
      [["Write to joann@example.org."], ["joann"]],
    );
  }
});

test("a request from an earlier release finds its conversation by the audit trail, and a cloak is everybody there", () => {
  const it = office();
  it.say("ann", "I am Ann");
  it.say("ann", '{"name":"Ann","email":"ann@example.org"}', { kind: "tool", tool: "contact" });
  it.send("ann", "ann@example.org", { conversation: "" });
  it.say("bob", "Ask ann@example.org.");
  it.say("bob", "I am Bob");
  it.retention.forget("ann@example.org", true);
  assert.deepEqual(it.texts(), ["I am Bob"]);
  it.retention.forget("office.irc", true);
  assert.deepEqual([it.texts(), it.column("SELECT share FROM record_bytes WHERE share LIKE '%irc'")], [[], []]);
});

test("however many addresses flood the records, the conversation behind a request is kept, and the store is bounded", () => {
  const it = office();
  const flood = () => {
    for (let address = 0; address < 100; address++) {
      const entries = Array.from({ length: 150 }, () => it.entry("pest", "x".repeat(2000), { visitor: `${address}` }));
      it.records.add(entries, new Date(START));
    }
  };
  flood();
  const long = "We have a role. ".repeat(200);
  assert.deepEqual(it.say("lead", long), { stored: 1, spare: 1 });
  it.send("lead", "lead@example.org");
  it.records.keep(["lead"], new Date(START));
  it.say("lead", long);
  flood();
  assert.deepEqual(it.column("SELECT text FROM records WHERE nick = 'lead'"), [long, long]);
  assert.ok(it.column("SELECT count(*) FROM records")[0] < 17_000);
});
