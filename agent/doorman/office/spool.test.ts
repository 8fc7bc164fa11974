import assert from "node:assert/strict";
import { appendFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { scratch } from "../../../rehearsal/support/scratch.ts";
import { waitFor } from "../../runtime/time.ts";
import { Spool } from "./spool.ts";

test("the spool is bounded, keeps room for the audit trail, and survives a torn last line", async () => {
  const file = join(scratch(), "spool");
  const full = new Spool(file, () => Promise.reject(new Error("The office is down.")));
  for (let n = 0; n < 3000; n++) full.add({ kind: "heard", text: "x".repeat(2000) });
  full.add({ kind: "tool", text: "kept" });
  const ofTalk = statSync(file).size;
  for (let n = 0; n < 3000; n++) full.add({ kind: "tool", text: "x".repeat(2000) });
  assert.deepEqual([Math.ceil(ofTalk / 10_000), Math.ceil(statSync(file).size / 10_000)], [300, 400]);
  appendFileSync(file, '{"kind":"hea');

  const delivered = [];
  new Spool(file, async (entries) => delivered.push(...entries)).add({ kind: "tool", text: "later" });
  await waitFor("delivery", 30, () => assert.equal(delivered.at(-1).text, "later"));
  assert.ok(delivered.some(({ text }) => text === "kept"));
  assert.ok(delivered.length > 1900);
});

const talk = (n, text = "x".repeat(2000)) => ({ id: `${n}`, kind: "heard", nick: "sam", text });

test("a flood that never lets the spool run empty loses nothing, fills no disk and holds up no hand-over", async () => {
  const [file, delivered] = [join(scratch(), "spool"), []];
  let [made, largest] = [0, 0];
  const spool = new Spool(file, async (entries) => {
    await setImmediate();
    delivered.push(...entries.map(({ id }) => Number(id)));
    for (let n = 0; n < 30 && made < 6000; n++) spool.add(talk(made++));
    largest = Math.max(largest, statSync(file).size);
  });
  spool.add(talk(made++));
  await spool.flush();
  const atHandOver = delivered.length;
  await waitFor("the end", 30, () => assert.deepEqual([made, statSync(file).size], [6000, 0]));
  assert.equal(delivered.length, 6000);
  assert.ok(delivered.every((id, at) => id === at));
  assert.ok(atHandOver >= 1 && atHandOver < 100, `${atHandOver} went first`);
  assert.ok(largest < 2e6, `${largest} bytes`);
});

test("work waits for an office that is slower than a flood, but not for one that is down", async () => {
  const delivered = [];
  const slow = new Spool(join(scratch(), "spool"), async (entries) => delivered.push(...entries));
  const down = new Spool(join(scratch(), "spool"), () => Promise.reject(new Error("The office is down.")));
  for (const spool of [slow, down]) {
    const job = (_, n) => spool.paced(() => spool.add(talk(n, "x".repeat(12_000))));
    await Promise.all(Array.from({ length: 1000 }, job));
    await spool.flush();
  }
  assert.equal(delivered.length, 1000);
});
