import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { DatabaseSync } from "@photostructure/sqlite";
import { scratch } from "../../../rehearsal/support/scratch.ts";
import { waitFor } from "../../runtime/time.ts";
import { Requests } from "../bookings/requests.ts";
import { Ledger } from "../gateway/ledger.ts";
import { Outbox } from "../mail/outbox.ts";
import { restore } from "./backup.ts";
import { Records } from "./records.ts";
import { Retention } from "./retention.ts";
import { MIGRATIONS, openStore } from "./store.ts";

const DAY = 86_400_000;
const START = Date.parse("2027-01-01T12:00Z");
const hold = (requests) =>
  requests.add({ requestId: randomUUID(), visitor: "v", name: "Sam", email: "sam@example.org", text: "" }, START, {
    ...{ slot: { start: START + 5 * DAY, end: START + 5 * DAY + 1 }, zone: "UTC", heldUntil: START + 2 * DAY },
  });

test("a database of each earlier schema opens with its rows, and ends as a new one does", () => {
  const schema = (store) => store.prepare("SELECT group_concat(sql) AS sql FROM sqlite_schema").get().sql;
  for (let version = 1; version < MIGRATIONS.length; version++) {
    const file = join(scratch(), "old.db");
    const old = new DatabaseSync(file);
    old.exec(
      `${MIGRATIONS.slice(0, version).join("")} PRAGMA user_version = ${version}; INSERT INTO days VALUES ('2027-01-01', 7)`,
    );
    old.close();
    const store = openStore(file);
    assert.equal(new Ledger(store, { day: 10, month: 10 }).standing(new Date(START))[0].spent, 7);
    assert.equal(schema(store), schema(openStore(":memory:")));
  }
});

test("records, calls, tasks and requests expire by the office's clock, and what was spent stays", () => {
  const store = openStore(":memory:");
  const entry = {
    id: randomUUID(),
    at: "2099-01-01T00:00:00.000Z",
    visitor: "v",
    nick: "n",
    conversation: "c",
    kind: "heard",
    text: "Hi",
  };
  new Records(store).add([entry], new Date(START));
  new Ledger(store, { day: 10, month: 10 }).reserve("v", "m", 1, new Date(START));
  hold(new Requests(store));
  store.prepare("INSERT INTO tasks VALUES ('t', ?, '{}')").run(START);
  const leftAfter = (days) => {
    new Retention(store, undefined, 90).expire(new Date(START + days * DAY));
    return ["tasks", "records", "calls", "requests", "days"].filter((table) =>
      store.prepare(`SELECT 1 FROM ${table}`).get(),
    );
  };
  assert.deepEqual(
    [0, 90, 91, 96].map((days) => leftAfter(days).join(" ")),
    ["tasks records calls requests days", "records calls requests days", "requests days", "days"],
  );
});

test("a version 4 database with requests in every state opens whole, and so does a backup of it", async () => {
  const [file, fresh] = [join(scratch(), "old.db"), join(scratch(), "new.db")];
  const old = new DatabaseSync(file);
  old.exec(`${MIGRATIONS.slice(0, 4).join("")} PRAGMA user_version = 4`);
  const insert = old.prepare(
    "INSERT INTO requests VALUES (NULL, ?, ?, ?, 'v', 'Zoë', 'z@example.org', 'Hi', ?, ?, ?, ?, ?)",
  );
  for (const state of ["held", "approved", "declined", "expired", "message", "erased"]) {
    const call =
      state === "message" ? [null, null, null, null] : [START + 5 * DAY, START + 6 * DAY, "UTC", START + DAY];
    insert.run(`id-${state}`, state, START, `token-${state}`, ...call);
  }
  old.exec(`DELETE FROM requests WHERE state = 'erased';
    INSERT INTO outbox (id, day, lane, letter) VALUES ('a', '2027-01-01', 'owner', '{"key":"a","to":"owner","subject":"Old","text":""}')`);
  const before = old.prepare("SELECT * FROM requests").all();
  const columns = Object.keys(before[0]);
  old.close();
  const saved = gzipSync(readFileSync(file));
  for (const office of [fresh, file, file]) await restore(office, Readable.from([saved]));

  for (const office of [fresh, file]) {
    const store = openStore(office);
    const requests = new Requests(store);
    assert.deepEqual(store.prepare(`SELECT ${columns} FROM requests`).all(), before);
    const { uid, sequence } = requests.booked("id-approved", START).call;
    assert.deepEqual([uid, sequence], ["id-approved-2@doorman", 0]);
    assert.equal(requests.find("token", "token-message").call, undefined);
    assert.equal(new Set(requests.all().map(({ link }) => /^[\da-f]{32}$/.exec(link)[0])).size, 5);
    assert.equal(hold(requests).id, 7);
    assert.equal(store.prepare("SELECT count(*) AS n FROM sqlite_sequence").get().n, 1);
    const outbox = new Outbox(store, { folder: scratch(), owner: "ada@example.com" }, 1, assert.fail);
    assert.equal(outbox.waiting, 1);
    await waitFor("the old mail", 30, () => assert.equal(outbox.waiting, 0));
  }
});

test("a backup and an office that has gone on from it merge into each change once", async () => {
  const file = join(scratch(), "office.db");
  const store = openStore(file);
  const requests = new Requests(store);
  const first = hold(requests);
  store.exec("PRAGMA wal_checkpoint(TRUNCATE)");
  const saved = gzipSync(readFileSync(file));
  requests.set(first, "changed");
  requests.add({ ...first, name: "Samuel" }, START, first.call);
  requests.noteCancellation("gone", "held", START);
  const expected = requests.all();
  store.close();
  await restore(file, Readable.from([saved]));
  const restored = new Requests(openStore(file));
  assert.deepEqual([restored.all(), restored.cancellation("gone")], [expected, "held"]);
});

test("cancellations that ended nothing are bounded, and do not push out the others", () => {
  const store = openStore(":memory:");
  const requests = new Requests(store);
  requests.noteCancellation("real", "approved", START);
  for (let n = 0; n < 1100; n++) requests.noteCancellation(`${n}`, "nothing", START);
  assert.deepEqual(
    ["real", "99", "100"].map((id) => requests.cancellation(id)),
    ["approved", undefined, "nothing"],
  );
});
