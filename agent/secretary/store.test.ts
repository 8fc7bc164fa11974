import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { test } from "node:test";
import { DatabaseSync } from "@photostructure/sqlite";
import { scratch } from "../../rehearsal/scratch.ts";
import { Ledger } from "./gateway/ledger.ts";
import { Records } from "./records/records.ts";
import { Decisions } from "./requests/decisions.ts";
import { Register } from "./requests/register.ts";
import { Retention } from "./retention.ts";
import { MIGRATIONS, openStore } from "./store.ts";

const DAY = 86_400_000;
const START = Date.parse("2027-01-01T12:00Z");
const hold = (register) =>
  register.add({
    ...{ requestId: randomUUID(), createdAt: START, visitor: "v", name: "Sam", email: "sam@example.org", text: "" },
    call: { slot: { start: START + 5 * DAY, end: START + 5 * DAY + 1 }, zone: "UTC", heldUntil: START + 2 * DAY },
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
  hold(new Register(store));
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

test("a hold that is not answered lapses, frees its slot, mails nobody, and cannot be approved", async () => {
  const store = openStore(":memory:");
  const [register, letters] = [new Register(store), []];
  const decisions = new Decisions({ store, register, outbox: { post: (letter) => letters.push(letter) }, report() {} });
  const { id } = hold(register);
  await decisions.expire(START + DAY);
  assert.equal(register.calls(START).length, 1);
  await decisions.expire(START + 2 * DAY);
  assert.deepEqual([register.calls(START), letters], [[], []]);
  assert.match((await decisions.decide(id, "approve")).message, /already expired/);
});
