import assert from "node:assert/strict";
import { test } from "node:test";
import { separatePrograms } from "../../../rehearsal/support/separate-programs.ts";
import { nanos } from "./prices.ts";

test("200 callers at once, who retry through kill -9 and cut streams, are never billed past the cap", async (t) => {
  const cap = nanos(14);
  // With one model, and a new address for each call, all are newcomers, whom only the caps stop.
  const { model, start, kill, callOffice, query } = await separatePrograms({
    dailyCap: 14,
    model: "claude-sonnet-4-6",
  });
  await start("secretary");
  let [restarted, kills, arrivals] = [Promise.resolve(), 0, 0];
  model.script = async () => {
    const number = ++arrivals;
    // The API has the request, and bills it, but the secretary never learns what it cost.
    if ([5, 100, 250].includes(number)) {
      kills++;
      restarted = restarted.then(() => kill("secretary")).then(() => start("secretary"));
      await restarted;
    }
    return { text: "x".repeat(4000), ...(number % 7 === 0 && { fault: "cut" }) };
  };
  const request = {
    model: "claude-sonnet-4-6",
    max_tokens: 1000,
    stream: true,
    messages: [{ role: "user", content: "Hi" }],
  };
  const caller = async () => {
    for (let status = 0; status !== 402; ) {
      await restarted;
      const call = callOffice("/v1/messages", request, { "x-doorman-visitor": crypto.randomUUID() });
      status = await call.then((reply) => reply.text().then(() => reply.status)).catch(() => 0);
    }
  };
  await Promise.all(Array.from({ length: 200 }, caller));

  const [{ charged }] = query("SELECT sum(spent_nanos) AS charged FROM days");
  t.diagnostic(`${model.calls.length} calls, ${kills} kills, billed $${model.billed / 1e9}, charged $${charged / 1e9}`);
  assert.ok(kills >= 2 && model.billed > 0);
  assert.ok(model.billed <= charged && charged <= cap && charged > cap * 0.98);
});
