import assert from "node:assert/strict";
import { test } from "node:test";
import { commit } from "../../../rehearsal/scratch.ts";
import { runShop, SHOP, shopProfile } from "../../../rehearsal/shop.ts";

const WIDE = Array.from({ length: 100 }, (_, n) => `\t${n + 1}; \\ é ${"a ".repeat(40)}\u202e`);
const shop = await runShop({}, shopProfile(commit({ ...SHOP, "wide.txt": WIDE.join("\r\n") })));

async function linesAt(visitor, reference) {
  visitor.send(`@+doorman/lines=${reference} TAGMSG doorman`);
  const replies = await visitor.until("the lines", ({ tags }) => tags["+doorman/lines"] === reference);
  return replies.at(-1).tags["+doorman/code"];
}

test("a visitor is shown the lines that were cited to them, for nothing, and no others", async () => {
  const [visitor, other] = [await shop.stranger(), await shop.stranger()];
  shop.script("One is at src/cart.test.ts:2.");
  await visitor.ask("doorman", "How is shop tested?");
  const calls = shop.model.calls.length;
  assert.equal(await linesAt(visitor, "src/cart.test.ts:2"), 'test("adds", () => {});');
  assert.equal(await linesAt(visitor, "src/cart.ts:1"), undefined);
  assert.equal(await linesAt(other, "src/cart.test.ts:2"), undefined);
  assert.equal(shop.model.calls.length, calls);
});

test("of a long range, as many whole lines come as Ergo will relay", async () => {
  const visitor = await shop.stranger();
  shop.script(
    { tools: [{ name: "investigate", input: { question: "What is in wide.txt?" } }] },
    { tools: [{ name: "read", input: { path: "wide.txt" } }] },
    "See wide.txt:1-40.",
  );
  await visitor.ask("doorman", "What is in wide.txt?");
  const lines = (await linesAt(visitor, "wide.txt:1-40")).split("\n");
  assert.deepEqual(
    lines,
    WIDE.slice(0, 28).map((line) => line.replace("\u202e", " ")),
  );
});
