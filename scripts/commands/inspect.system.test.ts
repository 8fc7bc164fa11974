import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync } from "node:fs";
import { createServer } from "node:net";
import { basename, dirname, join } from "node:path";
import { after, test } from "node:test";
import { GitHubStandIn } from "../../rehearsal/support/github.ts";
import { commit, gitIn, scratch } from "../../rehearsal/support/scratch.ts";
import { listen, run } from "../processes.ts";

const DOORMAN = join(import.meta.dirname, "../doorman");

const source = commit({ "app.py": "def refund(): pass\n", "test_app.py": "import pytest\ndef test_a(): pass\n" });
const first = gitIn(source, "rev-parse", "HEAD");
gitIn(source, "tag", "-a", "v1", "-m", "First");
gitIn(source, "branch", "stable");
commit(Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`m${n}.py`, "def refund(): pass\n"])), source);
const head = gitIn(source, "rev-parse", "HEAD");

const github = await new GitHubStandIn().start();
after(() => github.stop());
github.repositories.set("ada/shop", { folder: source });
const remote = `${github.url}/ada/shop`;

async function doorman(args, cwd = scratch()) {
  const TMPDIR = scratch();
  const outcome = await run(DOORMAN, args, { cwd, env: { ...process.env, TMPDIR } });
  assert.deepEqual(readdirSync(TMPDIR), [], "a temporary file is left");
  return outcome;
}

async function json(args, cwd) {
  const { status, stdout, stderr } = await doorman([...args, "--json"], cwd);
  assert.deepEqual([status, stderr], [0, ""]);
  return JSON.parse(stdout);
}

test("facts prints the doorman's sentences", async () => {
  const { stdout } = await doorman(["facts", `${remote}.git/`]);
  assert.match(stdout, new RegExp(`^shop at ${head.slice(0, 7)}\n`));
  assert.match(stdout, /shop declares 1 test in 1 file.*test_app.py:2/);
});

test("a relative path, a bare repository and a URL give the same facts, and nothing is written to them", async () => {
  const elsewhere = scratch();
  gitIn(elsewhere, "clone", "--bare", source, "shop.git");
  const state = () =>
    readdirSync(source, { recursive: true }).map((name) => [name, statSync(join(source, name)).mtimeMs]);
  const before = state();
  const facts = await json(["facts", basename(source)], dirname(source));
  assert.equal(facts.commit, head);
  for (const repo of ["shop.git", `file://${source}`, remote])
    assert.deepEqual(await json(["facts", repo], elsewhere), facts);
  await json(["search", ".", "refund"], source);
  assert.deepEqual(state(), before);
});

test("--rev takes a commit, its abbreviation, a tag or a branch, here and remote", async () => {
  for (const repo of [source, remote]) {
    for (const rev of [first, first.slice(0, 7), "v1", "stable"])
      assert.equal((await json(["facts", repo, "--rev", rev])).commit, first, `${repo} ${rev}`);
  }
});

test("--author shows that person's part, here and remote, and suggests one when it matches nothing", async () => {
  for (const repo of [source, remote]) {
    const { history } = await json(["facts", repo, "--author", "example@example.com", "--author", "ada@example.com"]);
    assert.deepEqual([history.role, history.commits, history.ownCommits], ["author", 2, 2]);
  }
  const { history } = await json(["facts", remote, "--rev", "v1"]);
  assert.deepEqual([history.role, history.commits, history.ownCommits], ["unknown", 1, 0]);
  const printed = async (author) => (await doorman(["facts", source, "--author", author])).stdout;
  assert.match(await printed("Example"), /^Example is the author of \w+: 2 of 2 commits/m);
  assert.match(await printed("Ada"), /Likely authors: Example <example@example.com>/);
});

test("search gives ten places, or as many as there are", async () => {
  const question = "How do refunds work?";
  assert.equal((await json(["search", source, question])).length, 10);
  assert.deepEqual(await json(["search", remote, question, "--rev", "v1"]), [
    { path: "app.py", startLine: 1, endLine: 1 },
  ]);
  assert.deepEqual(await json(["search", source, "zeppelin"]), []);
  assert.equal(
    (await doorman(["search", source, question, "--rev", "v1"])).stdout,
    "app.py:1\n    def refund(): pass\n",
  );
});

test("bad input gets one line with its cause, and nothing on standard output", async () => {
  const partial = scratch();
  gitIn(
    partial,
    "clone",
    "--bare",
    "--filter=blob:none",
    "-u",
    "git -c uploadpack.allowFilter=true upload-pack",
    `file://${source}`,
    ".",
  );
  const cases = [
    [["facts", partial], /partial clone that lacks some files/],
    [["facts", "./gone"], /there is no folder .*gone/],
    [["facts", scratch()], /there is no git repository there/],
    [["facts", join(source, "app.py")], /it is a file/],
    [["facts", `${github.url}/ada/typo`], /private or does not exist/],
    [["facts", remote.replace("//", "//ada:hunter2@")], /^The repository holds a password or token; [a-z ]+\.$/m],
    [["facts", source, "--rev", "--all"], /no commit, tag or branch --all/],
    [["facts", remote, "--rev", "v9"], /no commit, tag or branch v9/],
    [["facts", remote, "--rev", "abcdef1"], /no commit, tag or branch abcdef1/],
    [["facts", remote, "--rev", "1".repeat(40)], /no commit, tag or branch 1111/],
    [["facts", source, "--author", " "], /--author is empty/],
    [["search", source, " "], /The question is empty/],
  ];
  for (const [args, cause] of cases) {
    const { status, stdout, stderr } = await doorman([...args, "--json"]);
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, cause);
    assert.match(stderr, /^.+\n$/);
  }
});

test("Ctrl-C during a download ends git and leaves no file", async (t) => {
  const silent = createServer((socket) => socket.resume());
  t.after(() => silent.close());
  const [url, TMPDIR] = [`http://127.0.0.1:${await listen(silent, 0)}/a/b`, scratch()];
  const child = spawn(DOORMAN, ["facts", url], { env: { ...process.env, TMPDIR } });
  const [socket] = await once(silent, "connection");
  assert.equal(readdirSync(TMPDIR).length, 1);
  child.kill("SIGINT");
  const [[status]] = await Promise.all([once(child, "close"), once(socket, "close")]);
  assert.deepEqual([status, readdirSync(TMPDIR)], [130, []]);
});
