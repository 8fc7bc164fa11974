import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { execute } from "../../../infra/boxes/ssh.ts";
import { secretaryRelease } from "../../../infra/services/bundle.ts";
import { scratch } from "../../../rehearsal/support/scratch.ts";
import { Ledger } from "../gateway/ledger.ts";
import { dailyCopy, keepDailyCopy, restore, snapshot } from "./backup.ts";
import { Records } from "./records.ts";
import { Retention } from "./retention.ts";
import { openStore } from "./store.ts";

const NOON = new Date("2027-03-01T12:00:00Z");
const newOffice = () => join(scratch(), "secretary.db");
const tablesOf = (store) =>
  store
    .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'")
    .all()
    .map(({ name }) => name);

function using(file, work) {
  const store = openStore(file);
  try {
    return work(store);
  } finally {
    store.close();
  }
}

const rowsOf = (store) =>
  Object.fromEntries(tablesOf(store).map((name) => [name, store.prepare(`SELECT * FROM ${name}`).all()]));
const rows = (file) => using(file, rowsOf);
const spend = (file, visitor, amount) =>
  using(file, (store) => new Ledger(store, { day: 1e6, month: 1e6 }).reserve(visitor, "m", amount, NOON));
const spent = (file) => rows(file).days[0].spent_nanos;
const say = (store, text) =>
  new Records(store).add(
    [{ id: randomUUID(), at: "", visitor: "v", nick: "n", conversation: "c", kind: "question", text }],
    NOON,
  );
const restoreInto = (file, saved) => restore(file, Readable.from([saved]));

async function take(file) {
  const output = new PassThrough();
  return (await Promise.all([buffer(output), snapshot(file, output)]))[0];
}

/** Rows in every table, whatever tables there come to be. */
function fill(store) {
  store.exec("PRAGMA ignore_check_constraints = ON; PRAGMA foreign_keys = OFF");
  store.exec(`UPDATE orders SET orders = '{"paused":true,"banned":["troll"]}'`);
  for (const table of tablesOf(store).filter((table) => table !== "orders")) {
    const columns = store.prepare("SELECT type FROM pragma_table_info(?)").all(table);
    const insert = store.prepare(`INSERT INTO ${table} VALUES (${columns.map(() => "?")})`);
    for (const row of [3, 7]) insert.run(...columns.map(({ type }) => (type === "TEXT" ? `Zoë ${row}` : row)));
  }
}

test("the shipped program restores into a new office every row that a running secretary has committed", async () => {
  const program = join(scratch(await secretaryRelease([`${process.platform}-${process.arch}`])), "bin/backup.cjs");
  const [old, next] = [newOffice(), newOffice()];
  const running = openStore(old);
  fill(running);
  const committed = rowsOf(running);
  running.exec("BEGIN IMMEDIATE; DELETE FROM calls");
  const saved = await execute(process.execPath, [program, old, "snapshot"]);
  running.close();
  const restored = await execute(process.execPath, [program, next, "restore"], saved.stdout);
  assert.deepEqual([saved.stderr, restored.stderr], ["", ""]);
  assert.deepEqual(rows(next), committed);
  assert.ok(Object.values(committed).every(({ length }) => length > 0));
});

test("a restore never lowers the day's spend, and counts no call twice", async () => {
  const [old, next] = [newOffice(), newOffice()];
  spend(old, "early", 100);
  const saved = await take(old);
  spend(old, "late", 20);
  spend(next, "elsewhere", 3);
  for (const _ of ["once", "again"]) {
    for (const file of [old, next]) await restoreInto(file, saved);
    assert.deepEqual([spent(old), spent(next)], [120, 103]);
  }
  using(old, (store) => new Ledger(store, { day: 0, month: 0 }).settle(1, 500));
  await restoreInto(old, saved);
  assert.equal(spent(old), 520);
});

test("a call counts once when its visitor was forgotten after the backup", async () => {
  const office = newOffice();
  spend(office, "v", 1000);
  using(office, (store) => say(store, "Hello"));
  const saved = await take(office);
  using(office, (store) => new Retention(store, undefined, 30).forget("v", true));
  assert.equal(rows(office).calls[0].visitor, "forgotten");
  await restoreInto(office, saved);
  assert.deepEqual([spent(office), rows(office).calls.length], [1000, 1]);
});

test("what the office has recorded or changed since the backup stays", async () => {
  const [old, next] = [newOffice(), newOffice()];
  using(old, (store) => say(store, "before"));
  const saved = await take(old);
  using(old, (store) => store.exec("UPDATE records SET text = 'changed'"));
  using(next, (store) => say(store, "after"));
  for (const file of [old, next]) await restoreInto(file, saved);
  const texts = (file) => rows(file).records.map(({ text }) => text);
  assert.deepEqual([texts(old), texts(next)], [["changed"], ["before", "after"]]);
});

test("a request keeps its number and its latest state, and a new office's requests come after the backup's", async () => {
  const [old, next] = [newOffice(), newOffice()];
  const file = (office, id, name) =>
    using(office, (store) =>
      store
        .prepare(`INSERT INTO requests (id, request_id, state, created_ms, visitor, name, email, text, token, link)
           VALUES (?1, ?2, 'pending', 0, '', ?2, '', '', ?2, '')`)
        .run(id, name),
    );
  file(old, 1, "Ann");
  file(old, 2, "Bo");
  const saved = await take(old);
  file(old, 5, "Cy");
  file(next, 1, "Di");
  using(old, (store) =>
    store.exec(
      `UPDATE requests SET state = 'approved' WHERE id = 1; UPDATE orders SET orders = '{"paused":true,"banned":[]}'`,
    ),
  );
  const requests = (office) => rows(office).requests.map(({ id, name, state }) => `${id} ${name} ${state}`);
  for (const _ of ["once", "again"]) {
    for (const office of [old, next]) await restoreInto(office, saved);
    assert.deepEqual(requests(old), ["1 Ann approved", "2 Bo pending", "5 Cy pending"]);
    assert.deepEqual(requests(next), ["1 Ann pending", "2 Bo pending", "3 Di pending"]);
  }
  assert.deepEqual(
    rows(old).orders.map(({ orders }) => JSON.parse(orders).paused),
    [true],
  );
});

test("a snapshot that is cut short, is no database or is from a newer release changes nothing", async () => {
  const [office, newer] = [newOffice(), newOffice()];
  spend(office, "v", 5);
  using(newer, (store) => store.exec("PRAGMA user_version = 999"));
  const before = rows(office);
  const bad = [
    [(await take(office)).subarray(0, 200), /unexpected end/],
    [gzipSync("Dear diary, ".repeat(99)), /not a database/],
    [await take(newer), /newer release/],
  ];
  for (const [saved, cause] of bad) await assert.rejects(restoreInto(office, saved), cause);
  assert.deepEqual(
    [rows(office), readdirSync(join(office, "..")).filter((name) => !name.startsWith("secretary.db"))],
    [before, []],
  );
});

test("a week of daily copies is kept, and one mends a damaged database", async () => {
  const office = newOffice();
  for (let day = 1; day <= 9; day++) {
    spend(office, `visitor${day}`, 1);
    await keepDailyCopy(office, new Date(Date.UTC(2027, 2, day)));
  }
  assert.throws(() => dailyCopy(office, "2027-03-02"), /It has: 2027-03-03, (\S+, ){5}2027-03-09\./);
  const ruined = newOffice();
  writeFileSync(ruined, "ruined ".repeat(999));
  assert.match(await restore(ruined, dailyCopy(office, "2027-03-08")), /was damaged/);
  assert.deepEqual([spent(ruined), existsSync(`${ruined}.damaged`)], [8, true]);
});
