/** A backup that 2813ed7 itself wrote, of its demo: the example's visitors asked, booked two calls and left a message. */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { Requests } from "../../agent/secretary/bookings/requests.ts";
import { restore } from "../../agent/secretary/store/backup.ts";
import { openStore } from "../../agent/secretary/store/store.ts";
import { queryStore } from "../../rehearsal/support/demo.ts";
import { scratch } from "../../rehearsal/support/scratch.ts";
import { ROOT } from "../package/root.ts";
import { deriveKeys } from "../settings/keys.ts";
import { unseal } from "./archive.ts";

const { archive: key } = deriveKeys("the example owner's root secret, which opens nothing", 1);
const snapshot = unseal(readFileSync(join(ROOT, "rehearsal/support/released/format-1.backup")), key);
const released = () => join(scratch({ "secretary.db": gunzipSync(snapshot) }), "secretary.db");
const original = released();

function assertWhole(database, tables) {
  for (const table of tables) {
    const before = queryStore(original, `SELECT * FROM ${table}`);
    assert.deepEqual(queryStore(database, `SELECT ${Object.keys(before[0])} FROM ${table}`), before, table);
  }
  assert.deepEqual(
    new Requests(openStore(database)).all().map(({ state, name }) => `${state}: ${name}`),
    ["held: Sam Example", "message: Zoë Example", "approved: Kim Example"],
  );
}

const TABLES = ["requests", "records", "record_bytes", "calls", "days", "actions", "outbox", "tasks", "orders"];

test("the released database opens with every row", () => {
  assert.deepEqual(queryStore(original, "PRAGMA user_version"), [{ user_version: 4 }]);
  const database = released();
  openStore(database).close();
  assertWhole(database, TABLES);
});

test("the released backup restores into a new office, and adds nothing twice to an upgraded one", async () => {
  for (const database of [join(scratch(), "secretary.db"), released()]) {
    await restore(database, Readable.from([snapshot]));
    assertWhole(database, TABLES);
  }
});
