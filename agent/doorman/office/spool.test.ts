import assert from "node:assert/strict";
import { appendFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { waitFor } from "../../../infra/waiting.ts";
import { scratch } from "../../../rehearsal/scratch.ts";
import { Spool } from "./spool.ts";

test("the spool is bounded, keeps room for the audit trail, and survives a torn last line", async () => {
  const file = join(scratch(), "spool");
  const full = new Spool(file, () => Promise.reject(new Error("The office is down.")));
  for (let n = 0; n < 3000; n++) full.add({ kind: "heard", text: "x".repeat(2000) });
  full.add({ kind: "tool", text: "kept" });
  assert.ok(statSync(file).size <= 4_000_000);
  appendFileSync(file, '{"kind":"hea');

  const delivered = [];
  new Spool(file, async (entries) => delivered.push(...entries)).add({ kind: "tool", text: "later" });
  await waitFor("delivery", 30, () =>
    assert.deepEqual(
      delivered.slice(-2).map(({ text }) => text),
      ["kept", "later"],
    ),
  );
  assert.ok(delivered.length > 1000);
});
