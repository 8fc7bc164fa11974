import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "../../../rehearsal/scratch.ts";
import { Ledger } from "./ledger.ts";
import { costOf, LIST_PRICES } from "./prices.ts";
import { openStore } from "../store.ts";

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

test("settling refunds the difference once, and an unsettled call stays charged after a restart", () => {
  const file = newFile();
  const ledger = open(file);
  const [settled] = ["a", "b"].map((visitor) => ledger.reserve(visitor, "m", 20, new Date("2027-01-01")));
  ledger.settle(settled, 10);
  ledger.settle(settled, 0);
  assert.equal(drain(open(file), "2027-01-01"), 70);
});

test("one visitor gets a fifth of the day", () => {
  const ledger = open();
  const reserve = (visitor, amount) => ledger.reserve(visitor, "m", amount, new Date("2027-01-01"));
  assert.deepEqual([reserve("a", 20), reserve("a", 1), reserve("b", 1)], [1, "visitor_budget_spent", 2]);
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
