import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "../../rehearsal/support/scratch.ts";
import { readProfile } from "./read.ts";

const RESUME = {
  basics: {
    name: "Zoë",
    label: "Engineer",
    image: "",
    email: "zoe@example.com",
    phone: 4930123456,
    url: "",
    summary: "Builds shops.",
    location: { address: "1 Private Road", postalCode: "10115", city: "Berlin", countryCode: "DE" },
    profiles: [
      { network: "Mastodon", username: "toots", url: "https://example.social/@toots" },
      { network: "GitHub", username: "@zoe" },
    ],
  },
  work: [
    {
      name: "Acme",
      position: "Lead",
      startDate: "2021-03",
      endDate: "",
      summary: "Payments",
      highlights: ["Halved costs"],
    },
    { company: "Oldco", position: "Intern", startDate: 2019, endDate: 2020 },
  ],
  education: [{ institution: "TU Berlin", studyType: "BSc", area: "Physics", endDate: "2019" }],
  skills: [{ name: "Backend", level: "Expert", keywords: ["Go", "SQL"] }],
  projects: [{ name: "shop", description: "Sells tea.", url: "https://example.com/shop" }],
  awards: null,
  references: [{ name: "A Manager", reference: "Call me at home" }],
};
const JSON_TEXT = JSON.stringify(RESUME, null, "\t");

test("a résumé alone is a profile, without its street address and references", () => {
  const { profile, github, identities, remarks } = readProfile(scratch({ "resume.json": JSON_TEXT }));
  assert.deepEqual(
    profile.passages.map(({ reference, text }) => `${reference} ${text}`),
    [
      "profile:headline Zoë: Engineer",
      "profile:summary Builds shops.",
      "profile:location Based in Berlin, DE.",
      "profile:contact You can reach Zoë at zoe@example.com or 4930123456 or https://example.social/@toots",
      "profile:work-acme Lead, Acme (2021-03 to present): Payments; Halved costs",
      "profile:work-oldco Intern, Oldco (2019 to 2020)",
      "profile:education-tu-berlin BSc in Physics, TU Berlin (until 2019)",
      "profile:skills-backend Backend (Expert): Go, SQL",
      "profile:projects-shop shop: Sells tea. https://example.com/shop",
    ],
  );
  assert.deepEqual([github, identities], ["zoe", ["zoe@example.com", "Zoë", "zoe@users.noreply.github.com"]]);
  assert.doesNotMatch(JSON.stringify(profile), /Private|10115|Manager/);
  assert.equal(remarks.filter((remark) => remark.endsWith("stays private.")).length, 3);
});

test("every field of the format is kept, and whatever else is left out is named with its line", () => {
  const resume = {
    basics: {
      name: "Ada",
      label: "Eng",
      pronouns: "she",
      profiles: [{ url: "matrix:u/ada:example.org" }, { network: "X", username: "ada" }],
    },
    work: [{ name: "K", position: "P", location: "Lisbon", salary: "secret" }],
    projects: [{ name: "Kettle", roles: ["Team lead"], entity: "Teapot Inc", type: "library" }],
    patents: [{ name: "Spout" }],
  };
  const { profile, remarks } = readProfile(scratch({ "resume.json": JSON.stringify(resume) }));
  assert.deepEqual(
    profile.passages.slice(1).map(({ text }) => text),
    ["P, K, Lisbon", "Kettle, Teapot Inc (library, Team lead)"],
  );
  assert.deepEqual(
    remarks.map((remark) => /resume.json:1: (\S+) is left out/.exec(remark)[1]),
    ["patents", "basics.pronouns", "basics.profiles[0].url", "basics.profiles[1]", "work[0].salary"],
  );
});

test("a named résumé reads the same however it was saved, and publishes nothing beside it", () => {
  const saved = `\ufeff${JSON_TEXT.normalize("NFD").replaceAll("\n", "\r\n")}`;
  const folder = scratch({ "CV 2026.JSON": saved, "diary.md": "Private" });
  assert.deepEqual(
    readProfile(join(folder, "CV 2026.JSON")).profile,
    readProfile(scratch({ "resume.json": JSON_TEXT })).profile,
  );
});

test("a résumé fills in only what profile.yaml leaves out", () => {
  const yaml = "headline: For hire\ncontact:\n  email: jobs@example.com\nrepos: [zoe/shop]";
  const { profile, github } = readProfile(
    scratch({ "resume.json": JSON_TEXT, "profile.yaml": yaml, "about.md": "Hi" }),
  );
  const { name, headline, contact, notes, cv } = profile;
  assert.deepEqual(
    [name, headline, contact.email, contact.phone],
    ["Zoë", "For hire", "jobs@example.com", "4930123456"],
  );
  assert.deepEqual([notes[0].title, cv.work[0].name, github], ["about", "Acme", undefined]);
});

test("a résumé's mistakes come with file, line and cause", () => {
  const cases = [
    [JSON_TEXT.replace("zoe@example.com", "zoe at example"), /resume.json:6: basics.email is not an email address/],
    [JSON_TEXT.replace('"Engineer",', '"Engineer"'), /resume.json:5: This is not valid JSON: comma expected/],
    ['{\n"basics": {"name": "Zoë"}}', /resume.json:2: basics.label is missing/],
    ['{"name": "a-package"}', /resume.json:1: basics must be an object with name and label/],
    ["", /resume.json:1: This is not valid JSON/],
  ];
  for (const [text, message] of cases) assert.throws(() => readProfile(scratch({ "resume.json": text })), message);
});
