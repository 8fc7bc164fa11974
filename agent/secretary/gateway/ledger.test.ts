import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import * as fc from "fast-check";
import { scratch } from "../../../rehearsal/support/scratch.ts";
import { openStore } from "../store/store.ts";
import { Ledger } from "./ledger.ts";
import { costOf, LIST_PRICES, pricesWith } from "./prices.ts";

const newFile = () => join(scratch(), "secretary.db");
const open = (file = newFile()) => new Ledger(openStore(file), { day: 100, month: 250 });
let visitors = 0;

/** How much more can be reserved at that moment, by any number of visitors. */
function drain(ledger, time) {
  let total = 0;
  while (typeof ledger.reserve(`v${visitors++}`, "m", 10, new Date(time)) === "number") total += 10;
  return total;
}

test("a day and a month each stop at their cap, and start again at UTC midnight", () => {
  const ledger = open();
  const times = [
    "2027-01-28T23:59:59Z",
    "2027-01-29T00:00Z",
    "2027-01-30T12:00Z",
    "2027-01-31T12:00Z",
    "2027-02-01T00:00Z",
  ];
  assert.deepEqual(
    times.map((time) => drain(ledger, time)),
    [100, 100, 50, 0, 100],
  );
});

test("a clock set back reopens no earlier day", () => {
  const ledger = open();
  assert.deepEqual([drain(ledger, "2027-02-01"), drain(ledger, "2027-01-31")], [100, 0]);
});

test("a jump of a year either way opens one day's budget, and closes none", () => {
  for (const wrong of ["2028-03-10", "2026-03-10"]) {
    const ledger = open();
    const days = ["2027-03-10", wrong, wrong, "2027-03-10", "2027-03-11"];
    assert.deepEqual(
      days.map((day) => drain(ledger, day)),
      [100, 100, 0, 0, 100],
    );
  }
});

test("settling refunds the difference once, and an unsettled call stays charged after a restart", () => {
  const file = newFile();
  const ledger = open(file);
  const [settled] = ["a", "b"].map((visitor) => ledger.reserve(visitor, "m", 20, new Date("2027-01-01")));
  ledger.settle(settled, 10);
  ledger.settle(settled, 0);
  assert.equal(drain(open(file), "2027-01-01"), 70);
});

test("a visitor is served until they have really spent a fifth of the day, whatever each call reserves", () => {
  const ledger = open();
  const reserve = (visitor) => ledger.reserve(visitor, "m", 30, new Date("2027-01-01"));
  for (const cost of [9, 10, 1]) {
    const call = reserve("a");
    assert.equal(reserve("a"), "visitor_budget_spent", "while the first call's cost is unknown");
    ledger.settle(call, cost);
  }
  assert.deepEqual([reserve("a"), reserve("b")], ["visitor_budget_spent", 4]);
});

test("a database from a newer release is refused, not changed", () => {
  const file = newFile();
  openStore(file).exec("PRAGMA user_version = 999");
  assert.throws(() => openStore(file), /written by a newer release/);
});

test("each kind of token is charged at its list price", () => {
  const million = 1_000_000;
  const usage = {
    input_tokens: million,
    output_tokens: million,
    cache_creation_input_tokens: million,
    cache_read_input_tokens: million,
  };
  const sonnet = LIST_PRICES["claude-sonnet-4-6"];
  assert.equal(costOf(usage, sonnet), 22_050_000_000);
  assert.equal(costOf({ ...usage, inference_geo: "us" }, sonnet), 24_255_000_000);
});

test("Haiku 5.5 is five times dearer above 100,000 tokens, cached ones included, at the owner's price too", () => {
  const cost = (price, input_tokens) =>
    costOf({ input_tokens, cache_read_input_tokens: 99_000, output_tokens: 100 }, price);
  const tiers = (price) => [cost(price, 1000), cost(price, 1001)];
  assert.deepEqual(tiers(LIST_PRICES["claude-haiku-5-5"]), [1_140_000, 5_700_500]);
  for (const model of ["claude-haiku-5-5", "claude-haiku-5-5-20261007"])
    assert.deepEqual(tiers(pricesWith({ [model]: { input: 0.2, output: 1 } })[model]), [2_280_000, 11_401_000]);
});

test("whatever is reserved, settled, lost or done to the clock, no cap is passed, nor a share by more than one call", async () => {
  const step = fc.record({
    hours: fc.oneof({ weight: 6, arbitrary: fc.constant(0) }, fc.integer({ min: -30, max: 40 })),
    visitor: fc.constantFrom(..."abcdefgh"),
    reserved: fc.integer({ min: 1, max: 20 }),
    share: fc.double({ min: 0, max: 1, noNaN: true }),
    settleAfter: fc.option(fc.nat(10)),
    restart: fc.boolean(),
  });
  let refusals = 0;
  await fc.assert(
    fc.property(fc.array(step, { minLength: 100, maxLength: 200 }), (steps) => {
      const store = openStore(":memory:");
      let [ledger, time, latest] = [undefined, Date.parse("2027-01-28T20:00Z"), ""];
      const [billed, settlements] = [new Map(), []];
      for (const [index, { hours, visitor, reserved, share, settleAfter, restart }] of steps.entries()) {
        if (restart || !ledger) ledger = new Ledger(store, { day: 100, month: 250 });
        for (const { due, id, cost } of settlements) if (due === index) ledger.settle(id, cost);
        // Back as far as yesterday. Any further is a jump.
        time = Math.max(time + hours * 3_600_000, (Date.parse(latest) || 0) - 86_400_000);
        const id = ledger.reserve(visitor, "m", reserved, new Date(time));
        if (typeof id === "string") {
          refusals++;
          continue;
        }
        // Time really only moves forward, whatever the clock says.
        latest = [latest, new Date(time).toISOString().slice(0, 10)].sort()[1];
        const cost = Math.floor(reserved * share);
        for (const [key, cap] of [
          [latest, 100],
          [latest.slice(0, 7), 250],
          [latest + visitor, 19 + cost],
        ]) {
          billed.set(key, (billed.get(key) ?? 0) + cost);
          assert.ok(billed.get(key) <= cap, key);
        }
        if (settleAfter !== null) settlements.push({ due: index + 1 + settleAfter, id, cost });
      }
    }),
    { seed: 1, numRuns: 100 },
  );
  assert.ok(refusals > 1000);
});
