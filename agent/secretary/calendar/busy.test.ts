import assert from "node:assert/strict";
import { test } from "node:test";
import { Clock, mergeWithin } from "../../runtime/clock.ts";
import { busyTime } from "./busy.ts";
import { WINDOWS_ZONES } from "./zones.ts";

// Far from every zone below, so that any use of the host's zone shows.
process.env.TZ = "Pacific/Chatham";

// In 2027 New York's clocks change on 14 March and 7 November, and Berlin's on 28 March and 31 October.
const NY = "TZID=America/New_York";
const calendar = (...lines) => ["BEGIN:VCALENDAR", ...lines.flat(), "END:VCALENDAR", ""].join("\r\n");
const event = (...lines) => ["BEGIN:VEVENT", ...lines, "SUMMARY:Private title", "END:VEVENT"];
const hour = (start, ...lines) => event("UID:a", `DTSTART${start}`, "DURATION:PT1H", ...lines);
const mondays = (...lines) => hour(`;${NY}:20270301T090000`, "RRULE:FREQ=WEEKLY;COUNT=4", ...lines);
const moved = (id, start, ...lines) => hour(`;${NY}:${start}`, `RECURRENCE-ID${id}`, ...lines);
const zone = (name, winter, summer) => [
  ...["BEGIN:VTIMEZONE", `TZID:${name}`, "BEGIN:STANDARD", "DTSTART:16010101T030000", `TZOFFSETFROM:${summer}`],
  ...[`TZOFFSETTO:${winter}`, "RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10", "END:STANDARD", "BEGIN:DAYLIGHT"],
  ...["DTSTART:16010101T020000", `TZOFFSETFROM:${winter}`, `TZOFFSETTO:${summer}`],
  ...["RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3", "END:DAYLIGHT", "END:VTIMEZONE"],
];

/** Each span as its start in UTC and its hours. */
async function busy(text, from = "2027-03-01", to = "2027-04-01") {
  const range = { start: Date.parse(from), end: Date.parse(to) };
  return mergeWithin(
    range,
    await busyTime([text], range, "Europe/Berlin", { addresses: ["Ada@example.com", "a@work.example"] }),
  )
    .map(({ start, end }) => `${new Date(start).toISOString().slice(5, 16)} ${(end - start) / 3600_000}h`)
    .join(", ");
}

const cases = {
  "a weekly event across a clock change": [
    [mondays()],
    "03-01T14:00 1h, 03-08T14:00 1h, 03-15T13:00 1h, 03-22T13:00 1h",
  ],
  "EXDATE in the zone, in UTC and as a date": [
    [mondays(`EXDATE;${NY}:20270301T090000`, "EXDATE:20270315T130000Z", "EXDATE;VALUE=DATE:20270322")],
    "03-08T14:00 1h",
  ],
  "RDATE as times and periods": [
    [
      hour(
        ":20200101T090000Z",
        "RDATE:20270302T090000Z",
        "RDATE;VALUE=PERIOD:20270303T090000Z/PT2H,20270304T090000Z/20270304T120000Z",
      ),
    ],
    "03-02T09:00 1h, 03-03T09:00 2h, 03-04T09:00 3h",
  ],
  "instances moved, moved away and cancelled": [
    [
      moved(":20270301T140000Z", "20270302T100000"),
      mondays(),
      moved(`;${NY}:20270308T090000`, "20270308T090000", "STATUS:CANCELLED"),
      moved(`;${NY}:20270315T090000`, "20270601T090000"),
    ],
    "03-02T15:00 1h, 03-22T13:00 1h",
  ],
  "an instance moved in from outside": [
    [hour(":20260101T090000Z", "RRULE:FREQ=DAILY;COUNT=2"), moved(":20260102T090000Z", "20270302T100000")],
    "03-02T15:00 1h",
  ],
  "another UID's override, with no master": [
    [
      hour(":20270301T090000Z"),
      event("UID:b", "RECURRENCE-ID:20270301T090000Z", "DTSTART:20270302T090000Z", "DURATION:PT2H"),
    ],
    "03-01T09:00 1h, 03-02T09:00 2h",
  ],
  "THISANDFUTURE, with a later single change": [
    [
      mondays(),
      event(
        "UID:a",
        `RECURRENCE-ID;RANGE=THISANDFUTURE;${NY}:20270308T090000`,
        `DTSTART;${NY}:20270309T110000`,
        "DURATION:PT2H",
      ),
      moved(`;${NY}:20270322T090000`, "20270325T090000"),
    ],
    "03-01T14:00 1h, 03-09T16:00 2h, 03-16T15:00 2h, 03-25T13:00 1h",
  ],
  "a cancelled future": [
    [mondays(), moved(`;RANGE=THISANDFUTURE;${NY}:20270308T090000`, "20270308T090000", "STATUS:CANCELLED")],
    "03-01T14:00 1h",
  ],
  "the later version of an event": [
    [hour(":20270301T090000Z", "SEQUENCE:2"), hour(":20270302T090000Z")],
    "03-01T09:00 1h",
  ],
  "UNTIL as a date": [
    [hour(`;${NY}:20270301T220000`, "RRULE:FREQ=DAILY;UNTIL=20270302")],
    "03-02T03:00 1h, 03-03T03:00 1h",
  ],
  "UNTIL in UTC": [[hour(`;${NY}:20270301T090000`, "RRULE:FREQ=DAILY;UNTIL=20270302T135959Z")], "03-01T14:00 1h"],
  "an old endless rule": [
    [hour(":19000101T090000Z", "RRULE:FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1")],
    "03-31T09:00 1h",
  ],
  "a rule that never fires": [[hour(":20200101T090000Z", "RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30")], ""],
  "29 February in a common year": [[hour(":20240229T090000Z", "RRULE:FREQ=YEARLY")], ""],
  "week numbers": [[hour(":20200101T090000Z", "RRULE:FREQ=YEARLY;BYWEEKNO=10;BYDAY=TU")], "03-09T09:00 1h"],
  "a week that starts on Sunday": [
    [hour(":20270302T090000Z", "RRULE:FREQ=WEEKLY;INTERVAL=2;COUNT=3;BYDAY=TU,SU;WKST=SU")],
    "03-02T09:00 1h, 03-14T09:00 1h, 03-16T09:00 1h",
  ],
  "a short day, in the owner's zone": [
    ["X-WR-TIMEZONE:Asia/Tokyo", event("DTSTART;VALUE=DATE:20270328")],
    "03-27T23:00 23h",
  ],
  "an all-day series with Outlook's exception": [
    [
      event(
        "DTSTART;VALUE=DATE:20270302",
        "DTEND;VALUE=DATE:20270303",
        "RRULE:FREQ=WEEKLY;COUNT=2",
        `EXDATE;${NY}:20270302T000000`,
      ),
    ],
    "03-08T23:00 24h",
  ],
  "an event that began long before": [[event("DTSTART:20200101T000000Z", "DTEND:20270302T000000Z")], "03-01T00:00 24h"],
  "floating time": [[hour(":20270301T090000")], "03-01T08:00 1h"],
  "floating time with X-WR-TIMEZONE": [["X-WR-TIMEZONE:Asia/Tokyo", hour(":20270302T090000")], "03-02T00:00 1h"],
  "a DURATION in days": [[event(`DTSTART;${NY}:20270313T120000`, "DURATION:P1D")], "03-13T17:00 23h"],
  "a flight": [[event(`DTSTART;${NY}:20270301T180000`, "DTEND;TZID=Europe/Berlin:20270302T080000")], "03-01T23:00 8h"],
  "a skipped time": [[hour(`;${NY}:20270314T023000`)], "03-14T07:30 1h"],
  "transparent, cancelled and Outlook's free": [
    ["TRANSP:TRANSPARENT", "STATUS:CANCELLED", "X-MICROSOFT-CDO-BUSYSTATUS:FREE"].map((line) =>
      event("DTSTART;VALUE=DATE:20270302", line),
    ),
    "",
  ],
  "an alarm's duration": [
    [event("DTSTART:20270301T090000Z", "BEGIN:VALARM", "DURATION:PT5M", "END:VALARM", "DURATION:PT1H")],
    "03-01T09:00 1h",
  ],
  VFREEBUSY: [
    [
      "BEGIN:VFREEBUSY",
      "FREEBUSY:20270301T090000Z/PT1H",
      "FREEBUSY;FBTYPE=FREE:20270302T090000Z/PT1H",
      "END:VFREEBUSY",
    ],
    "03-01T09:00 1h",
  ],
  "a zone that only the file defines": [
    [
      hour(";TZID=Customized Time Zone:20270327T090000", "RRULE:FREQ=DAILY;COUNT=2"),
      zone("Customized Time Zone", "+0300", "+0400"),
    ],
    "03-27T06:00 1h, 03-28T05:00 1h",
  ],
  "an unknown zone long ago": [[hour(";TZID=Nowhere:20100301T090000")], ""],
  "an unknown zone, as any from UTC+14 to UTC-12": [
    [hour(";TZID=Customized Time Zone:20270310T100000"), event("DTSTART:20270320T090000Z", "DURATION:PT1H")],
    "03-09T20:00 27h, 03-20T09:00 1h",
  ],
  "an abbreviation of several zones": [[hour(";TZID=BST:20270310T100000")], "03-09T20:00 27h"],
  "an unknown X-WR-TIMEZONE": [["X-WR-TIMEZONE:Nowhere", hour(":20270310T100000")], "03-09T20:00 27h"],
  "an unknown zone at the end only": [
    [event("DTSTART:20270310T090000Z", "DTEND;TZID=Nowhere:20270310T110000")],
    "03-10T09:00 14h",
  ],
  "a series in an unknown zone, less only what is surely excluded": [
    [
      hour(
        ";TZID=Nowhere:20270303T100000",
        "RRULE:FREQ=WEEKLY;UNTIL=20270316T200000Z",
        "EXDATE;TZID=Nowhere:20270303T100000",
        "EXDATE:20270309T200000Z",
      ),
    ],
    "03-09T20:00 27h, 03-16T20:00 27h",
  ],
  "a damaged definition of a known zone": [
    [zone("W. Europe Standard Time", "one", "two"), hour(";TZID=W. Europe Standard Time:20270310T100000")],
    "03-10T09:00 1h",
  ],
  ...Object.fromEntries(
    Object.entries({
      "an EXDATE": [`EXDATE;${NY}:20270308T090000`, "RRULE:FREQ=WEEKLY;COUNT=2"],
      "an EXDATE in UTC": ["EXDATE:20270308T140000Z", "RRULE:FREQ=WEEKLY;COUNT=2"],
      "an EXDATE of its day": ["EXDATE;VALUE=DATE:20270308", "RRULE:FREQ=WEEKLY;COUNT=2"],
      "the end of its series": ["RRULE:FREQ=WEEKLY;UNTIL=20270308T045959Z"],
    }).flatMap(([how, lines]) => {
      const series = (sequence) => [
        hour(`;${NY}:20270301T090000`, "SEQUENCE:3", ...lines),
        moved(`;${NY}:20270308T090000`, "20270309T090000", `SEQUENCE:${sequence}`),
      ];
      return [
        [`an instance moved, then deleted by ${how}`, [series(2), "03-01T14:00 1h"]],
        [`a moved instance that is no older than ${how}`, [series(3), "03-01T14:00 1h, 03-09T14:00 1h"]],
      ];
    }),
  ),
  "a moved instance of a series that changed otherwise": [
    [mondays("SEQUENCE:3"), moved(":20270322T130000Z", "20270323T090000")],
    "03-01T14:00 1h, 03-08T14:00 1h, 03-15T13:00 1h, 03-23T13:00 1h",
  ],
  "a moved instance of a series that was then cancelled": [
    [mondays("SEQUENCE:1", "STATUS:CANCELLED"), moved(":20270308T140000Z", "20270309T090000")],
    "",
  ],
  "an instance moved, then cancelled under another spelling": [
    [
      hour(`;${NY}:20270301T090000`, "RRULE:FREQ=WEEKLY;COUNT=2"),
      moved(":20270308T140000Z", "20270309T090000"),
      moved(`;${NY}:20270308T090000`, "20270309T090000", "SEQUENCE:1", "STATUS:CANCELLED"),
    ],
    "03-01T14:00 1h",
  ],
  "invitations that the owner declined": [
    [
      "ATTENDEE;PARTSTAT=DECLINED:mailto:ada@example.com",
      'attendee;CN="Lovelace; Ada";partstat=declined:MAILTO:ADA@exam\r\n ple.com',
      "ATTENDEE;EMAIL=a@work.example;PARTSTAT=DECLINED:/123/principal/",
    ].map((line) => event("DTSTART;VALUE=DATE:20270310", "ATTENDEE;PARTSTAT=ACCEPTED:mailto:bo@example.com", line)),
    "",
  ],
  ...Object.fromEntries(
    [
      ["ATTENDEE;PARTSTAT=DECLINED;CN=ada@example.com:mailto:nada@example.com"],
      ['ATTENDEE;CN="x;PARTSTAT=DECLINED";PARTSTAT=NEEDS-ACTION:mailto:ada@example.com'],
      ["ATTENDEE;PARTSTAT=DECLINED:mailto:ada@example.com", "ATTENDEE;PARTSTAT=ACCEPTED:mailto:a@work.example"],
      ['ATTENDEE;PARTSTAT=DECLINED;CN="ada@example.com'],
    ].map((lines) => [`not declined: ${lines}`, [[hour(":20270310T090000Z", ...lines)], "03-10T09:00 1h"]]),
  ),
  "one instance declined": [
    [mondays(), moved(":20270308T140000Z", "20270308T090000", "ATTENDEE;PARTSTAT=DECLINED:mailto:ada@example.com")],
    "03-01T14:00 1h, 03-15T13:00 1h, 03-22T13:00 1h",
  ],
  "one instance accepted": [
    [
      mondays("ATTENDEE;PARTSTAT=DECLINED:mailto:ada@example.com"),
      moved(":20270308T140000Z", "20270308T090000", "ATTENDEE;PARTSTAT=ACCEPTED:mailto:ada@example.com"),
    ],
    "03-08T14:00 1h",
  ],
};
for (const [name, [parts, expected]] of Object.entries(cases))
  test(name, async () => assert.equal(await busy(calendar(...parts)), expected));

test("a time that occurs twice is the first", async () => {
  assert.equal(await busy(calendar(hour(`;${NY}:20271107T013000`)), "2027-11-01", "2027-12-01"), "11-07T05:30 1h");
});

test("a zone is known by its other names", async () => {
  const label = "(UTC+01:00) Amsterdam, Berlin, Bern";
  for (const name of [
    '"Europe/Berlin"',
    "W. Europe Standard Time",
    "/mozilla.org/20050126_1/Europe/Berlin",
    label,
    `"${label}"`,
    "GMT+0200",
  ])
    assert.equal(await busy(calendar(hour(`;TZID=${name}:20270330T090000`))), "03-30T07:00 1h", name);
  for (const name of WINDOWS_ZONES.values()) assert.doesNotThrow(() => Clock.of(name), name);
});

test("a zone is read from its offset or its cities, and is as wide as they leave it", async () => {
  const spans = {
    "(GMT +02:00)": "07:00 1h",
    "(UTC-03:30)": "12:30 1h",
    "UTC−5": "14:00 1h",
    "GMT+05.30": "03:30 1h",
    "+0100": "08:00 1h",
    "(UTC)": "09:00 1h",
    "Amsterdam, Berlin, Bern, Rome, Stockholm, Vienna": "07:00 1h",
    "(GMT+01.00) Sarajevo/Warsaw/Zagreb": "07:00 1h",
    "(UTC+01:00) Bruxelles, Copenhague, Madrid, Paris": "07:00 1h",
    "(GMT) Greenwich Mean Time : Dublin, Edinburgh, Lisbon, London": "08:00 1h",
    "(UTC-07:00) Chihuahua, La Paz, Mazatlan": "16:00 1h",
    "Chennai, Kolkata, Mumbai": "03:30 1h",
    "São Paulo": "12:00 1h",
    "Pacific Daylight Time": "16:00 1h",
    "(UTC+08:00) 北京，重庆": "01:00 1h",
    "(UTC+01:00) Mitteleuropäische Zeit": "07:00 2h",
    "GMT +0100 (Standard) / GMT +0200 (Daylight)": "07:00 2h",
    "London, Paris": "07:00 2h",
  };
  for (const [name, span] of Object.entries(spans))
    assert.equal(await busy(calendar(hour(`;TZID="${name}":20270330T090000`))), `03-30T${span}`, name);
});

test("a Windows name means the zone that keeps its time today", async () => {
  const starts = {
    "Central Asia Standard Time": "03:00",
    "Mountain Standard Time (Mexico)": "16:00",
    "Russia Time Zone 3": "05:00",
    '"(UTC-05:00) Eastern Time (US & Canada)"': "13:00",
    '"(UTC) Coordinated Universal Time"': "09:00",
  };
  for (const [name, start] of Object.entries(starts))
    assert.equal(await busy(calendar(hour(`;TZID=${name}:20270330T090000`))), `03-30T${start} 1h`, name);
});

test("each calendar in a file has its own zones", async () => {
  const one = (winter) =>
    calendar(zone("Here", winter, "+0900"), event("DTSTART;TZID=Here:20270301T090000", "DURATION:PT1H"));
  assert.equal(await busy(one("+0100") + one("+0500")), "03-01T04:00 1h, 03-01T08:00 1h");
});

test("line ends, folding and case change nothing", async () => {
  const clean = calendar(mondays());
  for (const text of [
    clean.replaceAll("\r", ""),
    clean.replaceAll("\n", ""),
    clean.toLowerCase(),
    clean.replace("WEEK", "WE\r\n\tEK"),
  ])
    assert.equal(await busy(text), await busy(clean));
});

test("a file cut short anywhere is refused", async () => {
  const whole = calendar(mondays()).trimEnd();
  for (let length = 0; length < whole.length; length++)
    await assert.rejects(busy(whole.slice(0, length)), /empty|not iCalendar|cut short|not valid/);
});

const refusals = {
  "a login page": ["<!doctype html><title>Private title</title>", /web page/],
  "30 February": [calendar(hour(":20270230T090000Z")), /DTSTART at line 4 has no valid date/],
  "no start": [calendar(event("UID:a")), /VEVENT at line 2 has no DTSTART/],
  "another calendar system": [calendar(hour(":20200301T090000Z", "RRULE:RSCALE=HEBREW;FREQ=YEARLY")), /unsupported/],
  "endless parameters": [calendar(hour(`${";A=b".repeat(60)}:20270301T090000Z`)), /more than 50 parts/],
  "an event every second": [
    calendar(hour(":20200301T090000Z", "RRULE:FREQ=SECONDLY")),
    /limit is 2,000,000 steps of work, which ran out on the VEVENT at line 2/,
  ],
};
for (const [name, [text, message]] of Object.entries(refusals))
  test(`refuses ${name}`, () =>
    assert.rejects(busy(text), (error) => message.test(error.message) && !error.message.includes("Private")));
