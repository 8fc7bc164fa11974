import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createServer } from "node:tls";
import { scratch } from "../../../rehearsal/support/scratch.ts";
import { listen } from "../../../scripts/processes.ts";
import { Outbox } from "../mail/outbox.ts";
import { Records } from "../store/records.ts";
import { Retention } from "../store/retention.ts";
import { openStore } from "../store/store.ts";
import { digests } from "./activity.ts";
import { Absences, watchCertificate } from "./alerts.ts";

const [MINUTE, DAY] = [60_000, 86_400_000];

const entry = (kind, visitor, text) => ({
  id: randomUUID(),
  at: "",
  visitor,
  nick: visitor,
  conversation: visitor,
  kind,
  text,
});

test("there is a digest for a day on which something happened, once that day is over, and for no other", () => {
  const [store, noon] = [openStore(":memory:"), Date.parse("2027-01-10T12:00Z")];
  new Records(store).add(
    [
      entry("heard", "a", "Hi"),
      entry("heard", "a", "Zebra?"),
      entry("unanswered", "a", "Zebra?\r\nYes"),
      entry("heard", "b", "Go?"),
    ],
    new Date(noon),
  );
  assert.deepEqual(
    [0, 1, 3, 4].map((days) => digests(store, [], 2e9, 90, noon + days * DAY).map(({ key }) => key)),
    [[], ["digest 2027-01-10"], ["digest 2027-01-10"], []],
  );
  assert.deepEqual(
    [1, 2, 3].map((days) => digests(store, [], 2e9, 1, noon + days * DAY).length),
    [1, 0, 0],
  );
  assert.match(
    digests(store, [], 2e9, 90, noon + DAY)[0].text,
    /^Visitors: 2. Conversations: 2. Questions: 3.\nSpent: \$0.00 of \$2.00.*\| Go\?\n\| Hi\n.*answer: 1\n\| Zebra\? Yes\n/s,
  );
});

test("a digest that waits is written again without a visitor who was forgotten, and other mails stay", () => {
  const [store, noon] = [openStore(":memory:"), Date.parse("2027-01-10T12:00Z")];
  const outbox = new Outbox(store, { folder: scratch(), owner: "ada@example.com" }, 10, assert.fail);
  outbox.close();
  const postDigests = () => digests(store, [], 2e9, 90, noon + DAY).map((letter) => outbox.post(letter));
  const waiting = () => store.prepare("SELECT group_concat(letter) AS text FROM outbox").get().text;
  new Records(store).add([entry("heard", "a", "Zebra?"), entry("heard", "b", "Go?")], new Date(noon));
  outbox.post({ key: "alert about a digest 1", to: "owner", subject: "Alert", text: "" });
  postDigests();
  assert.match(waiting(), /Zebra/);

  new Retention(store, outbox, 90).forget("a", true);
  assert.doesNotMatch(waiting(), /Zebra/);
  postDigests();
  assert.match(waiting(), /Alert.*Visitors: 1\..*Go\?/);
});

test("the owner is told once when the doorman has been away for five minutes, and when it is back", () => {
  const told = [];
  let minute = 0;
  const tell = (what) => told.push(`${minute} ${what}`);
  const absences = new Absences(tell, tell, 0);
  for (; minute < 20; minute++) absences.note([4, 12].includes(minute), minute * MINUTE);
  assert.deepEqual(told, ["9 doorman_away", "12 The doorman is back.", "17 doorman_away"]);
});

test("a served certificate raises an alert in its last ten days, and once it has ended", async (t) => {
  const pem = join(scratch(), "both.pem");
  execFileSync(
    "openssl",
    [
      "req",
      "-x509",
      "-newkey",
      "ed25519",
      "-nodes",
      "-days",
      "90",
      "-subj",
      "/CN=localhost",
      "-keyout",
      `${pem}.key`,
      "-out",
      pem,
    ],
    { stdio: "pipe" },
  );
  const server = createServer({ cert: readFileSync(pem), key: readFileSync(`${pem}.key`) });
  const port = await listen(server, 0);
  t.after(() => server.close());
  const raised = [];
  for (const day of [0, 79, 81, 91])
    await watchCertificate({ host: "localhost", port }, () => raised.push(day), Date.now() + day * DAY);
  assert.deepEqual(raised, [81, 91]);
});
