import assert from "node:assert/strict";
import { createHash, generateKeyPairSync } from "node:crypto";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as fc from "fast-check";
import { commit, scratch } from "../../rehearsal/support/scratch.ts";
import { computeFacts } from "./facts/facts.ts";
import { describe } from "./facts/statements.ts";
import { entriesAt, headOf, listFiles } from "./git.ts";
import { withoutOutputs } from "./notebook.ts";
import { buildIndex, Postings } from "./search/build.ts";
import { encodeIndex } from "./search/index-file.ts";
import { search } from "./search/search.ts";
import { holdsSecret } from "./secrets.ts";
import { MASK, secretsProblem, shownFiles, shownLines } from "./shown.ts";

async function mirrorOf(files, exclude, folder) {
  const snapshot = { ...(await headOf(commit(files, folder))), exclude };
  const indexFile = join(scratch({ index: await buildIndex(snapshot) }), "index");
  return { ...snapshot, indexFile, facts: await computeFacts(snapshot) };
}

const listed = async (mirror) => (await shownFiles(mirror)).map(({ path }) => path);
const found = async (mirror, question) => (await search(mirror, question, 10)).map(({ path }) => path);

const drawn = (length) =>
  `a1B2c${createHash("sha512").update(`${length}`).digest("base64").replace(/\W/g, "")}`.slice(0, length);
const TOKEN = `gh${"p"}_${drawn(36)}`;
const keyOf = (more = {}) =>
  generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "pkcs8", format: "pem", ...more });

test("a file that is there to hold secrets is not listed, read, found or counted", async () => {
  const names = [".env", "api/.env.production", "prod.env", ".netrc", "config/secrets.yml", "terraform.tfstate"];
  const mirror = await mirrorOf({
    ...Object.fromEntries(names.map((path) => [path, "DATABASE=walrus\n"])),
    "deploy/anything": keyOf(),
    "many.py": `# walrus\n${`a = "${TOKEN}"\n`.repeat(21)}`,
    ".env.example": "DATABASE=\n",
    ".github/workflows/secrets.yml": "on: push\n",
  });
  const withheld = [...names, "deploy/anything", "many.py"].sort();
  assert.deepEqual(mirror.facts.secrets.map(({ path, line }) => line ?? path).sort(), withheld);
  assert.deepEqual(await listed(mirror), [".env.example", ".github/workflows/secrets.yml"]);
  for (const path of withheld) assert.equal(await shownLines(mirror, path), undefined, path);
  assert.deepEqual(await found(mirror, "walrus deploy"), []);
  assert.deepEqual([mirror.facts.layout.files, mirror.facts.languages], [2, []]);
});

test("a secret's lines are masked, and the others keep their numbers", async () => {
  const secrets = [
    `client("${TOKEN}") // secretlint-disable-line`,
    `id = "AK${"IA"}${drawn(16).toUpperCase()}"`,
    `aws_secret_access_key =\n  "${drawn(40)}"`,
    `url = "redis://:${drawn(14)}@cache:6379"`,
    `maps("AI${"za"}${drawn(35)}")`,
    `const apiKey = "${drawn(32)}";`,
    `  DB_PASSWORD: ${drawn(18)}`,
    `key = \`${keyOf().trim()}\``,
    JSON.stringify(keyOf()),
    keyOf({ cipher: "aes-128-cbc", passphrase: "a" }).trim().replace(/.+/g, '  "$&\\n" +'),
    keyOf().split("\n").slice(0, 3).join("\n"),
  ];
  const files = secrets.flatMap((secret, at) =>
    ["\n", "\r\n"].map((end) => [`${at}-${end.length}.js`, `walrus\n${secret}\nend\n`.replaceAll("\n", end), secret]),
  );
  const mirror = await mirrorOf(Object.fromEntries(files));
  const hits = await search(mirror, "walrus", 100);
  for (const [path, , secret] of files) {
    const expected = ["walrus", ...secret.split("\n").map(() => MASK), "end"];
    assert.deepEqual(await shownLines(mirror, path), expected, path);
    assert.deepEqual(hits.find((hit) => hit.path === path).lines, expected, path);
  }
  assert.deepEqual(await found(mirror, `client ${TOKEN} withheld`), []);
});

test("what only speaks of secrets is none", () => {
  for (const text of [
    "Rotate the API token",
    'password = "password123"',
    "token = self.oauth2_token",
    "API_KEY=your-api-key-here",
    `GITHUB_TOKEN: $\{{ secrets.GITHUB_TOKEN }}`,
    "postgres://user:password@localhost/db",
    'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) parse(pem);',
    'account_id = "210987654321"',
  ])
    assert.equal(holdsSecret(text), false, text);
  assert.equal(holdsSecret(`Use ${TOKEN} for releases`), true);
});

test("no fact quotes a secret, and the owner is told where they are", async () => {
  const { facts } = await mirrorOf({
    ".env": "A=b",
    ".travis.yml": `language: python\nscript: pytest --key ${TOKEN}`,
    "README.md": `# Shop\n\nSign in with ${TOKEN} to try it.\n\nSells kettles to everyone.`,
    "package.json": `{\n"dependencies": {"a": "https://${TOKEN}@example.com/a"}\n}`,
  });
  assert.ok(!JSON.stringify(facts).includes(TOKEN.slice(0, 12)));
  const { ci, dependencies, summary } = describe("shop", facts, ({ path }) => path);
  assert.equal(ci, `shop runs its tests in Travis CI with "${MASK}" (.travis.yml).`);
  assert.equal(dependencies, "shop depends on a (package.json).");
  assert.match(summary, /"Sells kettles to everyone\."/);
  assert.match(
    secretsProblem("shop", facts),
    /^shop seems to hold secrets in \.env, \.travis\.yml:2, README\.md:3, package\.json:2, .* Revoke .*$/,
  );
  assert.equal(secretsProblem("shop", { secrets: [] }), undefined);
});

test("excluded paths are never counted, indexed, listed or read", async () => {
  const hidden = ["private/a.test.js", "src/private/.env", "top.py", "notes/b.md", "README.md"];
  const kept = ["notes/keep.md", "src/top.py"];
  const files = Object.fromEntries([...hidden, ...kept].map((path) => [path, 'it("is a walrus", f)\n']));
  const mirror = await mirrorOf(files, ["Private/", "/top.py", "*.md", "!keep.md"]);
  assert.deepEqual(await listed(mirror), kept);
  assert.deepEqual((await found(mirror, "walrus")).sort(), kept);
  for (const path of hidden) assert.equal(await shownLines(mirror, path), undefined, path);
  assert.deepEqual(
    (await entriesAt(mirror, "")).map(({ path }) => path),
    ["notes", "src"],
  );
  const { layout, tests, secrets, summary } = mirror.facts;
  assert.deepEqual([layout.files, tests.count, secrets, summary], [2, null, [], null]);
  assert.deepEqual(await found({ ...mirror, exclude: ["src"] }, "walrus"), ["notes/keep.md"]);
});

test("only a text file is read, and only by its own path", async () => {
  const folder = scratch();
  symlinkSync(".env", join(folder, "link"));
  const files = { ".env": "A=b", "a/b": "text\n", binary: "a\0b", large: "a".repeat(1_000_001) };
  const mirror = await mirrorOf(files, undefined, folder);
  assert.deepEqual(await shownLines(mirror, "a/b"), ["text"]);
  const odd = [
    "",
    "a",
    "a/",
    "./.env",
    "a/../.env",
    "../x",
    "/etc/passwd",
    ":/.env",
    "a/*",
    "a\0",
    "a".repeat(200_000),
  ];
  for (const path of ["missing", "link", "binary", "large", ...odd]) {
    assert.equal(await shownLines(mirror, path), undefined, path.slice(0, 20));
  }
  assert.deepEqual(await shownFiles(mirror), [
    { path: "a/b", size: 5 },
    { path: "binary", size: 3 },
    { path: "large", size: 1_000_001 },
  ]);
});

test("vendored files are masked too, or not shown if there are too many to search", async () => {
  const files = { "vendor/a.js": `a\n${TOKEN}`, "b.js": "b" };
  assert.deepEqual(await shownLines(await mirrorOf(files), "vendor/a.js"), ["a", MASK]);
  for (let n = 0; n < 21; n++) files[`vendor/${n}.js`] = "a".repeat(1_000_000);
  const mirror = await mirrorOf(files);
  assert.deepEqual([await shownLines(mirror, "vendor/a.js"), await shownLines(mirror, "b.js")], [undefined, ["b"]]);
});

test("nothing is shown by the facts or the index of a release that did not look for secrets", async () => {
  const current = await mirrorOf({ "a.txt": "walrus" });
  const { secrets: _, vendoredScanned: __, ...facts } = current.facts;
  const postings = new Postings();
  postings.count([postings.idOf("walrus")]);
  const files = (await listFiles(current)).map((file) => ({ ...file, length: 1 }));
  const indexOf = (files) => encodeIndex(files, { file: [0], from: [0], to: [1], length: [1] }, postings.sorted());
  const folder = scratch({ old: indexOf(files), new: indexOf([{ ...files[0], secrets: [] }]) });
  const old = { ...current, facts, indexFile: join(folder, "old") };
  assert.deepEqual(
    [await shownLines(old, "a.txt"), await listed(old), await found(old, "walrus")],
    [undefined, [], []],
  );
  assert.deepEqual(await found({ ...old, indexFile: join(folder, "new") }, "walrus"), ["a.txt"]);
});

test("a notebook is its cells, whatever its output weighs", async () => {
  const outputs = [{ text: ['otter "]}\\', TOKEN], data: { "image/png": "A".repeat(6_000_000) } }];
  const cells = [
    { cell_type: "markdown", source: "# Walrus" },
    { cell_type: "code", outputs, source: ['x = {"outputs": [1]}\n', `login("${TOKEN}")`] },
  ];
  const mirror = await mirrorOf({
    "study.ipynb": JSON.stringify({ cells }, null, 1),
    "old.ipynb": JSON.stringify({ worksheets: [{ cells: [{ cell_type: "code", input: ["old()"] }] }] }),
    "broken.ipynb": '{"cells": [otter',
  });
  const lines = ["# Walrus", "", 'x = {"outputs": [1]}', MASK];
  assert.deepEqual(await shownLines(mirror, "study.ipynb"), lines);
  assert.deepEqual((await search(mirror, "walrus", 1))[0].lines, lines);
  assert.deepEqual(await found(mirror, "otter"), []);
  assert.deepEqual(await shownLines(mirror, "old.ipynb"), ["old()"]);
  assert.equal(await shownLines(mirror, "broken.ipynb"), undefined);
  assert.deepEqual(mirror.facts.secrets, [{ path: "study.ipynb", line: 4 }]);
  assert.deepEqual(
    mirror.facts.languages.map(({ name, bytes }) => [name, bytes]),
    [["Jupyter Notebook", 75]],
  );
});

test("outputs are left out wherever the pieces are cut", async () => {
  await fc.assert(
    fc.property(fc.jsonValue(), fc.string(), fc.integer({ min: 1, max: 30 }), (output, source, size) => {
      const json = Buffer.from(JSON.stringify({ outputs: [output], source }, null, 1));
      const sieve = withoutOutputs();
      const pieces = [];
      for (let at = 0; at < json.length; at += size) pieces.push(sieve(json.subarray(at, at + size)));
      assert.deepEqual(JSON.parse(Buffer.concat(pieces)), { outputs: 0, source });
    }),
  );
});
