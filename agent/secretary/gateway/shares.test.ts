import assert from "node:assert/strict";
import { hash, randomUUID } from "node:crypto";
import { mock, test } from "node:test";
import { AgentSettings } from "../../../infra/settings/settings.ts";
import { DAY, dayOf, HOUR, MINUTE } from "../../runtime/time.ts";
import { Intake } from "../bookings/intake.ts";
import { Requests } from "../bookings/requests.ts";
import { alerting } from "../owner/alerts.ts";
import { Quota } from "../store/quota.ts";
import { Records } from "../store/records.ts";
import { openStore } from "../store/store.ts";
import { Ledger } from "./ledger.ts";
import { nanos } from "./prices.ts";
import { Shares } from "./shares.ts";

mock.method(console, "error", () => {});
const settings = AgentSettings.parse({});
const { model: SMALL, investigationModel: LARGE } = settings;
const START = Date.parse("2027-01-01");
/** Each call's model, what it reserves and what it costs, in dollars. The benchmark measures the honest ones. */
const twice = (cost) => Array(2).fill([SMALL, 0.006, cost / 2]);
const CALLS = {
  cold: twice(0.003),
  first: twice(0.00055),
  later: twice(0.0007),
  dearest: [SMALL, 0.014, 0.005],
  investigation: (cost) => [[SMALL, 0.006, 0.0003], ...Array(3).fill([LARGE, 0.18, cost / 3]), [SMALL, 0.008, 0.0006]],
};

function office() {
  const store = openStore(":memory:");
  const [mails, alerts] = [[], []];
  const raise = alerting(
    store,
    (line) => alerts.push(`${dayOf(Date.now())} ${line}`),
    () => true,
  );
  const caps = { day: nanos(settings.dailyCap), month: nanos(settings.monthlyCap) };
  const ledger = new Ledger(store, caps, new Shares([SMALL, LARGE]));
  const quota = new Quota(store, { visitor: settings.actionsPerHour, site: settings.siteActionsPerHour }, raise);
  const intake = new Intake({
    ...{ store, quota, raise, requests: new Requests(store), records: new Records(store), isHeard: true },
    ...{
      owner: {},
      report() {},
      post: (email) => mails.push(email.subject),
      decisions: { inTurn: async (work) => work() },
    },
  });
  const pay = (visitor, calls) =>
    calls.every(([model, reserved, cost]) => {
      const id = ledger.reserve(visitor, model, nanos(reserved), new Date());
      if (typeof id === "number") ledger.settle(id, nanos(cost));
      return typeof id === "number";
    });
  const investigate = (visitor, cost) => {
    const [draft, ...rest] = CALLS.investigation(cost);
    return (
      pay(visitor, [draft]) && quota.claim(visitor, "investigation", new Date()) === "granted" && pay(visitor, rest)
    );
  };
  const write = async (visitor, requestId = randomUUID()) => {
    const sender = { visitor, requestId, conversations: [], name: visitor, email: "a@example.org" };
    return (await intake.take({ type: "contact", ...sender, message: randomUUID() })).type === "passed_on";
  };
  return { store, caps, mails, alerts, pay, investigate, write };
}

test("through a month of 30 addresses at their worst and days of 1,000 visitors, a newcomer is always served", async (t) => {
  const random = Array.from({ length: 1000 }, (_, n) => hash("sha256", `seed ${n}`, "buffer").readUInt32BE() % DAY);
  const crowdDays = [0, 30];
  mock.timers.enable({ apis: ["Date"], now: START });
  const it = office();
  const served = { answers: 0, investigations: 0 };
  const events = crowdDays
    .flatMap((day) => random.map((time) => day * DAY + time))
    .map((time, n) => [
      time,
      () => {
        served.answers += it.pay(`honest-${n}`, CALLS.first);
        if (n % 10 === 0) served.investigations += it.investigate(`honest-${n}`, 0.07);
        else served.answers += it.pay(`honest-${n}`, CALLS.later);
      },
    ]);
  for (let time = 0; time < 31 * DAY; time += HOUR) {
    const attack = async () => {
      for (let turn = 0; turn < 30; turn++) {
        // They take turns to come first, each after the largest prize.
        const pest = `pest-${(turn + time / HOUR) % 30}`;
        while (it.investigate(pest, 0.148));
        while (it.pay(pest, [CALLS.dearest]));
        if (time % (3 * HOUR) === 0) while (await it.write(pest));
      }
    };
    const newcomer = async () => {
      const [name, isBusy] = [`newcomer-${time}`, crowdDays.includes(Math.floor(time / DAY))];
      const calls = [isBusy ? CALLS.first : CALLS.cold, ...Array(4).fill(CALLS.later)].flat();
      assert.ok(it.pay(name, calls), `no five answers at ${new Date().toISOString()}`);
      assert.ok(await it.write(name), `no message at ${new Date().toISOString()}`);
      assert.ok(it.mails.at(-1).endsWith(name));
    };
    events.push([time, attack], [time + 1 + (random[(time / HOUR) % 1000] % (59 * MINUTE)), newcomer]);
  }
  for (const [time, happen] of events.sort(([a], [b]) => a - b)) {
    mock.timers.setTime(START + time);
    await happen();
  }
  mock.timers.reset();
  const { day, month } = it.store.prepare("SELECT max(spent_nanos) AS day, sum(spent_nanos) AS month FROM days").get();
  t.diagnostic(JSON.stringify({ ...served, day: day / 1e9, month: month / 1e9 }));
  assert.ok(day <= it.caps.day && month <= it.caps.month);
  assert.equal(served.answers, 2 * 1900);
  assert.ok(it.alerts.length >= 31 && new Set(it.alerts).size === it.alerts.length);
});

test("on a quiet day investigations are served at any hour, and give way before answers do", (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: START });
  const it = office();
  assert.deepEqual(
    [..."abcde"].map((visitor) => it.investigate(visitor, 0.07)),
    [true, true, true, true, false],
  );
  assert.ok(it.pay("a", CALLS.later));
  t.mock.timers.setTime(START + 2 * HOUR);
  assert.ok(it.investigate("e", 0.07));
});
