import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { serveRadicale } from "../../../rehearsal/support/radicale.ts";
import { listen } from "../../../scripts/processes.ts";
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

test("a booking is one event, which is busy unless ignored, and can be moved and removed", async () => {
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
  const later = span("11T14:00", "11T14:30");
  await calendars.write(uid, await invitation({ ...call, slot: later, sequence: 1 }, undefined));
  assert.deepEqual(await calendars.busy(RANGE), [later]);
  await calendars.remove(uid);
  await calendars.remove(uid);
  assert.deepEqual([await events(), await calendars.busy(RANGE)], [[], []]);
});

const OWN = "<owner><href>/people/ada%40example.com</href></owner>";
const TRANSPARENT = "<c:schedule-calendar-transp><c:transparent/></c:schedule-calendar-transp>";

/** An account with what Radicale lacks: shares and transparency. `refuses` is a calendar's answer to any change. */
async function serveAccount(t, calendars) {
  const stored = new Map();
  const found = (href, prop) =>
    `<response><href>${href}</href><propstat><prop>${prop}</prop><status>HTTP/1.1 200 OK</status></propstat></response>`;
  const url = await serve(t, async (request, response) => {
    const { method, url: path } = request;
    const body = await text(request);
    const calendar = calendars[path.split("/")[2]];
    const list = (answers) =>
      response
        .writeHead(207, { "content-type": "text/xml" })
        .end(`<multistatus xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav">${answers.join("")}</multistatus>`);
    const describe = ([name, { type = "", props = [OWN] }]) => {
      const asked = props.filter((prop) => body.includes(/^<([\w:-]+)/.exec(prop)[1]));
      return found(`/home/${name}/`, `<resourcetype><c:calendar/>${type}</resourcetype>${asked.join("")}`);
    };
    if (method === "PROPFIND" && calendar) return list([describe([path.split("/")[2], calendar])]);
    if (method === "PROPFIND" && path === "/home/") return list(Object.entries(calendars).map(describe));
    if (method === "PROPFIND") {
      const principal = "<current-user-principal><href>/people/ada@example.com/</href></current-user-principal>";
      return list([found(path, `${principal}<c:calendar-home-set><href>/home/</href></c:calendar-home-set>`)]);
    }
    if (method === "REPORT") {
      const events = [...stored].filter(([name]) => name.startsWith(path));
      return list(events.map(([name, data]) => found(name, `<c:calendar-data>${data}</c:calendar-data>`)));
    }
    if (method === "GET") return response.writeHead(stored.has(path) ? 200 : 404).end(stored.get(path));
    if (calendar.refuses) return response.writeHead(calendar.refuses).end();
    if (method === "PUT") stored.set(path, body);
    response.writeHead(method === "PUT" || stored.delete(path) ? 204 : 404).end();
  });
  const at = (path) =>
    new Calendars([{ url: new URL(path, url).href, username: "ada@example.com", password: "b" }], "UTC");
  return { stored, at };
}

const NOT_OWN = {
  boss: { props: ["<owner><href>/people/bo/</href></owner>"] },
  club: { type: '<shared xmlns="http://calendarserver.org/ns/"/>' },
  desk_shared_by_bo: { props: [] },
  feasts: { props: [OWN, "<current-user-privilege-set><privilege><read/></privilege></current-user-privilege-set>"] },
};

test("a booking goes into a calendar of the owner's own, past those that refuse it", async (t) => {
  const { stored, at } = await serveAccount(t, { ...NOT_OWN, g: { refuses: 404 }, h: { refuses: 403 }, own: {} });
  await at("/").write("a", ONE);
  assert.deepEqual([...stored.keys()], ["/home/own/a.ics"]);
  await at("/").remove("a");
  assert.equal(stored.size, 0);
});

test("with only other people's calendars, nothing is written unless one is named", async (t) => {
  const { stored, at } = await serveAccount(t, NOT_OWN);
  await assert.rejects(at("/").write("a", ONE), /no calendar of its own/);
  await at("/home/club/").write("a", ONE);
  assert.deepEqual([...stored.keys()], ["/home/club/a.ics"]);
});

test("a call is changed where it is, leaves other people's calendars, and is never falsely said to be gone", async (t) => {
  const calendars = { ...NOT_OWN, own: {}, work: {} };
  const { stored, at } = await serveAccount(t, calendars);
  stored.set("/home/boss/a.ics", "old").set("/home/work/a.ics", "old");
  await at("/").write("a", ONE);
  assert.deepEqual([...stored], [["/home/work/a.ics", ONE]]);
  calendars.work = { refuses: 403 };
  await assert.rejects(at("/").remove("a"), /answered 403/);
});

test("a transparent calendar blocks nothing and is not preferred for bookings, unless it is named", async (t) => {
  const { stored, at } = await serveAccount(t, { bins: { props: [OWN, TRANSPARENT] }, own: {} });
  stored.set("/home/bins/b.ics", ics(event("DTSTART:20270312T090000Z")));
  await at("/").write("a", ONE);
  assert.deepEqual(await at("/").busy(RANGE), [span("09T09:00", "09T10:00")]);
  assert.deepEqual(await at("/home/bins/").busy(RANGE), [span("12T09:00", "12T10:00")]);
});

test("an invitation declined under the CalDAV user name is free", async (t) => {
  const { stored, at } = await serveAccount(t, { own: {} });
  const declined = event("DTSTART:20270312T090000Z", "ATTENDEE;PARTSTAT=DECLINED:mailto:ada@example.com");
  stored.set("/home/own/b.ics", ics(declined));
  assert.deepEqual(await at("/").busy(RANGE), []);
});

test("the well-known address may name another server, and no other redirect is blamed on the password", async (t) => {
  const { source, put, events } = await serveRadicale();
  await put("a", ONE);
  const redirecting = async (location, path) => {
    const url = await serve(t, (request, response) =>
      response.writeHead(request.url === "/" ? 404 : 301, { location }).end(),
    );
    return new Calendars([{ ...source, url: new URL(path, url).href }], "UTC");
  };
  const calendars = await redirecting(new URL("/", source.url).href, "/");
  assert.deepEqual(await calendars.busy(RANGE), [span("09T09:00", "09T10:00")]);
  await calendars.remove("a");
  assert.deepEqual(await events(), []);
  await assert.rejects((await redirecting(source.url, "/moved/")).busy(RANGE), /redirects to another server/);
  await assert.rejects((await redirecting("/.well-known/caldav", "/")).busy(RANGE), /redirects without end/);

  let asked = 0;
  const plain = createServer((_, response) => response.end(String(++asked))).listen(0, "127.0.0.2");
  t.after(() => plain.close().closeAllConnections());
  await once(plain, "listening");
  await assert.rejects(
    (await redirecting(`http://127.0.0.2:${plain.address().port}/`, "/")).busy(RANGE),
    /without TLS/,
  );
  assert.equal(asked, 0);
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
