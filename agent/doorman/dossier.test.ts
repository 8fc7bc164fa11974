import assert from "node:assert/strict";
import { utimesSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { dossierOf } from "../../rehearsal/support/dossier.ts";
import { commit, scratch } from "../../rehearsal/support/scratch.ts";
import { SHOP } from "../../rehearsal/support/shop.ts";
import { catalogFile } from "../indexer/catalog.ts";
import { assembleDossier, REPOSITORIES_BYTES, watchDossier } from "./dossier.ts";

const dossier = await dossierOf(
  scratch({
    "profile.yaml": JSON.stringify({
      name: "Ada",
      headline: "Engineer",
      identities: ["Example"],
      work: [
        { name: "Acme", position: "Lead", startDate: "2023-01" },
        { name: "Initech", position: "Engineer", startDate: "2019-07", endDate: "2023-06" },
        { position: "Career break", startDate: "2018-01", endDate: "2019-06" },
      ],
      answers: [{ question: "Will you relocate?", answer: "No." }],
      repos: [{ source: commit(SHOP), name: "shop" }],
    }),
    "notes.md": `# Talks\n\n${"She says a great many things, at length.\n\n".repeat(600)}She speaks Tagalog.`,
  }),
);
const [shop] = dossier.mirrors;
const withMirrors = (mirrors) => assembleDossier(dossier.profile, { mirrors, contributions: [] }, dossier.today);

test("it holds the whole profile, the day, and the spans that code can work out", () => {
  for (const line of [
    "Today is 2026-12-29.",
    "## The owner's answer to: Will you relocate?\n(profile:answer-1) No.",
    "(profile:work-acme) Lead, Acme (2023-01 to present) [4 years so far]",
    "come to 7 years 6 months, from 2019-07 on.",
    "She speaks Tagalog.",
    "Ada is the author of shop: 1 of 1 commit",
    "shop declares 2 tests",
  ])
    assert.ok(dossier.text.includes(line), line);
});

test("past their room the later repositories shrink to a line each, and the profile stays whole", () => {
  const { text, statements } = withMirrors(Array.from({ length: 40 }, (_, n) => ({ ...shop, name: `repo${n}` })));
  const repositories = text.slice(text.indexOf("## repo0"));
  assert.ok(Buffer.byteLength(repositories) <= REPOSITORIES_BYTES && repositories.length > REPOSITORIES_BYTES - 1500);
  assert.match(repositories, /repo0 declares 2 tests.*\n- repo39 \(TypeScript\): the owner's role is author, 1 of 1/s);
  assert.match([...statements.values()][39].tests, /^repo39 declares 2 tests/);
  assert.match(text, /She speaks Tagalog/);
});

test("a project that the owner only contributed to adds nothing to their tests", () => {
  const history = { ...shop.history, role: "contributor", commits: 15_472, ownCommits: 9 };
  const { text, totals } = withMirrors([shop, { ...shop, name: "till" }, { ...shop, name: "giant", history }]);
  assert.match(totals.tests, /^2 repositories .* 4 tests in all/);
  assert.match(text, /Ada contributed to giant: 9 of 15,472 commits.*The giant project as a whole declares 2 tests/s);
});

test("it stays the same object until the catalog says something new, and a broken catalog changes nothing", () => {
  const folder = scratch();
  const problems = [];
  const latest = watchDossier(
    () => dossier.profile,
    folder,
    (problem) => problems.push(problem),
  );
  const after = (content, time) => {
    writeFileSync(catalogFile(folder), content);
    utimesSync(catalogFile(folder), time, time);
    return latest();
  };
  const first = after(JSON.stringify({ mirrors: [shop], problems: [] }), 1);
  assert.equal(first.mirrors[0].name, "shop");
  assert.equal(after(JSON.stringify({ mirrors: [shop], problems: [] }), 2), first);
  assert.equal(after("{", 3), first);
  assert.equal(problems.length, 1);
  assert.deepEqual(after(JSON.stringify({ mirrors: [], problems: [] }), 4).mirrors, []);
});
