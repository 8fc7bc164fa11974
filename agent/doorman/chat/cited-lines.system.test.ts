import assert from "node:assert/strict";
import { test } from "node:test";
import { commit } from "../../../rehearsal/support/scratch.ts";
import { runShop, SHOP, shopProfile } from "../../../rehearsal/support/shop.ts";

const WIDE = Array.from({ length: 100 }, (_, n) => `\t${n + 1}; \\ é ${"a ".repeat(40)}\u202e`);
const shop = await runShop({}, shopProfile(commit({ ...SHOP, "wide.txt": WIDE.join("\r\n") })));

async function linesAt(visitor, reference, seal = "") {
  visitor.send(`@+doorman/lines=${reference}\\s${seal} TAGMSG doorman`);
  const replies = await visitor.until("the lines", ({ tags }) => tags["+doorman/lines"]?.startsWith(reference));
  return replies.at(-1).tags["+doorman/code"];
}

async function sealOf(visitor, question, reference) {
  visitor.send(`PRIVMSG doorman :${question}`);
  const lines = await visitor.until("a reference", ({ tags }) => "+doorman/cites" in tags);
  return JSON.parse(lines.at(-1).tags["+doorman/cites"])[reference][1];
}

test("lines that were cited open for nothing, a passage does too, and no other lines do", async () => {
  const visitor = await shop.stranger();
  shop.script("One is at src/cart.test.ts:2.");
  const seal = await sealOf(visitor, "Where is a test?", "src/cart.test.ts:2");
  const calls = shop.model.calls.length;
  assert.equal(await linesAt(visitor, "src/cart.test.ts:2", seal), 'test("adds", () => {});');
  assert.equal(await linesAt(visitor, "src/cart.test.ts:1-3", seal), undefined);
  assert.equal(await linesAt(visitor, "src/cart.ts:1"), undefined);
  assert.equal(await linesAt(visitor, "profile:about"), "about\nShe sails a dinghy at weekends.");
  assert.match(await linesAt(visitor, "git:shop"), /Ada is the author of shop/);
  assert.equal(shop.model.calls.length, calls);
});

test("of a long range, as many whole lines come as Ergo will relay", async () => {
  const visitor = await shop.stranger();
  shop.script(
    { tools: [{ name: "investigate", input: { question: "What is in wide.txt?" } }] },
    { tools: [{ name: "read", input: { path: "wide.txt" } }] },
    "See wide.txt:1-40.",
  );
  const seal = await sealOf(visitor, "What is in wide.txt?", "wide.txt:1-40");
  const lines = (await linesAt(visitor, "wide.txt:1-40", seal)).split("\n");
  assert.deepEqual(
    lines,
    WIDE.slice(0, 27).map((line) => line.replace("\u202e", " ")),
  );
});
