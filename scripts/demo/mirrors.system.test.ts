import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { readCatalog } from "../../agent/indexer/catalog.ts";
import { runDemo } from "../../rehearsal/support/demo.ts";
import { GitHubStandIn } from "../../rehearsal/support/github.ts";
import { commit, gitIn, scratch } from "../../rehearsal/support/scratch.ts";
import { keepMirrored, REFRESH_MS } from "./mirrors.ts";

test("the demo answers from a résumé's GitHub user, and a second start downloads nothing", async (t) => {
  const github = await new GitHubStandIn().start();
  t.after(() => github.stop());
  github.repositories.set("zoe/shop", { folder: commit({ "main.go": "package main\n" }) });
  const basics = { name: "Zoë", label: "Engineer", profiles: [{ network: "GitHub", username: "zoe" }] };
  const args = [
    "--profile",
    scratch({ "resume.json": JSON.stringify({ basics }) }),
    "--set",
    `githubApiUrl=${github.url}`,
  ];
  const first = await runDemo(args);
  await first.stop();
  assert.match(readCatalog(join(first.state, "mirrors")).problems.join(), /^shop has no commit of yours.*Example </);
  github.downloads = 0;
  const visitor = await (await runDemo(args, {}, first.state)).visitor();
  assert.match(
    (await visitor.ask("doorman", "Which languages?")).join("\n"),
    /shop project as a whole is written in Go/,
  );
  assert.equal(github.downloads, 0);
});

test("the demo's timer picks up a new commit, and a lasting problem is printed once", async (t) => {
  const [source, folder] = [commit({ a: "1" }), scratch()];
  const listed = Object.entries({ good: source, bad: scratch() }).map(([name, location]) => ({
    name,
    location,
    kind: "local",
  }));
  const printed = t.mock.method(console, "error", () => {});
  const timers = t.mock.method(globalThis, "setInterval");
  const refreshes = () => timers.mock.calls.filter((call) => call.arguments[1] === REFRESH_MS);
  await keepMirrored(() => ({ repositories: listed, identities: [] }), "http://127.0.0.1", folder, folder);
  commit({ a: "2" }, source);
  await refreshes()[0].arguments[0]();
  assert.equal(readCatalog(folder).mirrors[0].commit, gitIn(source, "rev-parse", "HEAD"));
  assert.deepEqual([refreshes().length, printed.mock.callCount()], [1, 1]);
});
