import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { GitHubStandIn } from "../../rehearsal/support/github.ts";
import { commit, gitIn, scratch } from "../../rehearsal/support/scratch.ts";
import { remoteRepository } from "../profile/repository.ts";
import { catalogFile, readCatalog } from "./catalog.ts";
import { LIMITS, MB, packBundle } from "./clone.ts";
import { headOf } from "./git.ts";
import { authorship } from "./history/lookup.ts";
import { refreshMirrors } from "./mirror.ts";
import { search } from "./search/search.ts";

const local = (name, location) => ({ name, kind: "local", location });
const copiesIn = (folder) => readdirSync(folder).filter((name) => name.startsWith("copy-"));
const names = ({ mirrors }) => mirrors.map(({ name }) => name);
const noise = (megabytes) => ({ "noise.bin": randomBytes(megabytes * MB) });

async function host(t, repositories) {
  const github = await new GitHubStandIn().start();
  t.after(() => github.stop());
  for (const [name, hosted] of Object.entries(repositories)) github.repositories.set(`ada/${name}`, hosted);
  const folder = scratch();
  const refresh = (listed, options) =>
    refreshMirrors(
      listed.map((name) => remoteRepository(`${github.url}/ada/${name}`)),
      folder,
      options,
    );
  return { github, folder, refresh };
}

test("a mirror follows its repository, keeps its last good copy, and does not pile up copies", async () => {
  const [source, folder] = [commit({ "a.py": "1" }), scratch()];
  for (const text of ["2", "3", "4"]) await refreshMirrors([local("a", commit({ "a.py": text }, source))], folder);
  const head = gitIn(source, "rev-parse", "HEAD");
  assert.equal(copiesIn(folder).length, 2);

  rmSync(source, { recursive: true });
  const empty = scratch();
  gitIn(empty, "init");
  const { mirrors, problems } = await refreshMirrors([local("a", source), local("empty", empty)], folder);
  assert.deepEqual(
    mirrors.map(({ name, commit }) => [name, commit]),
    [["a", head]],
  );
  assert.equal((await headOf(mirrors[0].gitDir)).commit, head);
  assert.match(problems.join("\n"), /^Could not mirror a .*Could not mirror empty .*it has no commits\. Commit to/s);
});

test("a bundle holds the last commit and no history, and is the same from a shallow clone", async () => {
  const source = commit({ "a.py": "public" }, commit({ "a.py": "a password, since removed" }));
  const shallow = scratch();
  gitIn(shallow, "clone", "--depth=1", `file://${source}`, ".");
  const bundle = await packBundle(await headOf(source));
  assert.deepEqual(await packBundle(await headOf(shallow)), bundle);

  const location = join(scratch({ "a.bundle": bundle }), "a.bundle");
  const [mirror] = (await refreshMirrors([{ name: "a", kind: "bundle", location }], scratch())).mirrors;
  assert.equal(mirror.commit, gitIn(source, "rev-parse", "HEAD"));
  const objects = gitIn(mirror.gitDir, "cat-file", "--batch-all-objects", "--batch");
  assert.match(objects, /public/);
  assert.doesNotMatch(objects, /password/);
});

test("search finds the lines for a question in plain words", async () => {
  const files = {
    "café/http.py": `${"pass\r\n".repeat(40)}def retryFailedRequests():\r\n  back_off()\r\n`,
    "other.py": "def request(): pass",
    "image.png": Buffer.from("retry\0request"),
  };
  const [mirror] = (await refreshMirrors([local("a", commit(files))], scratch())).mirrors;
  const hits = await search(mirror, "How does she retry a failing request?", 10);
  assert.deepEqual(
    hits.map(({ path }) => path),
    ["café/http.py", "other.py"],
  );
  assert.ok(hits[0].startLine <= 41 && hits[0].endLine === 42);
  assert.equal(hits[0].lines[41 - hits[0].startLine], "def retryFailedRequests():");
  assert.deepEqual(await search(mirror, "__proto__ constructor?", 10), []);
});

test("each kind of problem gets one line with its remedy, and the last good copy of a public one stays", async (t) => {
  const hosted = Object.fromEntries(
    ["hidden", "grown", "old", "fine"].map((name) => [name, { folder: commit({ name }) }]),
  );
  const { github, refresh } = await host(t, hosted);
  const options = { limits: { ...LIMITS, cloneBytes: MB } };
  const first = await refresh(Object.keys(hosted), options);
  assert.deepEqual(first.problems, []);

  hosted.hidden.private = true;
  commit(noise(3), hosted.grown.folder);
  github.repositories.delete("ada/old");
  github.repositories.set("ada/new", { ...hosted.old, was: "ada/old" });
  github.repositories.set("ada/empty", { folder: scratch() });
  gitIn(github.repositories.get("ada/empty").folder, "init");
  commit({ more: "" }, hosted.fine.folder);
  const listed = ["typo", "empty", ...Object.keys(hosted)];
  const { mirrors, problems } = await refresh(listed, options);

  assert.deepEqual(mirrors.slice(0, 2), first.mirrors.slice(1, 3));
  assert.equal(mirrors[2].commit, gitIn(hosted.fine.folder, "rev-parse", "HEAD"));
  const [, grown] = first.mirrors.map(({ commit }) => commit.slice(0, 7));
  assert.deepEqual(
    problems.map((problem) => problem.replaceAll(`${github.url}/`, "")),
    [
      "Could not mirror typo from ada/typo: it is private or does not exist. Any copy of it is withdrawn. Make it public, correct its address, or take it out of the profile.",
      "Could not mirror empty from ada/empty: it has no commits. Commit to its default branch, or take it out of the profile.",
      `Could not mirror hidden from ada/hidden: it is private or does not exist. Any copy of it is withdrawn. Make it public, correct its address, or take it out of the profile.`,
      `Could not mirror grown from ada/grown: it is larger than the limit of 1 MB. The copy of ${grown} stays. Take the largest files out of its newest commit, or take it out of the profile.`,
      "old has moved from ada/old to ada/new. Put the new address in the profile, before another repository takes the old one.",
    ],
  );

  github.downloads = 0;
  assert.deepEqual((await refresh(listed, options)).problems, problems);
  assert.equal(github.downloads, 0, "neither an unchanged nor an oversized commit is downloaded again");
});

test("new code computes facts and index again without a download, even if the host is down", async (t) => {
  const { github, folder, refresh } = await host(t, { shop: { folder: commit({ "a.py": "def checkout(): pass" }) } });
  let catalog = await refresh(["shop"], { release: "first" });
  const { facts } = catalog.mirrors[0];
  github.downloads = 0;
  for (const state of ["up", "failing"]) {
    catalog.mirrors[0].facts = "in an older shape";
    writeFileSync(catalogFile(folder), JSON.stringify(catalog));
    writeFileSync(catalog.mirrors[0].indexFile, "in an older format");
    github.state = state;
    catalog = await refresh(["shop"], { release: state });
    assert.deepEqual(catalog.mirrors[0].facts, facts);
    assert.equal((await search(catalog.mirrors[0], "checkout", 1))[0].path, "a.py");
  }
  assert.equal(github.downloads, 0);
  assert.match(catalog.problems[0], /returned error: 503\. The copy of \w+ stays\. The next refresh tries again/);
});

test("a host that never answers is given up, and the others go on", async (t) => {
  const { github, folder } = await host(t, {});
  github.state = "silent";
  const listed = [remoteRepository(`${github.url}/ada/slow`), local("fine", commit({ a: "" }))];
  const catalog = await refreshMirrors(listed, folder, { limits: { ...LIMITS, answerSeconds: 3 } });
  assert.deepEqual(names(catalog), ["fine"]);
  assert.match(catalog.problems[0], /slow: it took over 3 seconds/);
});

test("past any other limit a repository is refused, and leaves nothing on disk", async () => {
  const source = commit({ "a.txt": "a".repeat(600_000), "b.txt": "b".repeat(600_000) });
  const cases = [
    [{ cloneSeconds: 0 }, /took over 0 seconds/],
    [{ runSeconds: 0 }, /ran out of time before its turn/],
    [{ files: 1 }, /more than the limit of 1 files/],
    [{ sourceBytes: MB }, /source files come to more than the limit of 1 MB/],
  ];
  for (const [limit, cause] of cases) {
    const folder = scratch();
    const { problems } = await refreshMirrors([local("a", source)], folder, { limits: { ...LIMITS, ...limit } });
    assert.match(problems[0], cause);
    assert.deepEqual(copiesIn(folder), []);
  }
});

test("when the disk's share is used up, a newcomer is refused and an existing copy keeps its room", async () => {
  const [folder, options] = [scratch(), { limits: { ...LIMITS, totalBytes: 3 * MB } }];
  const [old, newcomer] = [local("old", commit(noise(2))), local("newcomer", commit(noise(2)))];
  await refreshMirrors([old], folder, options);
  const catalog = await refreshMirrors([newcomer, old, local("small", commit({ a: "" }))], folder, options);
  assert.deepEqual(names(catalog), ["old", "small"]);
  assert.match(catalog.problems[0], /newcomer .*all copies together would pass the limit of 3 MB/);
});

test("a name that now stands for another repository does not keep the old one's copy", async () => {
  const folder = scratch();
  await refreshMirrors([local("a", commit({ a: "" }))], folder);
  assert.deepEqual(names(await refreshMirrors([local("a", scratch())], folder)), []);
});

test("a folder of mirrors that has been moved is filled again", async () => {
  const [listed, before, after] = [[local("a", commit({ a: "word" }))], scratch(), join(scratch(), "moved")];
  await refreshMirrors(listed, before);
  renameSync(before, after);
  assert.equal((await search((await refreshMirrors(listed, after)).mirrors[0], "word", 1))[0].path, "a");
});

test("401, 404 and 451 withdraw a repository at once, from the disk too, and an outage or a rate limit does not", async (t) => {
  const source = commit({ "a.py": "" });
  const statuses = ["401", "404", "410", "451", "403", "429", "500", "503"];
  const hosted = Object.fromEntries(statuses.map((status) => [status, { folder: source }]));
  const { folder, refresh } = await host(t, hosted);
  await refresh(statuses);
  for (const status of statuses) hosted[status].status = Number(status);
  const catalog = await refresh(statuses);
  assert.deepEqual(names(catalog), statuses.slice(4));
  assert.deepEqual(
    catalog.problems.map((problem) => /withdrawn|stays/.exec(problem)[0]),
    [...Array(4).fill("withdrawn"), ...Array(4).fill("stays")],
  );
  assert.equal(readdirSync(folder).filter((name) => !name.startsWith("catalog")).length, 2 * 4);
  hosted[401].status = undefined;
  assert.equal(names(await refresh(statuses))[0], "401");
});

test("whatever is damaged is mended at the next refresh, and without the host if git's objects are whole", async (t) => {
  const { github, folder, refresh } = await host(t, { shop: { folder: commit({ "a.py": "def checkout(): pass" }) } });
  const spoil = (file, change) => {
    chmodSync(file, 0o644);
    writeFileSync(file, change(readFileSync(file)));
  };
  const halved = (bytes) => bytes.subarray(0, bytes.length / 2);
  const packOf = (gitDir) =>
    join(
      gitDir,
      readdirSync(gitDir, { recursive: true }).find((name) => name.endsWith(".pack")),
    );
  const cases = [
    ["failing", () => spoil(catalogFile(folder), halved)],
    ["failing", () => spoil(catalogFile(folder), () => "null")],
    ["failing", ({ indexFile }) => spoil(indexFile, () => "")],
    ["failing", ({ indexFile }) => spoil(indexFile, (bytes) => bytes.fill(0, bytes.length >> 1))],
    ["failing", ({ indexFile }) => rmSync(indexFile)],
    ["failing", ({ logFile }) => spoil(logFile, halved)],
    ["up", ({ gitDir, blame }) => [gitDir, blame.gitDir].map((one) => spoil(packOf(one), halved))],
    ["up", ({ gitDir }) => rmSync(dirname(gitDir), { recursive: true })],
    ["up", () => ["catalog.json", "catalog.spare.json"].map((name) => spoil(join(folder, name), halved))],
  ];
  const options = { identities: ["Example"] };
  let [mirror] = (await refresh(["shop"], options)).mirrors;
  for (const [state, damage] of cases) {
    damage(mirror);
    github.state = state;
    await refresh(["shop"], options);
    [mirror] = readCatalog(folder).mirrors;
    const [hit] = await search(mirror, "checkout", 1);
    assert.deepEqual([hit.lines, await authorship(mirror, hit)], [["def checkout(): pass"], ["owner"]], `${damage}`);
  }
  spoil(mirror.indexFile, halved);
  await assert.rejects(search(mirror, "checkout", 1), /index is damaged/);
});

test("the owner is told where a secret is, which fails no check", async () => {
  const { problems, remarks } = await refreshMirrors([local("a", commit({ ".env": "A=b" }))], scratch());
  assert.match(problems.join("\n"), /^a seems to hold secrets in \.env,.*$/);
  assert.deepEqual(remarks, problems);
});
