import assert from "node:assert/strict";
import { createServer } from "node:http";
import { test } from "node:test";
import { serveRadicale } from "../../../rehearsal/radicale.ts";
import { listen } from "../../../scripts/demo/listening.ts";
import { Calendars } from "./calendars.ts";
import { invitation } from "./invitation.ts";

const span = (start, end) => ({ start: Date.parse(`2027-03-${start}Z`), end: Date.parse(`2027-03-${end}Z`) });
const RANGE = span("08T00:00", "20T00:00");
const event = (...lines) => [
  "BEGIN:VEVENT",
  "UID:a",
  "DTSTAMP:20270101T000000Z",
  "DURATION:PT1H",
  ...lines,
  "END:VEVENT",
];
const ics = (...events) =>
  ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:test", ...events.flat(), "END:VCALENDAR"].join("\r\n");
const ONE = ics(event("DTSTART:20270309T090000Z"));

async function serve(t, handle) {
  const server = createServer(handle);
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${await listen(server, 0)}/secret-address`;
}

test("reads Radicale by its calendar, its account or its root, beside an ICS address", async (t) => {
  const { source, put } = await serveRadicale();
  assert.deepEqual(await new Calendars([source], "UTC").busy(RANGE), []);
  const weekly = event("DTSTART:20270301T100000Z", "RRULE:FREQ=WEEKLY", "EXDATE:20270308T100000Z");
  await put("weekly", ics(weekly, event("RECURRENCE-ID:20270405T100000Z", "DTSTART:20270309T100000Z")));
  const feed = { url: await serve(t, (_, response) => response.end(`\ufeff${ONE}`)) };
  for (const path of ["/owner/work", "/owner/", "/"]) {
    const calendars = new Calendars([{ ...source, url: new URL(path, source.url).href }, feed], "UTC");
    assert.deepEqual(await calendars.busy(RANGE), [span("09T09:00", "09T11:00"), span("15T10:00", "15T11:00")], path);
  }
});

test("finds a series that THISANDFUTURE moved past its own end", async () => {
  const { source, put } = await serveRadicale();
  const weekly = event("DTSTART:20270104T090000Z", "RRULE:FREQ=WEEKLY;COUNT=3");
  await put(
    "moved",
    ics(weekly, event("RECURRENCE-ID;RANGE=THISANDFUTURE:20270111T090000Z", "DTSTART:20270302T090000Z")),
  );
  assert.deepEqual(await new Calendars([source], "UTC").busy(RANGE), [span("09T09:00", "09T10:00")]);
});

test("a booking written twice is one event, which is busy unless ignored", async () => {
  const { source, events } = await serveRadicale();
  const calendars = new Calendars([source], "UTC");
  assert.deepEqual(await calendars.busy(RANGE), []);
  const [uid, slot] = ["../call 1@example.com", span("10T09:00", "10T09:30")];
  const person = { name: 'A "B"; C', email: "a@example.com" };
  const call = { uid, slot, summary: "<Call> & ]]>", description: "", organizer: person, attendee: person, now: 0 };
  await calendars.write(uid, await invitation(call, undefined));
  await calendars.write(uid, await invitation(call, undefined));
  assert.equal((await events()).length, 1);
  assert.deepEqual(await calendars.busy(RANGE), [slot]);
  assert.deepEqual(await calendars.busy(RANGE, { ignoreUid: uid }), []);
});

test("only a CalDAV login is written to", () => {
  const login = { url: "https://example.com/dav/", username: "a", password: "b" };
  const sources = [
    login,
    { ...login, write: false },
    { ...login, url: "https://example.com/a.ics" },
    { url: login.url },
  ];
  assert.deepEqual(
    sources.map((source) => new Calendars([source], "UTC").canWrite),
    [true, false, false, false],
  );
});

test("a wrong password, a wrong path or a stopped server is never free time", async () => {
  const { source, stop } = await serveRadicale();
  const busy = (change) => new Calendars([{ ...source, ...change }], "UTC").busy(RANGE);
  await assert.rejects(busy({ password: "wrong" }), /answered 401/);
  await assert.rejects(busy({ url: `${source.url}../missing/` }), /answered 404/);
  await stop();
  await assert.rejects(busy({}), /cannot be read: it failed with (ECONN|UND_ERR_SOCKET)/);
});

test("a CalDAV answer that lacks events is never free time", async (t) => {
  const found = (prop) =>
    `<multistatus xmlns="DAV:"><response><href>/a.ics</href><propstat><prop>${prop}</prop><status>HTTP/1.1 200 OK</status></propstat></response></multistatus>`;
  const answers = [
    [200, "<html>Sign in</html>"],
    [207, ""],
    [207, found("").slice(0, -14)],
    [207, found("")],
    [403, ""],
  ];
  for (const [status, body] of answers) {
    const url = await serve(t, ({ method }, response) => {
      response.writeHead(method === "REPORT" ? status : 207, { "content-type": "text/xml" });
      response.end(method === "REPORT" ? body : found("<resourcetype><calendar/></resourcetype>"));
    });
    await assert.rejects(new Calendars([{ url, username: "a", password: "b" }], "UTC").busy(RANGE), /the server/);
  }
});

test("one bad source fails the whole, and the error keeps its address secret", async (t) => {
  const good = { url: await serve(t, (_, response) => response.end(ONE)) };
  const bad = [
    [await serve(t, (_, response) => response.writeHead(500).end(ONE)), /answered 500/],
    [await serve(t, (_, response) => response.end(Buffer.alloc(20_000_001))), /limit of 20 MB/],
    [good.url.replace("http:", "webcal:"), /ERR_SSL/],
    ["file:///secret-address.ics", /no such file/],
    ["secret-address", /ERR_INVALID_URL/],
  ];
  for (const [url, reason] of bad)
    await assert.rejects(new Calendars([good, { url }], "UTC").busy(RANGE), (error) => {
      assert.match(error.message, /^Calendar 2 cannot be read/);
      assert.match(error.message, reason);
      return !error.cause && !/secret-address|127\.0/.test(error.stack);
    });
});

test("a reading lasts a minute, unless a fresh one is asked for or it failed", async (t) => {
  t.mock.timers.enable({ apis: ["Date"] });
  let requests = 0;
  const url = await serve(t, (_, response) => response.end(++requests === 1 ? "" : ONE));
  const calendars = new Calendars([{ url }], "UTC");
  await assert.rejects(calendars.busy(RANGE), /empty/);
  await Promise.all([calendars.busy(RANGE), calendars.busy({ start: RANGE.start + 5, end: RANGE.end + 5 })]);
  assert.equal(requests, 2);
  await calendars.busy(RANGE, { fresh: true });
  t.mock.timers.tick(60_000);
  await calendars.busy(RANGE);
  assert.equal(requests, 4);
  assert.deepEqual(await new Calendars([], "UTC").busy(RANGE), []);
});
