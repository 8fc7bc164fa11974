import assert from "node:assert/strict";
import { createServer } from "node:http";
import { test } from "node:test";
import { listen } from "../../../scripts/processes.ts";
import { assertSafe, handOver } from "./a2a.ts";

const ASK = { type: "availability", visitor: "v", wish: "" };

/** An agent that goes through these states, and stays in the last. */
async function agent(t, states, data) {
  const paths = [];
  const server = createServer((request, response) => {
    const state = states[Math.min(paths.push(request.url), states.length) - 1];
    if (state === "MOVED") return response.writeHead(307, { location: "/elsewhere" }).end();
    const task = { id: "t", status: { state: `TASK_STATE_${state}` }, artifacts: [{ parts: [{ data }] }] };
    response.end(JSON.stringify({ result: paths.length === 1 ? { task } : task }));
  });
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${await listen(server, 0)}`, token: "t", paths };
}

test("a task is followed to each of its ends", async (t) => {
  const ends = {
    COMPLETED: { type: "passed_on" },
    FAILED: { type: "failed", reason: "calendar" },
    REJECTED: { type: "refused", reason: "too_many" },
    INPUT_REQUIRED: {
      type: "taken",
      slots: [],
      zone: "UTC",
      until: "2027-01-01T00:00:00Z",
      calendarRead: true,
      holdHours: 48,
      mailed: true,
    },
  };
  for (const [end, outcome] of Object.entries(ends))
    assert.deepEqual(await handOver(await agent(t, ["SUBMITTED", "WORKING", end], outcome), ASK), outcome);
});

test("a task that never ends, an unknown outcome, a redirect and an untyped request all fail", async (t) => {
  await assert.rejects(handOver(await agent(t, ["WORKING"]), ASK, 200), /abort/i);
  await assert.rejects(
    handOver(await agent(t, ["COMPLETED"], { type: "passed_on", text: "Hi" }), ASK),
    /without an outcome/,
  );
  const moved = await agent(t, ["MOVED"]);
  await assert.rejects(handOver(moved, ASK));
  await assert.rejects(handOver(moved, { type: "free text" }));
  assert.deepEqual(moved.paths, ["/a2a"]);
});

test("plain HTTP is for loopback, private and Tailscale addresses only", () => {
  for (const host of [
    "localhost",
    "127.0.0.1",
    "[::1]",
    "10.1.2.3",
    "172.31.0.1",
    "192.168.1.1",
    "100.127.0.1",
    "[fd7a:115c:a1e0::1]",
  ])
    assertSafe(`http://${host}:1`);
  assertSafe("https://office.example");
  for (const host of ["office.example", "10.0.0.1.example", "100.128.0.1", "172.32.0.1", "192.0.2.1", "[2001:db8::1]"])
    assert.throws(() => assertSafe(`http://${host}`), /needs HTTPS/);
});
