import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { waitFor } from "../../agent/runtime/time.ts";
import { assertKnowsOurTests } from "../../rehearsal/support/declared-tests.ts";
import { DOORMAN, runDemo, serveModel } from "../../rehearsal/support/demo.ts";
import { commit, scratch } from "../../rehearsal/support/scratch.ts";
import { shopProfile } from "../../rehearsal/support/shop.ts";
import { API_KEY } from "../../rehearsal/support/stand-ins.ts";
import { listen, run } from "../processes.ts";

const childrenOf = ({ pid }) =>
  execFileSync("pgrep", ["-P", String(pid)], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map(Number);
const assertGone = (pids) => {
  for (const pid of pids) assert.throws(() => process.kill(pid, 0), { code: "ESRCH" });
};
const ask = async (demo, question) => (await (await demo.visitor()).ask("doorman", question)).join("\n");

test("without a key it says so, answers from this project's code, and uses no key from the SDK's variables", async () => {
  const { model, url } = await serveModel();
  const demo = await runDemo(["--model-url", url], { ANTHROPIC_API_KEY: API_KEY, ANTHROPIC_BASE_URL: url });
  assert.match(demo.output(), /No DOORMAN_API_KEY is set/);
  const visitor = await demo.visitor();
  const answer = await visitor.ask("doorman", "How does she test her code?");
  assert.match(answer[0], /No AI model is set up here/);
  assertKnowsOurTests(answer.join("\n"));
  assert.deepEqual(await visitor.ask("doorman", "How do I get in touch?"), [
    "You can reach Ada Example at ada@example.com or https://example.com/ada",
  ]);
  assert.deepEqual([model.calls, model.freeCalls], [[], 0]);
});

test("with a key it answers through the gateway, and the key is nowhere in its state folder", async () => {
  const { model, url } = await serveModel();
  const demo = await runDemo(["--model-url", url], { DOORMAN_API_KEY: API_KEY });
  assert.equal(model.calls.length, 0);
  const answer = await ask(demo, "How is this tested?");
  assert.match(answer, /^I count \d+ tests/);
  assertKnowsOurTests(answer);
  assert.equal(model.calls.length, 2);
  assert.equal((await run("grep", ["-rlF", API_KEY, demo.state])).status, 1);
});

test("a rejected key is reported at the start, and visitors still get answers", async () => {
  const { url } = await serveModel();
  const demo = await runDemo(["--model-url", url], { DOORMAN_API_KEY: "sk-ant-not-the-right-key" });
  assert.match(demo.output(), /rejects the API key/);
  assert.match(await ask(demo, "Which languages?"), /not answering.*TypeScript/s);
});

test("Ctrl-C leaves nothing running, and the same state starts again", async () => {
  const first = await runDemo();
  const children = childrenOf(first.child);
  assert.ok(children.length >= 3);
  await first.stop();
  assert.equal(first.child.exitCode, 0);
  assertGone(children);
  assert.match(await ask(await runDemo([], {}, first.state), "Which languages?"), /TypeScript/);
});

test("if one program dies, the demo says which, stops the rest and fails", async () => {
  const demo = await runDemo();
  const children = childrenOf(demo.child);
  const ergo = Number(execFileSync("pgrep", ["-P", String(demo.child.pid), "ergo"], { encoding: "utf8" }));
  process.kill(ergo, "SIGKILL");
  await new Promise((resolve) => demo.child.on("close", resolve));
  assert.equal(demo.child.exitCode, 1);
  assert.match(demo.output(), /ergo stopped/);
  assertGone(children);
});

test("another profile is used, and a repository that fails is reported without stopping the others", async () => {
  const good = commit({ "a_test.go": 'package a\nimport "testing"\nfunc TestA(t *testing.T) {}\n' });
  const repos = `[{source: "${good}", name: good, url: "https://example.com/good"}, {source: "${scratch()}", name: bad}]`;
  const demo = await runDemo(["--profile", scratch({ "profile.yaml": `name: Zoë\nheadline: Hi\nrepos: ${repos}\n` })]);
  assert.match(demo.output(), /Could not mirror bad/);
  assert.match(
    await ask(demo, "tests?"),
    /good project as a whole declares 1 test in 1 file.* https:\/\/example.com\/good\/blob\/\w{40}\/a_test.go#L3/,
  );
});

test("bad input gets its cause and no stack trace", async (t) => {
  const taken = createServer();
  const port = String(await listen(taken, 0));
  t.after(() => taken.close());
  const cases = [
    [["--port", port], /Port \d+ is in use. Choose another with --port/],
    [["--irc-port", port], /Port \d+ is in use. Choose another with --irc-port/],
    [["--port", "http"], /A port is a number/],
    [["--model-url", "ftp://example.com"], /must start with http/],
    [["--profile", scratch()], /There is no .*profile.yaml/],
  ];
  for (const [args, message] of cases) {
    const { status, stderr } = await run(DOORMAN, [
      "demo",
      "--state",
      scratch(),
      "--port",
      "0",
      "--irc-port",
      "0",
      ...args,
    ]);
    assert.equal(status, 1);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /^\s+at /m);
  }
});

test("every subcommand has help", async () => {
  const help = (await run(DOORMAN, ["--help"])).stdout;
  const commands = [...help.slice(help.indexOf("Commands:")).matchAll(/^ {2}(?!help)([\w-]+)/gm)].map(
    ([, name]) => name,
  );
  assert.ok(commands.includes("demo"));
  for (const name of commands)
    assert.match((await run(DOORMAN, [name, "--help"])).stdout, new RegExp(`^Usage: doorman ${name}`));
});

test("an edit of the profile is taken up while it runs, and a faulty one leaves the last in use", async () => {
  const profile = shopProfile();
  const demo = await runDemo(["--profile", profile]);
  const visitor = await demo.visitor();
  const file = join(profile, "profile.yaml");
  const before = JSON.parse(readFileSync(file, "utf8"));
  const answers = [{ question: "Do you like zebras?", answer: "Very much." }];
  const repos = [...before.repos, { source: commit({ "main.go": "package main\n" }), name: "tool" }];
  writeFileSync(file, JSON.stringify({ ...before, name: "Ada Edited", answers, repos }));
  await waitFor("the edit", 60, () => assert.match(demo.output(), /Took up your edit/));
  const asked = (question, answer) =>
    waitFor("the answer", 10, async () => assert.match((await visitor.ask("doorman", question)).join(), answer));
  await asked("Do you like zebras?", /Very much/);
  await asked("Which languages?", /\bGo\b/);
  assert.match(await (await fetch(demo.site)).text(), /Ada Edited/);
  writeFileSync(file, "name: [");
  await waitFor("the complaint", 60, () => assert.match(demo.output(), /profile.yaml.*stays in use/s));
  await asked("Do you like zebras?", /Very much/);
});
