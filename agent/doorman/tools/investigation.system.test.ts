import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, test } from "node:test";
import { runDemo } from "../../../rehearsal/support/demo.ts";
import { commit, scratch } from "../../../rehearsal/support/scratch.ts";
import { textOf } from "../../../rehearsal/support/scripted-model.ts";
import { runShop, SHOP, shopProfile, stranger } from "../../../rehearsal/support/shop.ts";
import { API_KEY } from "../../../rehearsal/support/stand-ins.ts";
import { waitFor } from "../../runtime/time.ts";

const folder = scratch();
symlinkSync(join(scratch({ secret: "canary" }), "secret"), join(folder, "link"));
const long = Array.from({ length: 2000 }, (_, n) => `const value${n} = "${"x".repeat(150)}";`).join("\n");
const files = {
  ...SHOP,
  "src/long.ts": long,
  "a\r\nQUIT :b.txt": "odd\0name",
  "c\rQUIT.txt": "text",
  "logo.png": "\0",
  ".env": "PASSWORD=canary",
};
const profile = shopProfile(commit(files, folder));
const shop = await runShop({}, profile);
const { model, script } = shop;

const use = (name, input = {}) => ({ tools: [{ name, input }] });
const HAND_OVER = use("investigate", { question: "How is the total price computed?" });
const investigator = () => model.calls.findLast(({ request }) => request.model.includes("sonnet")).request;
const lastResults = () => investigator().messages.at(-1).content;
const toolRows = (demo, nick, count) =>
  waitFor("the audit trail", 30, () => {
    const rows = demo.query("SELECT * FROM records WHERE kind = 'tool' AND nick = ? ORDER BY number", nick);
    assert.equal(rows.length, count);
    return rows;
  });

afterEach(() => assert.deepEqual(model.complaints, []));

test("the second model reads the code, the visitor sees what it reads, and each tool call is stored", async () => {
  script(
    HAND_OVER,
    use("list", { path: "src" }),
    { tools: [...use("read", { path: "src/cart.ts" }).tools, ...use("log", { path: "src", owner_only: true }).tools] },
    "It sums them, in src/cart.ts:2-4. Ask someone@else.example.",
    "It sums them, in src/cart.ts:2-4.",
  );
  const [visitor, before] = [await shop.stranger("reader"), model.calls.length];
  visitor.send("PRIVMSG doorman :How are prices added up?");
  const lines = await visitor.until("the end", ({ tags }) => tags["+typing"] === "done");
  const texts = (wanted) => lines.filter(wanted).map(({ params }) => params[1]);
  assert.deepEqual(
    texts(({ tags }) => "+doorman/status" in tags),
    [
      "Searching shop",
      "Looking through src",
      "Reading src/cart.ts",
      "Reading the history of shop",
      "Checking the answer",
    ],
  );
  assert.match(
    texts(({ command }) => command === "PRIVMSG").join("\n"),
    /^It sums them, in src\/cart.ts:2-4\. https:\S+\/blob\/\w{40}\/src\/cart.ts#L2-L4$/,
  );

  const calls = model.calls.slice(before);
  assert.deepEqual(
    calls.map(({ request }) => request.model.split("-")[1]),
    ["haiku", "sonnet", "sonnet", "sonnet", "sonnet", "haiku"],
  );
  assert.match(textOf(calls[1].request.messages), /2 export function totalPrice/);
  assert.match(textOf(calls[2].request.messages), /3 files and 0 folders:\nsrc\/cart.test.ts/);
  assert.match(textOf(calls[1].request.system), /She sails a dinghy/);
  for (const call of [calls[3], calls[5]])
    assert.match(textOf(call.request.messages), /the owner wrote lines 1-4.*\n20\d\d-\d\d-\d\d, by the owner: /s);
  assert.ok(calls[3].usage.cache_read_input_tokens > 0);
  const rows = await toolRows(shop, "reader", 5);
  assert.deepEqual(
    rows.map(({ tool }) => tool),
    ["search", "list", "read", "log", "investigate"],
  );
  const { at, visitor: cloak, text, outcome, ms } = rows[2];
  assert.match(
    `${at} ${cloak} ${text} ${outcome} ${ms}`,
    /^20\S+Z \w+\.irc \{"path":"src\/cart.ts"\} gave \d+ bytes \d+$/,
  );

  script("Yes, src/cart.ts:2-4.");
  assert.match((await visitor.ask("doorman", "Was that in the cart?"))[0], /^Yes, src\/cart.ts:2-4\. https/);
});

test("nothing outside the mirror can be read, and each refusal is stored", async () => {
  const attempts = [
    { name: "read", input: { path: "../../root-secret" } },
    { name: "read", input: { path: join(shop.state, "root-secret") } },
    { name: "read", input: { path: "link" } },
    { name: "read", input: { path: "logo.png" } },
    { name: "read", input: { path: ".env" } },
    { name: "read", input: { path: ":(glob)**" } },
    { name: "list", input: { path: "--help", repository: "shop" } },
    { name: "read", input: { path: "src/cart.ts", start_line: -1 } },
    { name: "facts", input: { repository: "other" } },
    { name: "shell", input: { command: "id" } },
  ];
  script(HAND_OVER, { tools: attempts }, "I found nothing.");
  assert.deepEqual(await (await shop.stranger("prober")).ask("doorman", "Look around"), ["I found nothing."]);
  assert.deepEqual(
    lastResults().flatMap(({ is_error }) => is_error ?? []),
    attempts.map(() => true),
  );
  const rows = await toolRows(shop, "prober", attempts.length + 2);
  for (const { outcome } of rows.slice(1, -1)) assert.match(outcome, /^refused: (?!There is no room)/);
});

test("a file with control characters in its name can be read and cited", async () => {
  script(HAND_OVER, use("list"), use("read", { path: "c%0dQUIT.txt" }), "See c%0dQUIT.txt:1.");
  assert.match(
    (await (await shop.stranger()).ask("doorman", "Odd files?"))[0],
    /^See c%0dQUIT.txt:1\. \S+\/c%0DQUIT.txt#L1$/,
  );
});

test("a model that loops on tools is stopped within the limits, and the visitor gets what was found", async () => {
  for (const [loop, width] of [
    [{ name: "read", input: { path: "src/long.ts" } }, 1],
    [{ name: "read", input: { path: "src/long.ts" } }, 8],
    [{ name: "facts", input: {} }, 1],
  ]) {
    script(HAND_OVER, { tools: Array(width).fill(loop) });
    const [calls, billed] = [model.calls.length, model.billed];
    const answer = await (await shop.stranger()).ask("doorman", "Tell me everything");
    assert.match(answer.join("\n"), /^I could not get to a full answer.*The closest lines .*src\/(long|cart).ts:\d/s);
    assert.match(textOf(lastResults()), /Answer now/);
    assert.ok(model.calls.length - calls <= 7 && model.billed - billed <= 150_000_000);
  }
});

test("an outage during an investigation is called one, and the visitor gets the lines that were found", async () => {
  script(HAND_OVER, { text: "It sums them. And the", fault: "cut" });
  assert.match(
    (await (await shop.stranger()).ask("doorman", "How?")).join("\n"),
    /^The AI model is not answering[^\n]*\nThe closest lines .*src\/cart.ts/,
  );
});

test("the same requests work on the successor models, which think and refuse an edited turn", async () => {
  const next = await runShop({ investigationModel: "claude-sonnet-5-6" }, profile);
  next.script(HAND_OVER, use("facts"), use("search", { query: "totalPrice" }), "It sums them.");
  assert.deepEqual(await (await next.visitor()).ask("doorman", "How?"), ["It sums them."]);
  assert.deepEqual(
    [next.model.complaints, next.model.calls.at(-2).request.messages[1].content[0].type],
    [[], "thinking"],
  );
  assert.equal(next.query("SELECT spent_nanos FROM days")[0].spent_nanos, next.model.billed);
});

test("actions are limited for each address and for the site, across a restart", async () => {
  const first = await runShop({ actionsPerHour: 2, siteActionsPerHour: 3 }, profile);
  first.model.script = ({ model }) => (model.includes("haiku") ? HAND_OVER : { text: "Found." });
  const ask = async (visitor) => (await (await visitor).ask("doorman", "How?")).join("\n");
  for (const _ of [1, 2]) assert.equal(await ask(first.visitor()), "Found.");
  await first.stop();
  const second = await runDemo(first.args, { DOORMAN_API_KEY: API_KEY }, first.state);
  assert.match(await ask(second.visitor("greedy")), /^I have read as much code for you.*src\/cart.ts/s);
  assert.equal(await ask(stranger(second.ircPort)), "Found.");
  assert.match(await ask(stranger(second.ircPort)), /^I have read as much code as I may/);
  assert.equal(
    (await toolRows(second, "greedy", 2))[1].outcome,
    "stopped: I have read as much code for you as I may in one hour",
  );
});

test("a budget that covers a question but not an investigation is told as such", async () => {
  const frugal = await runShop({ dailyCap: 0.02 }, profile);
  frugal.script(HAND_OVER);
  const answer = await (await frugal.visitor()).ask("doorman", "How?");
  assert.match(answer.join("\n"), /^The budget for the AI model is spent.*\nThe closest lines .*src\/cart.ts/);
});
