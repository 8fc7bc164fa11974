import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { commit, gitIn, scratch } from "../../../rehearsal/scratch.ts";
import { packBundle } from "./bundle.ts";
import { headOf } from "./git.ts";
import { refreshMirrors } from "./mirror.ts";
import { search } from "./search.ts";

const local = (name, location) => ({ name, kind: "local", location });

test("a mirror follows its repository, keeps its last good copy, and does not pile up copies", async () => {
  const [source, folder] = [commit({ "a.py": "1" }), scratch()];
  for (const text of ["2", "3", "4"]) await refreshMirrors([local("a", commit({ "a.py": text }, source))], folder);
  const head = gitIn(source, "rev-parse", "HEAD");
  assert.equal(readdirSync(folder).filter((name) => name.startsWith("copy-")).length, 2);

  rmSync(source, { recursive: true });
  const empty = scratch();
  gitIn(empty, "init");
  const { mirrors, problems } = await refreshMirrors([local("a", source), local("empty", empty)], folder);
  assert.deepEqual(
    mirrors.map(({ name, commit }) => [name, commit]),
    [["a", head]],
  );
  assert.equal((await headOf(mirrors[0].gitDir)).commit, head);
  assert.match(problems.join("\n"), /^Could not mirror a .*Could not mirror empty .*it has no commits$/s);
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
