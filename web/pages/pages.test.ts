import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import * as fc from "fast-check";
import { writeCatalog } from "../../agent/indexer/catalog.ts";
import { refreshMirrors } from "../../agent/indexer/mirror.ts";
import { readProfile } from "../../agent/profile/read.ts";
import { record } from "../../rehearsal/support/history.ts";
import { scratch } from "../../rehearsal/support/scratch.ts";
import { SHOP } from "../../rehearsal/support/shop.ts";
import { prepareSite } from "../site.ts";
import { NO_WORK, publishPages, renderPages } from "./pages.ts";
import { activityOf } from "./plots.ts";
import { evidenceFor } from "./skills.ts";

const [ADA, BOB] = ["Ada <ada@example.com>", "Bob <bob@example.com>"];
const manifest = (...names) => JSON.stringify({ dependencies: Object.fromEntries(names.map((name) => [name, "1"])) });
const changes = (by, count, path) =>
  Array.from({ length: count }, (_, at) => ({
    by,
    at: `2023-0${1 + (at % 9)}-01T12:00+00:00`,
    files: { [path]: `// ${at}\n` },
  }));
const packages = manifest("@pulumi/aws", "pg", "next", "eslint-plugin-vue", "@shikijs/rust");
const sources = {
  shop: record([{ by: ADA, files: { ...SHOP, "package.json": packages } }, ...changes(ADA, 11, "src/a.ts")]),
  theirs: record([
    { by: BOB, files: { ...SHOP, "package.json": manifest("react") } },
    ...changes(BOB, 20, "a.rs"),
    ...changes(ADA, 2, "a.go"),
  ]),
  strange: record([{ by: BOB, files: { ...SHOP, "a.rb": "puts 1\n", "package.json": manifest("express") } }]),
};
const repos = Object.entries(sources).map(([name, source]) => ({ name, source, url: `https://example.com/${name}` }));
const read = (keys = {}, files = {}) =>
  readProfile(
    scratch({ "profile.yaml": JSON.stringify({ name: "Ada", headline: "Engineer", repos, ...keys }), ...files }),
  );
const mirrors = scratch();
const work = await refreshMirrors(read().repositories, mirrors, { identities: ["Ada"] });
const { edition } = await prepareSite(read().profile, { url: "https://ada.example/cv", doorman: "retired" });
const render = (keys, files, given = work) => renderPages({ ...edition, profile: read(keys, files).profile }, given);

const words = (markup) =>
  markup
    .replace(/<\/?(a|em|strong|code)\b[^>]*>/g, "")
    .replace(/<[^>]+>/g, " ")
    .replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))
    .replace(/\s+/g, " ")
    .trim();
const sectionsOf = (page) =>
  Object.fromEntries(
    Array.from(page.matchAll(/<h2>(.*?)<\/h2>(.*?)<\/section>/gs), ([, name, body]) => [words(name), body]),
  );
const noteSections = (text, name = "about.md", keys = {}) =>
  sectionsOf(render(keys, { [name]: text }, NO_WORK)["index.html"]);
const dataOf = (page) => JSON.parse(/ld\+json">(.*?)<\/script>/.exec(page)[1]);

test("a skill's evidence is the owner's own commits, or a dependency of a project that is theirs", () => {
  for (const [skill, text, path] of [
    ["typescript", "12 commits in shop", "projects/shop/#commits"],
    ["Golang (expert)", "used in theirs", "projects/theirs/#commits"],
    ...["Pulumi", "AWS", "PostgreSQL", "Next.js"].map((name) => [name, "used in shop", "projects/shop/#dependencies"]),
  ])
    assert.deepEqual(evidenceFor(skill, work.mirrors), { path, text }, skill);
  for (const skill of ["Rust", "React", "Ruby", "Express", "Vue", "Java", "C", "constructor", ""])
    assert.equal(evidenceFor(skill, work.mirrors), undefined, skill);
});

test("skills in keys and in a note link to their evidence, and nothing is said of the others", () => {
  const skills = ["Rust", { name: "Daily", keywords: ["TypeScript", "React"] }];
  const page = render({ skills }, { "skills.md": "Lately: Go and Ruby." })["index.html"];
  assert.equal(
    words(sectionsOf(page).skills),
    "Daily TypeScript 12 commits in shop React Also Rust Lately: Go and Ruby. Go used in theirs",
  );
  for (const [, path, id] of page.matchAll(/href="(projects\/\w+\/)#(\w+)"/g))
    assert.ok(render()[`${path}index.html`].includes(`id="${id}"`));
});

test("cards, pages and data follow the owner's role", () => {
  const files = render({ projects: [{ name: "theirs" }] });
  assert.deepEqual(sectionsOf(files["index.html"]).projects.split("<h3>").slice(1).map(words), [
    "theirs contributor 2 of 23 commits 2023 Own commits in Go",
    "shop author 12 commits 2023–24 TypeScript 100% 2 tests, GitHub Actions",
    "strange TypeScript 97% Ruby 3% The project: 2 tests, GitHub Actions",
  ]);
  const [shop, theirs, strange] = Object.keys(sources).map((name) => files[`projects/${name}/index.html`]);
  assert.doesNotMatch(shop, /as a whole/);
  assert.match(words(theirs), /By language Go 2 .*as a whole, not Ada’s part in it\. code .*2 tests in 1 file/);
  assert.match(words(strange), /Git does not tell what part Ada had in strange\./);
  assert.deepEqual(
    [shop, theirs, strange].map(dataOf).map(({ author, contributor }) => [author?.name, contributor?.name]),
    [
      ["Ada", undefined],
      [undefined, "Ada"],
      [undefined, undefined],
    ],
  );
  assert.deepEqual(
    JSON.parse(files["resume.json"]).projects.map(({ name, roles }) => [name, roles]),
    [
      ["theirs", ["contributor"]],
      ["shop", ["author"]],
    ],
  );
  assert.match(files["llms.txt"], /Ada contributed to theirs: 2 of 23 commits/);
});

test("a project's tests, CI and dependencies each link to their lines", () => {
  const { tests, ci, dependencies } = sectionsOf(render()["projects/shop/index.html"]);
  const blob = `https://example.com/shop/blob/${work.mirrors[0].commit}`;
  assert.ok(tests.includes(`"${blob}/src/cart.test.ts#L2"`));
  assert.ok(ci.includes("npm test") && ci.includes(`"${blob}/.github/workflows/ci.yml#L6"`));
  assert.ok(dependencies.includes("@pulumi/aws") && dependencies.includes(`"${blob}/package.json#L1"`));
});

test("contributions are others' repositories and merged pull requests, and llms.txt has those that find no room", () => {
  const request = (repository, mergedOn) => ({
    repository,
    mergedOn,
    title: "<b>Fix",
    url: `https://example.com/${repository}/1`,
  });
  const many = Array.from({ length: 9 }, (_, at) => request(`o/p${at}`, "2020-01-01"));
  const contributions = [request("a/b", "2024-05-01"), request("a/b", "2022-01-09"), ...many];
  const files = render({}, {}, { ...work, contributions });
  assert.match(
    words(sectionsOf(files["index.html"]).contributions),
    /^theirs Contributor · 2 of 23 commits Jan 2023 – Feb 2023 a\/b 2 merged pull requests Jan 2022 – May 2024 Latest: <b>Fix .* And 2 more projects/,
  );
  assert.match(files["llms.txt"], /\[o\/p8\]/);
});

test("a career in a note takes the places of one in keys, and a heading of the owner's own becomes a command", () => {
  const note = `# About me\n\nOne.\n\nTwo.\n\nThree.\n\nFour.\n\n## Lately\n\nRowing.\n\n## Help\n\nGladly.\n
## Experience\n\n### Lead, Acme (March 2022 to present)\n\nLed.\n\n### Cook (part time, 2019 to 2020)\n\nCooked.\n
## What I am looking for\n\nWork.\n\n## Salary\n\nSome.`;
  const found = noteSections(note, "about.md", {
    work: [{ position: "Intern", startDate: "Summer 2015", endDate: 2015 }],
  });
  assert.deepEqual(
    Object.entries(found).map(([name, body]) => [name, words(body)]),
    [
      ["about", "One. Two. Three. Four."],
      [
        "experience",
        "Intern Summer 2015 – 2015 Lead, Acme Mar 2022 – present Led. Cook (part time, 2019 to 2020) Cooked.",
      ],
      ["lately", "Rowing."],
      ["help notes", "Gladly."],
      ["looking for", "Work. Salary Some."],
    ],
  );
  assert.deepEqual(JSON.parse(render({}, { "about.md": note })["resume.json"]).work, [
    { position: "Lead, Acme", startDate: "2022-03", summary: "Led." },
  ]);
  assert.deepEqual(Object.keys(noteSections("# Talks\n\n## 2024\n\nA.\n\n## 2023\n\nB.", "x.md")), ["talks"]);
});

test("Markdown is rendered, and nothing in it becomes a script, a picture or a link that is not to the web", () => {
  for (const [note, expected] of [
    [
      "*a* **b** ~~c~~ `<d>&amp;` &mdash; \\* R&D",
      "<p><em>a</em> <strong>b</strong> <del>c</del> <code>&#60;d&#62;&#38;amp;</code> &mdash; * R&#38;D</p>",
    ],
    ["[a][b]\n\n[b]: https://x.example/?a=1&b=2", '<p><a href="https://x.example/?a=1&#38;b=2">a</a></p>'],
    ["[a](javascript:alert(1)) [b](data:text/html,x) [c](//x.example)", "<p>a b c</p>"],
    ["[![a](https://x.example/a.png)](https://y.example)", '<p><a href="https://y.example">a</a></p>'],
    ["![a](https://x.example/a.png)", '<p><a href="https://x.example/a.png">a</a></p>'],
    ["a <kbd><img/src=x onerror=b> c", "<p>a &#60;kbd&#62;&#60;img/src=x onerror=b&#62; c</p>"],
    ["<script>a</script>", "<p>&#60;script&#62;a&#60;/script&#62;</p>"],
    ["3. a\n   - b", '<ol start="3"><li>a<ul><li>b</li></ul></li></ol>'],
    ["```js\n  <a>\n```", "<pre>  &#60;a&#62;</pre>"],
    ["|a|\n|-|\n|b|", "<table><tr><th>a</th></tr><tr><td>b</td></tr></table>"],
  ])
    assert.equal(noteSections(note).about, `<div class="prose">${expected}</div>`);
});

test("whatever its headings, no word of a note is lost", async () => {
  const title = fc.constantFrom("Skills", "About", "Zebra", "Job (2020 to 2021)", "Contact", "CV");
  const block = fc.tuple(fc.integer({ min: 0, max: 4 }), title, fc.boolean());
  await fc.assert(
    fc.property(fc.array(block, { maxLength: 8 }), fc.constantFrom("about.md", "cv.md", "talks.md"), (blocks, name) => {
      const lines = blocks.flatMap(([depth, title, hasText], at) => [
        depth ? `${"#".repeat(depth)} ${title}` : "",
        hasText ? `word${at}.` : "",
      ]);
      const files = render({ repos: [] }, { [name]: lines.join("\n\n") }, NO_WORK);
      for (const line of lines.filter((line) => line.startsWith("word")))
        for (const path of ["index.html", "llms.txt"]) assert.equal(files[path].split(line).length, 2);
    }),
  );
});

test("what programs read has the public fields, with ISO dates, and nothing private from a résumé", () => {
  const resume = {
    basics: {
      location: { address: "PRIVATE", postalCode: "PRIVATE", city: "Delft", countryCode: "NL" },
      born: "PRIVATE",
    },
    work: [
      { name: "</script>", position: "Lead", startDate: "March 2022", endDate: "present", salary: "PRIVATE" },
      { endDate: "Summer 2019" },
    ],
    references: [{ name: "PRIVATE", reference: "PRIVATE" }],
  };
  const files = render({ identities: ["PRIVATE"] }, { "resume.json": JSON.stringify(resume) });
  assert.doesNotMatch(JSON.stringify(files), new RegExp(`PRIVATE|Bob|${sources.shop}`));
  const { basics, work } = JSON.parse(files["resume.json"]);
  assert.deepEqual(
    [basics.location.city, work],
    ["Delft", [{ name: "</script>", position: "Lead", startDate: "2022-03" }, { endDate: "2019" }]],
  );
  const { jobTitle, worksFor } = dataOf(files["index.html"]).mainEntity;
  assert.deepEqual([jobTitle, worksFor[0].name], ["Lead", "</script>"]);
  assert.deepEqual(files["sitemap.xml"].match(/(?<=<loc>https:\/\/ada.example\/cv)[^<]+/g), [
    "/",
    "/projects/shop/",
    "/projects/theirs/",
    "/projects/strange/",
  ]);
});

test("a plot holds every commit, in no more columns than it has room for", async () => {
  const month = fc
    .tuple(fc.integer({ min: 1970, max: 2100 }), fc.constantFrom("01", "06", "12"))
    .map((both) => both.join("-"));
  await fc.assert(
    fc.property(fc.dictionary(month, fc.integer({ min: 1, max: 99 }), { minKeys: 1 }), (months) => {
      const { columns } = activityOf({ history: { months }, facts: { committedOn: "2024-02-01" } }, 32);
      const sum = (numbers) => numbers.reduce((a, b) => a + b);
      assert.deepEqual([sum(columns), columns.length <= 32], [sum(Object.values(months)), true]);
    }),
  );
});

test("the job removes what it no longer shows, takes no path from a catalog, and keeps its pages while there is none", async () => {
  const [folder, state] = [scratch({ "projects.html": "", "old/live/index.html": "" }), scratch()];
  const publish = (from) => {
    publishPages({ id: "new", live: edition, retired: edition }, from, folder);
    return [readdirSync(folder), readdirSync(`${folder}/new/retired/projects`)];
  };
  assert.deepEqual(publish(mirrors), [["new"], ["shop", "strange", "theirs"]]);
  assert.deepEqual(publish(state), [["new"], ["shop", "strange", "theirs"]]);
  const [shop, theirs, strange] = work.mirrors;
  const older = { ...strange, facts: { commit: strange.commit } };
  await writeCatalog(state, { ...work, mirrors: [shop, { ...theirs, name: "../../../x" }, older] });
  assert.deepEqual(publish(state), [["new"], ["shop"]]);
});
