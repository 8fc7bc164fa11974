import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTcpServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { createServer as createTlsServer } from "node:tls";
import { serveModel } from "../../../rehearsal/support/demo.ts";
import { scratch } from "../../../rehearsal/support/scratch.ts";
import { API_KEY } from "../../../rehearsal/support/stand-ins.ts";
import { freePort, listen } from "../../../scripts/processes.ts";
import { thinkingFor } from "../../protocol/gateway.ts";
import { waitFor } from "../../runtime/time.ts";
import { Chooser } from "../bookings/chooser.ts";
import { guarded, serve } from "../http.ts";
import { openStore } from "../store/store.ts";
import { Gateway } from "./gateway.ts";
import { Ledger } from "./ledger.ts";
import { LIST_PRICES, nanos } from "./prices.ts";

const REQUEST = { model: "claude-haiku-4-5", max_tokens: 100, messages: [{ role: "user", content: "Hello" }] };

const codeOf = ({ text }) => JSON.parse(text).error?.details?.error_code;

async function address(t, server, scheme = "http") {
  t.after(() => server.close().closeAllConnections?.());
  return `${scheme}://127.0.0.1:${await listen(server, 0)}`;
}

async function start(t, { cap = 2, upstream, apiKey = API_KEY, patienceMs = 60_000 } = {}) {
  const { model, url } = await serveModel();
  const store = openStore(join(scratch(), "secretary.db"));
  const alerts = new Set();
  const ledger = new Ledger(store, { day: nanos(cap), month: nanos(30) });
  const gateway = new Gateway({ url: upstream ?? url, apiKey, prices: LIST_PRICES, patienceMs }, ledger, (alert) =>
    alerts.add(alert),
  );
  const server = serve(
    guarded("token", {
      "POST /v1/messages": (request, response) => gateway.messages(request, response),
      "POST /v1/messages/count_tokens": (request, response) => gateway.countTokens(request, response),
    }),
  );
  const port = await listen(server, 0);
  t.after(() => server.close().closeAllConnections());
  const call = async (changes = {}, headers = {}, path = "") => {
    const body = typeof changes === "string" ? changes : JSON.stringify({ ...REQUEST, ...changes });
    const options = { method: "POST", headers: { authorization: "Bearer token", ...headers }, body };
    const response = await fetch(`http://127.0.0.1:${port}/v1/messages${path}`, options);
    return { status: response.status, text: await response.text() };
  };
  const count = (changes) => call({ ...changes, max_tokens: undefined }, {}, "/count_tokens");
  const spent = () => store.prepare("SELECT total(spent_nanos) AS spent FROM days").get().spent;
  const billed = () => model.billed;
  return { model, gateway, url, call, count, spent, billed, store, alerts };
}

test("a call passes through, streamed or not, and is charged what the API billed", async (t) => {
  const { call, spent, billed } = await start(t);
  assert.equal(JSON.parse((await call()).text).content[0].text, "I was given no facts about tests.");
  assert.match((await call({ stream: true })).text, /^event: message_start.*event: message_stop/s);
  assert.ok(billed() > 0);
  assert.equal(spent(), billed());
});

test("every built-in model takes its thinking fields and the largest honest request, and is charged what it billed", async (t) => {
  const { model, call, count, spent, billed } = await start(t);
  model.script = () => ({ text: "x".repeat(10_000) });
  for (const id of Object.keys(LIST_PRICES)) {
    const { fields, tokens } = thinkingFor(id);
    const request = { model: id, ...fields, system: "x".repeat(120_000), max_tokens: 4096 + tokens };
    const { stop_reason, content } = JSON.parse((await call(request, { "x-doorman-visitor": id })).text);
    assert.deepEqual([stop_reason, content[0].type], ["end_turn", tokens ? "thinking" : "text"], id);
    assert.equal((await count(request)).status, 200);
  }
  assert.equal(spent(), billed());
  assert.deepEqual(thinkingFor("claude-haiku-5-5-20261007"), thinkingFor("claude-haiku-5-5"));
  assert.deepEqual(thinkingFor("constructor"), { fields: {}, tokens: 2048 });
});

test("a prompt that may be long is reserved at the dearer tier, and charged at the tier that it was in", async (t) => {
  const { call, store, spent, billed } = await start(t);
  await call({ model: "claude-haiku-5-5", system: "x".repeat(120_000) });
  assert.ok(store.prepare("SELECT * FROM calls").get().reserved_nanos > nanos(0.12 * 0.625));
  assert.equal(spent(), billed());
});

test("thinking fields that a model refuses are refused by the gateway and the stand-in alike", async (t) => {
  const { model, url, call, count } = await start(t);
  const cases = [
    { model: "claude-haiku-4-5", output_config: { effort: "low" } },
    { model: "claude-haiku-4-5", thinking: { type: "adaptive" } },
    { model: "claude-haiku-5-5", thinking: { type: "disabled" }, output_config: { effort: "max" } },
    { model: "claude-sonnet-4-6", output_config: { effort: "xhigh" } },
    { model: "claude-sonnet-5-5", thinking: { type: "disabled" } },
    { model: "claude-sonnet-5-6", thinking: { type: "disabled" } },
    { model: "claude-sonnet-5-6", thinking: { type: "between_tools" } },
  ];
  const headers = { authorization: `Bearer ${API_KEY}`, "anthropic-version": "2026-10-21" };
  for (const changes of cases) {
    const direct = fetch(`${url}/v1/messages`, {
      method: "POST",
      headers,
      body: JSON.stringify({ ...REQUEST, ...changes }),
    });
    for (const reply of [direct, call(changes), count(changes)]) assert.equal((await reply).status, 400, changes.model);
  }
  assert.equal(model.complaints.length, cases.length);
});

test("a reply that is all thinking, a refusal and a verdict pass through, and are charged", async (t) => {
  const { model, call, spent, billed } = await start(t);
  const reply = async (changes) => {
    const { stop_reason, content } = JSON.parse((await call(changes)).text);
    return [stop_reason, ...content.map(({ type, input }) => input ?? type)];
  };
  assert.deepEqual(await reply({ model: "claude-haiku-5-5" }), ["max_tokens", "thinking"]);
  model.script = () => ({ stop_reason: "refusal" });
  assert.deepEqual(await reply(), ["refusal"]);
  const tools = [{ name: "verdict", description: "Judges.", input_schema: { type: "object" } }];
  assert.deepEqual(await reply({ tools }), ["tool_use", { faults: [], answered: true }]);
  assert.equal(spent(), billed());
});

test("one visitor's many calls at once pass their share by one call at most", async (t) => {
  const { model, call, billed } = await start(t, { cap: 0.1 });
  model.script = () => ({ text: "x".repeat(9000) });
  const replies = await Promise.all(Array.from({ length: 40 }, () => call({ max_tokens: 1000 })));
  assert.ok(billed() >= nanos(0.02) && billed() - billed() / model.calls.length < nanos(0.02), `billed ${billed()}`);
  assert.match(replies.find(({ status }) => status === 402).text, /visitor_budget_spent/);
});

test("a stream that is cut is charged its reported input and a full reply", async (t) => {
  for (const fault of ["cut", "overloaded"]) {
    const { model, call, spent } = await start(t);
    model.script = () => ({ text: "x", fault });
    await call({ stream: true });
    assert.equal(spent(), model.calls[0].usage.input_tokens * 1000 + REQUEST.max_tokens * 5000);
  }
});

test("a call that may have run, and reports nothing, stays charged in full", async (t) => {
  for (const listener of [
    (request) => request.socket.destroy(),
    (_, response) => response.writeHead(504).end(),
    (_, response) => response.write('{"id":', () => response.destroy()),
  ]) {
    const { call, spent, store } = await start(t, { upstream: await address(t, createServer(listener)) });
    await call().catch(() => {});
    assert.equal(spent(), store.prepare("SELECT * FROM calls").get().reserved_nanos);
  }
});

test("a handshake that fails is free: a certificate that is not trusted, no TLS, a reset", async (t) => {
  const file = join(scratch(), "both.pem");
  const command = "req -x509 -newkey ed25519 -nodes -subj /CN=localhost".split(" ");
  execFileSync("openssl", [...command, "-keyout", file, "-out", file], { stdio: "ignore" });
  const pem = readFileSync(file);
  for (const server of [
    createTlsServer({ key: pem, cert: pem }),
    createServer(),
    createTcpServer((socket) => socket.once("data", () => socket.resetAndDestroy())),
  ]) {
    const { call, spent } = await start(t, { upstream: await address(t, server, "https") });
    assert.deepEqual([(await call()).status, spent()], [502, 0]);
  }
});

test("an API that fails or hangs gets three calls, the rest are refused at once, and it is called again when it is back", async (t) => {
  for (const hangs of [false, true]) {
    const { model } = await serveModel();
    const held = [];
    let isDown = true;
    const server = createServer((request, response) => {
      if (!isDown) return model.listener(request, response);
      // The probe is kept waiting, so that the test decides when the API is back.
      if (request.url === "/v1/messages" && !hangs) response.writeHead(504).end();
      held.push({ request, response });
    });
    const { call, store } = await start(t, { upstream: await address(t, server), patienceMs: hangs ? 200 : 60_000 });
    const first = [call(), call(), call()];
    await waitFor("the probe", 30, () => assert.equal(held[3].request.url, "/v1/messages/count_tokens"));
    const refused = await Promise.all(Array.from({ length: 50 }, () => call()));
    assert.deepEqual([...new Set(refused.map(codeOf))], ["api_down"]);
    assert.equal(store.prepare("SELECT * FROM calls").all().length, 3);
    isDown = false;
    assert.equal((await call({ model: "claude-sonnet-4-6" })).status, 200, "another model is not stopped");
    for (const { request, response } of held) if (!response.headersSent) model.listener(request, response);
    await Promise.all(first);
    await waitFor("a call to pass", 30, async () => assert.equal((await call()).status, 200));
    // What hung was read to its end, and so is charged only what it cost.
    assert.equal(store.prepare("SELECT * FROM calls WHERE settled_nanos IS NULL").all().length, hangs ? 0 : 3);
  }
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
    { upstream: ["http://me", "CANARY@127.0.0.1", await freePort()].join(":") },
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
    [400, { max_tokens: 4097 }],
    [400, { model: "claude-sonnet-5-6", max_tokens: 6145 }],
    [400, { model: "claude-sonnet-4-6", output_config: { effort: "medium", format: {} } }],
    [400, { messages: [{ role: "user", content: [image] }] }],
    [400, "{"],
    [400, { tools: [{ name: "a", input_schema: JSON.parse(`${'{"a":'.repeat(40)}1${"}".repeat(40)}`) }] }],
    [413, { system: "x".repeat(200_000) }],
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

test("the owner is told at 80%, then at the cap", async (t) => {
  const { model, call, spent, alerts } = await start(t, { cap: 0.05 });
  model.script = () => ({ text: "x".repeat(400) });
  for (let n = 0; (await call({}, { "x-doorman-visitor": `v${n}` })).status === 200; n++) {
    assert.deepEqual([...alerts], spent() >= nanos(0.04) ? ["day_nearly_spent"] : []);
  }
  assert.deepEqual([...alerts], ["day_nearly_spent", "day_spent"]);
});

test("each refusal that only the owner can cure alerts them, is free, and keeps its words in the office", async (t) => {
  const [invalid, rate] = ["invalid_request_error", "rate_limit_error"];
  const cases = [
    [400, invalid, "This organization is on hold.", "organization_on_hold", "account_on_hold"],
    [400, invalid, "Your credit balance is too low for this call.", undefined, "credit_spent"],
    [
      400,
      invalid,
      "You have reached your specified workspace API usage limits until the first of next month.",
      undefined,
      "own_limit",
    ],
    [429, rate, "The tier's monthly threshold is crossed.", "enforced_spend_limit_reached", "tier_limit"],
    [402, "billing_error", "Payment failed.", undefined, "credit_spent"],
    [401, "authentication_error", "Invalid.", undefined, "key_rejected"],
    [400, invalid, "Words that we have never seen.", undefined, "api_refuses"],
    [404, "proxy_error", "No such page.", undefined, "api_refuses"],
    [429, rate, "Too many requests.", undefined, undefined],
    [529, "overloaded_error", "Overloaded.", undefined, undefined],
  ];
  const { model, call, spent, alerts } = await start(t);
  for (const [status, type, message, error_code, alert] of cases) {
    alerts.clear();
    model.script = () => ({
      status,
      body: { type: "error", error: { type, message, details: error_code && { error_code } } },
    });
    const reply = await call();
    assert.deepEqual([[...alerts][0], codeOf(reply), spent()], [alert, alert && "api_refused", 0], message);
    assert.ok(!reply.text.includes(message));
  }
  for (const changes of [{ system: " " }, { messages: [] }, { tools: [{ name: "credit balance", input_schema: {} }] }])
    assert.deepEqual([codeOf(await call(changes)), ...alerts], ["api_refused"]);
});

test("a retired model is refused as such, the owner is told, and the other model chooses times", async (t) => {
  const { model, gateway, call, count, alerts } = await start(t);
  model.retired.add(REQUEST.model);
  assert.deepEqual([codeOf(await call()), codeOf(await count()), ...alerts], Array(3).fill("model_retired"));
  model.script = () => ({ thinking: 2000, tools: [{ name: "allow", input: { ranges: [[1, 1]] } }] });
  const chooser = new Chooser(gateway, { models: [REQUEST.model, "claude-sonnet-5-6"], notes: "", zone: "UTC" });
  const slots = [{ start: 0, end: 1 }];
  assert.deepEqual(await chooser.allowed(slots, { visitor: "v", wish: "Any" }, 0), slots);
});
