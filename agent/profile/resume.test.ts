import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "../../rehearsal/scratch.ts";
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
  assert.deepEqual(readProfile(scratch({ "resume.json": JSON_TEXT })), {
    github: "zoe",
    repositories: [],
    profile: {
      name: "Zoë",
      headline: "Engineer",
      timeZone: undefined,
      contact: { email: "zoe@example.com", phone: "4930123456", links: ["https://example.social/@toots"] },
      projects: [{ name: "shop", summary: "Sells tea.", url: "https://example.com/shop" }],
      notes: [
        { title: "summary", text: "Builds shops.\nBased in Berlin, DE." },
        { title: "work", text: "- Lead, Acme (since 2021-03): Payments; Halved costs\n- Intern, Oldco (2019 to 2020)" },
        { title: "skills", text: "- Backend (Expert): Go, SQL" },
        { title: "education", text: "- BSc in Physics, TU Berlin (until 2019)" },
        { title: "projects", text: "- shop: Sells tea. https://example.com/shop" },
      ],
    },
  });
});

test("a named résumé reads the same however it was saved, and publishes nothing beside it", () => {
  const saved = `\ufeff${JSON_TEXT.normalize("NFD").replaceAll("\n", "\r\n")}`;
  const folder = scratch({ "CV 2026.JSON": saved, "diary.md": "Private" });
  assert.deepEqual(readProfile(join(folder, "CV 2026.JSON")), readProfile(scratch({ "resume.json": JSON_TEXT })));
});

test("a résumé fills in only what profile.yaml leaves out", () => {
  const yaml = "headline: For hire\ncontact:\n  email: jobs@example.com\nrepos: [zoe/shop]";
  const { profile, github } = readProfile(
    scratch({ "resume.json": JSON_TEXT, "profile.yaml": yaml, "about.md": "Hi" }),
  );
  const { name, headline, contact, notes } = profile;
  assert.deepEqual(
    [name, headline, contact.email, contact.phone],
    ["Zoë", "For hire", "jobs@example.com", "4930123456"],
  );
  assert.deepEqual([notes[0].title, notes[2].title, github], ["about", "work", undefined]);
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
