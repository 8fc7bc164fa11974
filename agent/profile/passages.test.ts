import assert from "node:assert/strict";
import { test } from "node:test";
import { scratch } from "../../rehearsal/support/scratch.ts";
import { lengthOf, periodIn } from "./periods.ts";
import { readProfile } from "./read.ts";

const passagesIn = (text, file = "about.md") =>
  readProfile(scratch({ "profile.yaml": "name: Zoë\nheadline: Engineer", [file]: text })).profile.passages.slice(1);

test("a note's passages keep their headings, and a dated heading holds one whole entry", () => {
  const note = `---
draft: true
---
# About me
Hello. <!-- my old boss -->

## Experience
### Lead, Acme Tools (March 2022 to present)
Payments.

- Halved costs
### Intern, Oldco (2019-2020)
Skills
------
Daily:

- Go

~~~
# not a heading
~~~
## Lately
Rowing.`;
  assert.deepEqual(
    passagesIn(note).map(({ reference, section, headings, text }) => [reference, section, headings.length, text]),
    [
      ["profile:about-me", "about", 1, "Hello."],
      ["profile:lead-acme-tools", "work", 3, "Payments.\n- Halved costs"],
      ["profile:intern-oldco", "work", 3, "Intern, Oldco (2019-2020)"],
      ["profile:skills", "skills", 2, "Daily:\n- Go"],
      ["profile:skills-2", "skills", 2, "~~~\n# not a heading\n~~~"],
      ["profile:lately", "other", 2, "Rowing."],
    ],
  );
});

test("a file named for its subject, with a list of dated items, gives an entry for each", () => {
  const found = passagesIn("- Lead, Acme (since 2021-03): Payments\n- Intern, Oldco (2019 to 2020)", "work.md");
  assert.deepEqual(
    found.map(({ section, period }) => [section, period]),
    [
      ["work", { start: "2021-03" }],
      ["work", { start: "2019", end: "2020" }],
    ],
  );
});

test("lengths count both end months, overlaps once, and nothing that lies ahead", () => {
  const cases = [
    [["June 2018 to February 2022"], "3 years 9 months"],
    [["2023-02-01 – present"], "3 years 11 months"],
    [["01/2020 - 12/2020", "Jul. 2020 – Jun. 2021"], "1 year 6 months"],
    [["2012-2014"], "about 2 years"],
    [["Dec 2026 to May 2030"], "1 month"],
  ];
  for (const [lines, length] of cases) assert.equal(lengthOf(lines.map(periodIn), "2026-12-29"), length, lines[0]);
  for (const line of ["2021 to 2019", "from 480 to 190", "in 2020 and 2021"]) assert.equal(periodIn(line), undefined);
});

test("a month is read however it is written, and a word before a year is not taken for one", () => {
  for (const date of [
    "März 2021",
    "mars 2021",
    "marzo de 2021",
    "2021-3",
    "2021.03",
    "3-2021",
    "Mar-2021",
    "15 March 2021",
    "March 15th, 2021",
    "15/03/2021",
  ]) {
    assert.deepEqual(periodIn(`Lead, Acme (${date} – present)`), { start: "2021-03" }, date);
    assert.deepEqual(periodIn(`Lead, Acme, from 2019 to ${date}`), { start: "2019", end: "2021-03" }, date);
  }
  assert.deepEqual(periodIn("Chemist, Novartis 2019-2021"), { start: "2019", end: "2021" });
});

test("a month that cannot be read is remarked on, and the profile still opens", () => {
  const basics = { name: "Zoë", label: "Engineer" };
  const remarksOn = (work, note) =>
    readProfile(scratch({ "resume.json": JSON.stringify({ basics, work }), "cv.md": note })).remarks;
  for (const startDate of ["2021-13", "Mrach 2021", "Summer 2021", "Q3 2021", "03/04/2021"]) {
    const remarks = remarksOn([{ name: "Acme", startDate }], `## Lead, Oldco (${startDate} to present)`);
    assert.deepEqual(
      remarks.map((remark) => /no month can be read in "(.*)"/.exec(remark)[1]),
      [startDate, startDate],
    );
  }
  assert.deepEqual(remarksOn([{ startDate: "2021-03-01", endDate: "Present" }], "## Lead, Oldco 2019 - present"), []);
});

test("time away that is listed among the jobs is no job", () => {
  const sectionOf = (title) => passagesIn(`- ${title}`, "work.md")[0].section;
  for (const title of [
    "Career break (2020-2021)",
    "2020 to 2021: Parental leave",
    "**Sabbatical**, 2020-2021",
    "Full-time parent, at home (2020-2021)",
  ])
    assert.equal(sectionOf(title), "break", title);
  for (const title of [
    "Parental leave cover, Acme (2020-2021)",
    "Editor, Time Out (2020-2021): Back from a career break",
  ])
    assert.equal(sectionOf(title), "work", title);
});
