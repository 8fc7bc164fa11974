import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { serveModel } from "../../../rehearsal/running-demo.ts";
import { scratch } from "../../../rehearsal/scratch.ts";
import { API_KEY } from "../../../rehearsal/stand-ins.ts";
import { freePort, listen } from "../../../scripts/demo/listening.ts";
import { guarded, serve } from "../http.ts";
import { openStore } from "../store.ts";
import { Gateway } from "./gateway.ts";
import { Ledger } from "./ledger.ts";
import { LIST_PRICES, nanos } from "./prices.ts";

const REQUEST = { model: "claude-haiku-4-5", max_tokens: 100, messages: [{ role: "user", content: "Hello" }] };

async function start(t, { cap = 2, upstream, apiKey = API_KEY } = {}) {
  const { model, url } = await serveModel();
  const store = openStore(join(scratch(), "secretary.db"));
  const alerts = new Set();
  const ledger = new Ledger(store, { day: nanos(cap), month: nanos(30) });
  const gateway = new Gateway({ url: upstream ?? url, apiKey, prices: LIST_PRICES }, ledger, (alert) =>
    alerts.add(alert),
  );
  const server = serve(
    guarded("token", { "POST /v1/messages": (request, response) => gateway.messages(request, response) }),
  );
  const port = await listen(server, 0);
  t.after(() => server.close().closeAllConnections());
  const call = async (changes = {}, headers = {}) => {
    const body = typeof changes === "string" ? changes : JSON.stringify({ ...REQUEST, ...changes });
    const options = { method: "POST", headers: { authorization: "Bearer token", ...headers }, body };
    const response = await fetch(`http://127.0.0.1:${port}/v1/messages`, options);
    return { status: response.status, text: await response.text() };
  };
  const spent = () => store.prepare("SELECT total(spent_nanos) AS spent FROM days").get().spent;
  const billed = () => model.billed;
  return { model, call, spent, billed, store, alerts };
}

test("a call passes through, streamed or not, and is charged what the API billed", async (t) => {
  const { call, spent, billed } = await start(t);
  assert.equal(JSON.parse((await call()).text).content[0].text, "I was given no facts about tests.");
  assert.match((await call({ stream: true })).text, /^event: message_start.*event: message_stop/s);
  assert.ok(billed() > 0);
  assert.equal(spent(), billed());
});

test("a stream that is cut stays charged at its worst case", async (t) => {
  const { model, call, spent, billed } = await start(t);
  model.script = () => ({ text: "x".repeat(400), fault: "cut" });
  await call({ stream: true });
  assert.ok(spent() > billed());
});

test("a call that the API refuses, or that never reaches it, is free", async (t) => {
  const refusing = await start(t);
  refusing.model.script = () => ({ status: 529 });
  for (const { call, spent } of [refusing, await start(t, { upstream: `http://127.0.0.1:${await freePort()}` })]) {
    const { status, text } = await call();
    assert.deepEqual([status, spent()], [502, 0]);
    assert.doesNotMatch(text, /Scripted failure/);
  }
});

test("a key that was pasted with a line break, or a password in the address, is not quoted to the edge", async (t) => {
  for (const settings of [
    { apiKey: "sk-CANARY\nrest" },
    { upstream: `http://me:CANARY@127.0.0.1:${await freePort()}` },
  ]) {
    const { status, text } = await (await start(t, settings)).call();
    assert.deepEqual([status, text.includes("CANARY")], [502, false]);
  }
});

test("parallel calls are never billed past the cap", async (t) => {
  const { model, call, billed } = await start(t, { cap: 0.05 });
  model.script = () => ({ text: "x".repeat(9000) });
  const replies = await Promise.all(
    Array.from({ length: 60 }, (_, n) => call({ max_tokens: 1000 }, { "x-doorman-visitor": `v${n}` })),
  );
  assert.ok(nanos(0.03) < billed() && billed() <= nanos(0.05), `billed ${billed()}`);
  assert.equal(JSON.parse(replies.find(({ status }) => status === 402).text).error.details.error_code, "budget_spent");
});

test("whatever could cost more than was reserved never reaches the API", async (t) => {
  const { model, call, spent } = await start(t);
  const image = { type: "image", source: { type: "url", url: "https://example.com/a.png" } };
  const cases = [
    [401, {}, { authorization: "Bearer wrong" }],
    [400, { model: "claude-opus-5" }],
    [400, { model: "constructor" }],
    [400, { tools: [{ type: "web_search_20250305", name: "web_search" }] }],
    [400, { speed: "fast" }],
    [400, { cache_control: { type: "ephemeral", ttl: "1h" } }],
    [400, { messages: [{ role: "user", content: [{ type: "tool_result", tool_use_id: "a", content: [image] }] }] }],
    [400, { max_tokens: -1 }],
    [400, { messages: [{ role: "user", content: [image] }] }],
    [400, "{"],
    [400, { tools: [{ name: "a", input_schema: JSON.parse(`${'{"a":'.repeat(40)}1${"}".repeat(40)}`) }] }],
    [413, { system: "x".repeat(110_000) }],
    [413, { system: "x".repeat(600_000) }],
  ];
  for (const [status, changes, headers] of cases) assert.equal((await call(changes, headers)).status, status);
  assert.deepEqual([model.calls, spent()], [[], 0]);
  assert.equal((await (await start(t, { cap: 0 })).call()).status, 402);
});

test("calls that only fit one after another wait for each other's refunds", async (t) => {
  const { call } = await start(t, { cap: 0.05 });
  const replies = await Promise.all(Array.from({ length: 12 }, () => call({ max_tokens: 1000 })));
  assert.deepEqual([...new Set(replies.map(({ status }) => status))], [200]);
});

test("with a full disk no call is made", async (t) => {
  const { model, call, store } = await start(t);
  store.exec("PRAGMA max_page_count = 1");
  let made = 0;
  while ((await call({}, { "x-doorman-visitor": `${made}`.padEnd(64, "v") })).status === 200) made++;
  assert.equal((await call({}, { "x-doorman-visitor": "v".repeat(64) })).status, 500);
  assert.deepEqual([model.calls.length, store.prepare("SELECT count(*) AS n FROM calls").get().n], [made, made]);
});

test("the owner is told at 80%, then at the cap, and of a rejected key and a retired model", async (t) => {
  const { model, call, spent, alerts } = await start(t, { cap: 0.05 });
  model.script = () => ({ text: "x".repeat(400) });
  for (let n = 0; (await call({}, { "x-doorman-visitor": `v${n}` })).status === 200; n++) {
    assert.deepEqual([...alerts], spent() >= nanos(0.04) ? ["day_nearly_spent"] : []);
  }
  assert.deepEqual([...alerts], ["day_nearly_spent", "day_spent"]);

  const other = await start(t);
  for (const status of [529, 401, 404]) {
    other.model.script = () => ({ status });
    await other.call();
  }
  assert.deepEqual([...other.alerts], ["key_rejected", "model_retired"]);
});
