import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as turn } from "node:timers/promises";
import { Breaker } from "./breaker.ts";

function start(t) {
  t.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  const api = { counts: false, alerts: 0 };
  const breaker = new Breaker(
    async () => api.counts || Promise.reject(new Error("down")),
    () => api.alerts++,
  );
  const pass = async (seconds) => {
    for (let second = 0; second < seconds; second++) {
      t.mock.timers.tick(1000);
      await turn();
    }
  };
  const calls = (...outcomes) => {
    for (const answered of outcomes) breaker.begin()(answered);
  };
  return { api, breaker, pass, calls };
}

test("three failures in a row stop the calls, until the probe and then one trial are answered", async (t) => {
  const { api, breaker, pass, calls } = start(t);
  const [slow, late] = [breaker.begin(), breaker.begin()];
  calls(false, false, true);
  for (const answered of [false, false, true]) slow(answered);
  calls(false);
  assert.equal(breaker.isStopped, false);
  calls(false);
  late(true);
  await pass(290);
  assert.deepEqual([breaker.isStopped, api.alerts], [true, 0]);
  await pass(20);
  assert.ok(api.alerts > 0);
  api.counts = true;
  await pass(5);
  assert.equal(breaker.isStopped, false);
  const trial = breaker.begin();
  assert.equal(breaker.isStopped, true);
  trial(true);
  calls(false, false);
  assert.equal(breaker.isStopped, false);
});

test("if only the probe is answered, an hour of a visitor a second makes 15 calls", async (t) => {
  const { api, breaker, pass, calls } = start(t);
  api.counts = true;
  let made = 0;
  for (let second = 0; second < 3600; second++) {
    if (!breaker.isStopped) {
      made++;
      calls(false);
    }
    await pass(1);
  }
  assert.deepEqual([made, api.alerts > 0], [15, true]);
});
