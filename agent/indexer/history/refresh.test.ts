import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { GitHubStandIn } from "../../../rehearsal/support/github.ts";
import { record } from "../../../rehearsal/support/history.ts";
import { gitIn, scratch } from "../../../rehearsal/support/scratch.ts";
import { remoteRepository } from "../../profile/repository.ts";
import { LIMITS, MB, packBundle } from "../clone.ts";
import { headOf } from "../git.ts";
import { refreshMirrors } from "../mirror.ts";
import { search } from "../search/search.ts";
import { authorship, commitLog } from "./lookup.ts";
import { historyRemark, packHistory, shippedBeside } from "./refresh.ts";

const [ADA, BOB] = ["Ada Example <ada@example.com>", "Bob Stone <bob@example.org>"];
const identities = ["ada@example.com"];
const FIRST_LINE = { path: "a.py", startLine: 1, endLine: 1 };
const summary = ({ history: { role, ownCommits, commits } }) => `${role} ${ownCommits}/${commits}`;
const withLimits = (limits) => ({ limits: { ...LIMITS, ...limits } });

/** Small now, and 2 MB once. */
const onceLarge = () =>
  record([
    { by: ADA, files: { "a.py": "pay()\n", "noise.bin": randomBytes(2 * MB) } },
    { by: ADA, files: { "noise.bin": null, ".mailmap": `${ADA}\n` } },
  ]);

function commitRaw(folder, input) {
  const hash = ["hash-object", "-t", "commit", "-w", "--literally", "--stdin"];
  gitIn(folder, "update-ref", "HEAD", execFileSync("git", hash, { cwd: folder, input, encoding: "utf8" }).trim());
}

async function host(t, folders) {
  const github = await new GitHubStandIn().start();
  t.after(() => github.stop());
  for (const [name, folder] of Object.entries(folders)) github.repositories.set(`ada/${name}`, { folder });
  const [state, listed] = [
    scratch(),
    Object.keys(folders).map((name) => remoteRepository(`${github.url}/ada/${name}`)),
  ];
  const refresh = (options = {}) => {
    Object.assign(github, { downloads: 0, bytesSent: 0 });
    return refreshMirrors(listed, state, { identities, ...options });
  };
  return { github, state, listed, refresh };
}

test("a refresh downloads only what is new, and follows a rewritten history", async (t) => {
  const folder = record([{ by: ADA, files: { "a.py": "pay()\n", "noise.bin": randomBytes(MB) } }]);
  const { github, state, refresh } = await host(t, { shop: folder });
  await refresh();
  record([{ by: BOB, files: { "a.py": "refund()\n" } }], folder);
  const [grown] = (await refresh()).mirrors;
  assert.ok(github.bytesSent < 10_000, `${github.bytesSent} bytes`);
  assert.deepEqual([summary(grown), await authorship(grown, FIRST_LINE)], ["contributor 1/2", ["other"]]);
  assert.doesNotMatch(gitIn(grown.gitDir, "cat-file", "--batch-all-objects", "--batch-check"), / blob 6$/m);
  assert.deepEqual([(await refresh()).mirrors, github.downloads], [[grown], 0]);

  gitIn(folder, "update-ref", "HEAD", "HEAD~");
  record([{ by: ADA }, { by: ADA }], folder);
  assert.equal(summary((await refresh()).mirrors[0]), "author 3/3");
  assert.equal(readdirSync(state).filter((name) => name.startsWith("history-")).length, 2);
});

test("new identities and exclusions take effect without a download, even while the host is down", async (t) => {
  const { github, listed, refresh } = await host(t, {
    shop: record([{ by: BOB, files: { "acme/a.py": "pay()", b: "" } }]),
  });
  const first = await refresh();
  assert.deepEqual(first.problems, [
    `shop has no commit of yours, so visitors are told that your part in it is unknown. If one of these is you, add it to identities in the profile: ${BOB}.`,
  ]);
  assert.deepEqual(first.remarks, first.problems);
  const options = { identities: [BOB] };
  const { mirrors, problems } = await refresh(options);
  assert.deepEqual([summary(mirrors[0]), problems, github.downloads], ["author 1/1", [], 0]);
  assert.equal((await commitLog(mirrors[0], { path: "acme" })).length, 1);

  github.state = "failing";
  listed[0].exclude = ["acme/"];
  const [shop] = (await refresh(options)).mirrors;
  assert.deepEqual([summary(shop), shop.history.folders, shop.facts.languages], ["author 1/1", [], []]);
  assert.deepEqual([await commitLog(shop, { path: "acme" }), await search(shop, "pay", 1)], [[], []]);
});

test("when old files do not fit, the commits are counted without them, and they are not tried again", async (t) => {
  const folder = onceLarge();
  const { github, refresh } = await host(t, { shop: folder });
  const options = withLimits({ cloneBytes: MB });
  assert.deepEqual((await refresh(options)).problems, []);
  record([{ by: BOB }], folder);
  const [shop] = (await refresh(options)).mirrors;
  assert.deepEqual([summary(shop), shop.history.languages], ["main author 2/3", [{ name: "Python", commits: 1 }]]);
  assert.deepEqual(await authorship(shop, FIRST_LINE), ["unknown"]);
  assert.ok(github.bytesSent < 10_000, `${github.bytesSent} bytes`);
});

test("when not even the commits fit, the repository is served with an unknown role", async (t) => {
  const folder = record([{ by: ADA, message: `Long\n\n${randomBytes(2 * MB).toString("hex")}` }]);
  record([{ by: ADA, files: { "a.py": "pay()" } }], folder);
  for (const limit of [{ cloneBytes: MB }, { totalBytes: MB }, { logBytes: MB }, { commits: 1 }]) {
    const { github, refresh } = await host(t, { shop: folder });
    const { mirrors, problems } = await refresh(withLimits(limit));
    assert.deepEqual([summary(mirrors[0]), (await search(mirrors[0], "pay", 1)).length], ["unknown 0/0", 1]);
    assert.match(problems.join("\n"), /^Could not read the history of shop: it does not fit.* is unknown\.$/);
    assert.deepEqual([(await refresh(withLimits(limit))).problems, github.downloads], [problems, 0]);
  }
});

test("when the new commits cannot be had, the history up to the last ones stays", async (t) => {
  const folder = record([{ by: ADA }]);
  const { refresh } = await host(t, { shop: folder });
  await refresh();
  // git refuses a commit without a committer, which a copy of only the newest never meets.
  const input = `tree ${gitIn(folder, "rev-parse", "HEAD^{tree}")}\nparent ${gitIn(folder, "rev-parse", "HEAD")}\n`;
  commitRaw(folder, `${input}author ${BOB} 1 +0000\n\nOdd\n`);
  record([{ by: ADA }], folder);
  const { mirrors, problems } = await refresh();
  assert.deepEqual([mirrors[0].commit, summary(mirrors[0])], [gitIn(folder, "rev-parse", "HEAD"), "author 1/1"]);
  assert.match(problems.join("\n"), /^Could not read the history of shop: .*Its newest commits are not counted.*$/);
});

test("a history gives up its room to another repository's copy", async (t) => {
  const large = record([{ by: ADA, files: { "noise.bin": randomBytes(2 * MB) } }]);
  const { listed, refresh } = await host(t, { shop: onceLarge(), large });
  const [options, newcomer] = [withLimits({ totalBytes: 3 * MB }), listed.pop()];
  assert.deepEqual(await authorship((await refresh(options)).mirrors[0], FIRST_LINE), ["owner"]);
  listed.push(newcomer);
  const { mirrors, problems } = await refresh(options);
  assert.deepEqual([mirrors.map(summary), problems], [["author 2/2", "author 1/1"], []]);
  assert.equal(mirrors[0].blame, undefined);
});

test("a malformed date in an early commit does not cost the history", async (t) => {
  const folder = record([{ by: ADA }]);
  commitRaw(folder, gitIn(folder, "cat-file", "commit", "HEAD").replace("+0000", "+051800"));
  const { refresh } = await host(t, { shop: record([{ by: ADA }], folder) });
  assert.equal(summary((await refresh()).mirrors[0]), "author 2/2");
});

test("a local repository ships its counts and dates, and no subject, name or past folder", async () => {
  const snapshot = await headOf(
    record([
      { by: ADA, message: "Bill Acme", files: { "acme/a.py": "", "src/b.py": "pay()" } },
      { by: BOB, files: { "acme/a.py": null, "src/a.py": "pay()" } },
    ]),
  );
  const shipped = await packHistory(snapshot, identities);
  assert.doesNotMatch(shipped, /acme|bob|ada/i);
  const location = join(scratch({ "a.bundle": await packBundle(snapshot) }), "a.bundle");
  const state = scratch();
  const refresh = async () => (await refreshMirrors([{ name: "a", kind: "bundle", location }], state)).mirrors[0];
  assert.equal(summary(await refresh()), "unknown 0/0");
  writeFileSync(shippedBeside(location), shipped);
  const mirror = await refresh();
  assert.deepEqual([summary(mirror), mirror.history.first], ["contributor 1/2", "2024-01-01"]);
  assert.deepEqual([await commitLog(mirror), await authorship(mirror, FIRST_LINE)], [[], ["unknown"]]);
  assert.equal((await search(mirror, "pay", 1))[0].path, "src/b.py");
});

test("a shallow local clone is reported, and counted once it has been deepened", async () => {
  const [location, state] = [scratch(), scratch()];
  gitIn(location, "clone", "--depth=1", `file://${record([{ by: ADA }, { by: ADA }])}`, ".");
  const refresh = () => refreshMirrors([{ name: "a", kind: "local", location }], state, { identities });
  assert.match((await refresh()).problems.join(), /^a is a shallow clone.*--unshallow/);
  gitIn(location, "fetch", "--unshallow");
  assert.equal(summary((await refresh()).mirrors[0]), "author 2/2");
});

test("search prefers the owner's file among equals, and still finds what only others wrote", async () => {
  const location = record([
    { by: BOB, files: { "a.py": "retry(job)", "c.py": "def drain_queue(): retry(job)" } },
    { by: ADA, files: { "b.py": "retry(job)", "d.py": "drain_queue()" } },
  ]);
  const best = async (question, options) => {
    const { mirrors } = await refreshMirrors([{ name: "a", kind: "local", location }], scratch(), options);
    return (await search(mirrors[0], question, 1))[0].path;
  };
  assert.deepEqual([await best("retry"), await best("retry", { identities })], ["a.py", "b.py"]);
  assert.equal(await best("What does drain_queue do?", { identities }), "c.py");
});

test("a look before deploying says the same of a stranger's repository, and honours .mailmap", async (t) => {
  const folder = record([{ by: BOB }]);
  const { listed, refresh } = await host(t, { shop: folder });
  const look = () => historyRemark(listed[0], gitIn(folder, "rev-parse", "HEAD"), identities);
  assert.deepEqual([await look()], (await refresh()).problems);
  record([{ by: BOB, files: { ".mailmap": `${ADA} <bob@example.org>\n` } }], folder);
  assert.equal(await look(), undefined);
});
