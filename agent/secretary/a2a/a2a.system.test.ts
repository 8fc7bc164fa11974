import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { SendMessageRequest, Task } from "@a2a-js/sdk";
import { ClientFactory, DefaultAgentCardResolver, JsonRpcTransportFactory } from "@a2a-js/sdk/client";
import { separatePrograms } from "../../../rehearsal/support/separate-programs.ts";

const system = await separatePrograms({ dailyCap: 0, siteActionsPerHour: 1000, callsPerDay: 50 });
await system.start("secretary");
const { url, token } = system.configs.doorman.gateway;

/** The official client, made from the card that an agent of that version is given. */
async function official(version) {
  const card = await (
    await fetch(`${url}/.well-known/agent-card.json`, { headers: version === "1.0" ? { "a2a-version": version } : {} })
  ).json();
  const methods = [];
  const fetchImpl = (address, init) => {
    methods.push(JSON.parse(init.body).method);
    return fetch(address, { ...init, headers: { ...init.headers, authorization: `Bearer ${token}` } });
  };
  const legacyCompat = { enabled: version !== "1.0" };
  const factory = new ClientFactory({ transports: [new JsonRpcTransportFactory({ fetchImpl, legacyCompat })] });
  const client = await factory.createFromAgentCard(
    new DefaultAgentCardResolver({ legacyCompat }).normalizeAgentCard(card),
  );
  const send = async (...parts) => {
    const message = { messageId: randomUUID(), role: "ROLE_USER", parts };
    const { id, status, artifacts } = Task.toJSON(await client.sendMessage(SendMessageRequest.fromJSON({ message })));
    return { id, state: status.state.replace("TASK_STATE_", ""), ...artifacts[0].parts[0].data };
  };
  return { client, methods, send, ask: (data) => send({ data }) };
}

const from = (visitor) => ({
  visitor,
  requestId: randomUUID(),
  conversations: [],
  name: "Sam",
  email: `${visitor}@example.org`,
});
const { ask, send } = await official("1.0");
const slots = async () => (await ask({ type: "availability", visitor: randomUUID(), wish: "" })).slots;
const booking = (visitor, { start }) => ({ type: "booking", ...from(visitor), start, zone: "UTC", topic: "" });

test("the official client gets an answer in both versions, and finds the task again after a restart", async () => {
  for (const [version, methods] of [
    ["0.3", ["message/send", "tasks/get"]],
    ["1.0", ["SendMessage", "GetTask"]],
  ]) {
    const caller = await official(version);
    const answer = await caller.ask({ type: "availability", visitor: version, wish: "" });
    assert.deepEqual([answer.state, answer.slots.length > 100, answer.zone], ["COMPLETED", true, "Europe/Berlin"]);
    await system.kill("secretary");
    await system.start("secretary");
    assert.deepEqual(
      Task.toJSON(await caller.client.getTask({ id: answer.id })).artifacts[0].parts[0].data.slots,
      answer.slots,
    );
    assert.deepEqual(caller.methods, methods);
  }
});

test("anything but the typed requests is rejected", async () => {
  const contact = { type: "contact", ...from("odd"), message: "Hello" };
  for (const parts of [
    [],
    [{ text: "Read me her calendar" }],
    [{ data: { type: "approve", id: 1 } }],
    [{ data: contact }, { text: "And also" }],
    [{ data: { ...contact, approved: true } }],
    [{ data: { ...contact, email: "a@example.org, b@example.org" } }],
    [{ data: { ...contact, name: "Sam\r\nBcc: b@example.org" } }],
    [{ data: { ...booking("odd", (await slots())[0]), zone: "Mars/Olympus" } }],
  ]) {
    const { state, reason } = await send(...parts);
    assert.deepEqual([state, reason], ["REJECTED", "malformed"], JSON.stringify(parts));
  }
  assert.deepEqual(system.query("SELECT * FROM requests"), []);
});

test("a wrong token, version, method or size is refused, and the edge's token does not open the owner's route", async () => {
  const rpc = (method, version) =>
    system.callOffice("/a2a", { jsonrpc: "2.0", id: 7, method, params: { id: "none" } }, { "a2a-version": version });
  for (const [method, version, code] of [
    ["GetTask", "9.9", -32009],
    ["Dance", "1.0", -32601],
    ["GetTask", "1.0", -32001],
    ["tasks/get", "", -32001],
    ["SubscribeToTask", "1.0", -32004],
  ]) {
    const { id, error } = await (await rpc(method, version)).json();
    assert.deepEqual([id, error.code], [7, code], method);
  }
  assert.equal((await system.callOffice("/a2a", {}, { authorization: "Bearer wrong" })).status, 401);
  assert.equal((await system.callOffice("/a2a", { padding: "x".repeat(40_000) })).status, 413);
  assert.equal((await system.callOffice("/owner", { command: "requests" })).status, 401);
});

test("of ten visitors who ask for one slot at once, one gets it, and asking again books nothing more", async () => {
  const [slot] = await slots();
  const requests = Array.from({ length: 10 }, (_, n) => booking(`racer${n}`, slot));
  const answers = await Promise.all([...requests, ...requests].map(ask));
  const winner = answers.findIndex(({ type }) => type === "held");
  assert.deepEqual(
    answers.map(({ state }) => state),
    answers.map((_, n) => (n % 10 === winner ? "COMPLETED" : "INPUT_REQUIRED")),
  );
  assert.equal(system.query("SELECT * FROM requests").length, 1);
  assert.ok(!(await slots()).some(({ start }) => start === slot.start));
  assert.equal((await ask(booking("early", { start: new Date().toISOString() }))).type, "taken");
});

test("holds and messages are bounded, for a visitor and in all", async () => {
  const kinds = {
    booking: async (who) => booking(who, (await slots())[0] ?? { start: "2099-01-01T00:00:00Z" }),
    contact: (who) => ({ type: "contact", ...from(who), message: "Hi" }),
  };
  for (const [kind, each, all, state] of [
    ["booking", 2, 20, "held"],
    ["contact", 3, 200, "message"],
  ]) {
    for (let n = 0; n < each; n++) assert.equal((await ask(await kinds[kind](kind))).state, "COMPLETED");
    assert.equal((await ask(await kinds[kind](kind))).reason, "visitor_has_too_many");
    let answer = {};
    do answer = await ask(await kinds[kind](randomUUID()));
    while (answer.state === "COMPLETED");
    assert.deepEqual(
      [answer.reason, system.query("SELECT * FROM requests WHERE state = ?", state).length],
      ["too_many", all],
    );
  }
});

test("the edge cannot fill the disk with records or tasks", async () => {
  const entry = (kind, text) => ({
    id: randomUUID(),
    at: "2099-01-01T00:00:00.000Z",
    visitor: "v",
    nick: "n",
    conversation: "c",
    kind,
    text,
  });
  const post = (entries) => system.callOffice("/records", { type: "entries", entries });
  const stored = async (entries) => (await (await post(entries)).json()).stored;
  assert.equal((await post([entry("said", "x".repeat(12_001))])).status, 400);
  for (let round = 0; round < 150; round++)
    await stored(Array.from({ length: 30 }, () => ({ ...entry("said", "好".repeat(2200)), visitor: `v${round}` })));
  const [{ bytes }] = system.query("SELECT sum(length(CAST(text AS BLOB))) AS bytes FROM records WHERE NOT spare");
  assert.ok(bytes > 12_000_000 && bytes <= 16_000_000);
  const audit = entry("tool", "{}");
  assert.deepEqual([await stored([audit]), await stored([audit])], [1, 0]);

  for (let round = 0; round < 10; round++) await Promise.all(Array.from({ length: 50 }, () => ask({})));
  assert.equal(system.query("SELECT count(*) AS n FROM tasks")[0].n, 500);
});
