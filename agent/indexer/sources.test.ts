import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { bundle } from "../../infra/services/bundle.ts";
import { GitHubStandIn } from "../../rehearsal/support/github.ts";
import { commit, scratch } from "../../rehearsal/support/scratch.ts";
import { must } from "../../scripts/processes.ts";
import { remoteRepository } from "../profile/repository.ts";
import { readCatalog } from "./catalog.ts";
import { findContributions, findSources } from "./sources.ts";

const names = (things) => things.map(({ name }) => name);
const day = (n) => new Date(Date.UTC(2025, 0, n)).toISOString();

async function host(t, repositories) {
  const github = await new GitHubStandIn().start();
  t.after(() => github.stop());
  for (const entry of Object.entries(repositories)) github.repositories.set(...entry);
  const find = (listed = [], last = undefined, user = "ada") => findSources(listed, { apiUrl: github.url, user }, last);
  return { github, find };
}

test("a user gives their 20 most recently pushed public repositories, past pages of forks", async (t) => {
  const { github, find } = await host(t, { "ada/secret": { private: true, pushedAt: day(900) }, "bob/other": {} });
  for (let n = 1; n <= 240; n++) github.repositories.set(`ada/r${n}`, { pushedAt: day(n), fork: n > 50 });
  const { sources, problems } = await find();
  assert.deepEqual(
    names(sources),
    Array.from({ length: 20 }, (_, n) => `r${50 - n}`),
  );
  assert.deepEqual([problems, github.remaining], [[], 57]);
});

test("however many there are, one run spends at most half of the hour's allowance", async (t) => {
  const { github, find } = await host(t, {});
  for (let n = 1; n <= 1500; n++) github.repositories.set(`ada/r${n}`, {});
  for (let n = 0; n < 40; n++) github.repositories.set(`team/new${n}`, { was: `team/old${n}` });
  await find(Array.from({ length: 40 }, (_, n) => remoteRepository(`https://github.com/team/old${n}`)));
  assert.equal(github.remaining, 30);
});

test("a listed repository is not added twice, and keeps its name in a clash", async (t) => {
  const { github, find } = await host(t, { "ada/Shop": { description: "A\nshop " }, "ada/blog": {}, "ada/tool": {} });
  const listed = [
    { ...remoteRepository(`${github.url}/ADA/shop`), name: "store" },
    remoteRepository(`${github.url}/bob/Blog`),
    { name: "mine", kind: "local", location: "/home/ada/tool", webUrl: `${github.url}/ada/tool` },
  ];
  const { sources } = await find(listed);
  assert.deepEqual(names(sources), ["store", "Blog", "mine", "ada-blog"]);
  assert.equal(sources[0].description, "A shop");
});

test("the API tells a listed repository's description and new address", async (t) => {
  const { github, find } = await host(t, { "ada/new": { was: "ada/old", description: "Moved" } });
  const { sources } = await find([remoteRepository("https://github.com/ada/old")]);
  assert.deepEqual(
    sources.map(({ name, description, movedTo }) => [name, description, movedTo]),
    [["old", "Moved", `${github.url}/ada/new.git`]],
  );
});

test("when GitHub limits, fails or is gone, the last list stays and the owner is told", async (t) => {
  const { github, find } = await host(t, { "ada/shop": {} });
  let last = (await find()).github;
  const cases = [
    [() => Object.assign(github, { remaining: 0 }), /rate limit for this address is used up/],
    [() => Object.assign(github, { state: "failing" }), /status 503/],
    [() => github.stop(), /did not answer/],
  ];
  for (const [befall, cause] of cases) {
    befall();
    const result = await find([], last);
    assert.deepEqual(names(result.sources), ["shop"]);
    assert.match(
      result.problems.join("\n"),
      /^Could not list the repositories of ada, so the last list stays\. .*again\.$/,
    );
    assert.match(result.problems[0], cause);
    last = result.github;
  }
  assert.deepEqual((await find([], last, "bob")).sources, []);
});

test("an unknown user, a user with only forks and a repository made private are each reported", async (t) => {
  const { github, find } = await host(t, { "ada/shop": {}, "ada/blog": {}, "bob/fork": { fork: true } });
  assert.match((await find([], undefined, "adda")).problems[0], /no such user\. Correct github in the profile/);
  assert.match((await find([], undefined, "bob")).problems[0], /no public repository on GitHub that is not a fork/);
  const first = await find();
  github.repositories.get("ada/blog").private = true;
  const { sources, problems } = await find([], first.github);
  assert.deepEqual(names(sources), ["shop"]);
  assert.match(problems.join("\n"), /^blog has been renamed, deleted or made private.*withdrawn.*$/);
});

test("the bundled job picks up a new repository from the same configuration, and notices new code", async (t) => {
  const { github } = await host(t, { "ada/shop": { folder: commit({ "a.py": "" }), description: "Sells tea" } });
  const [code, mirrors] = [await bundle("agent/indexer/main.ts"), scratch()];
  const stdin = JSON.stringify({
    repositories: [],
    github: { apiUrl: github.url, user: "ada" },
    identities: ["Example"],
    mirrors,
  });
  const runJob = async (program) => {
    await must(process.execPath, [join(scratch({ "mirror.cjs": program }), "mirror.cjs")], { stdin });
    return readCatalog(mirrors).mirrors;
  };
  github.pullRequests.push({ repository: "bob/tool", author: "ada", title: "Fix", mergedAt: day(1) });
  const [shop] = await runJob(code);
  assert.deepEqual([shop.history.role, readCatalog(mirrors).contributions[0].repository], ["author", "bob/tool"]);
  assert.deepEqual([shop.description, shop.webUrl], ["Sells tea", `${github.url}/ada/shop`]);

  github.repositories.set("ada/zoo", { folder: commit({ "b.py": "" }), pushedAt: day(1) });
  const [zoo, same] = await runJob(code);
  assert.deepEqual([zoo.name, same], ["zoo", shop]);
  assert.notEqual((await runJob(`${code}// changed`))[1].indexFile, shop.indexFile);
});

test("merged pull requests to other people's projects take one search, and outlast its failures", async (t) => {
  const { github } = await host(t, { "ada/shop": {}, "bob/hidden": { private: true } });
  const pull = (repository, mergedAt, author = "ada") => ({ repository, author, title: "Fix\nit", mergedAt });
  github.pullRequests.push(pull("bob/tool", day(9)), pull("eve/lib", day(2)), pull("eve/open"));
  github.pullRequests.push(pull("ada/shop", day(3)), pull("bob/hidden", day(3)), pull("eve/lib", day(3), "bob"));
  const find = (last, user = "ada") => findContributions({ apiUrl: github.url, user }, last);
  const contributions = [
    { repository: "bob/tool", title: "Fix it", url: `${github.url}/bob/tool/pull/1`, mergedOn: "2025-01-09" },
    { repository: "eve/lib", title: "Fix it", url: `${github.url}/eve/lib/pull/2`, mergedOn: "2025-01-02" },
  ];
  assert.deepEqual([await find({}), github.searchesRemaining, github.remaining], [{ contributions }, 9, 60]);
  assert.match((await find({}, "nobody")).remark, /does not let that user be searched for/);

  const last = { github: { user: "ada" }, contributions };
  github.searchTimesOut = true;
  assert.deepEqual(await find(last), { contributions });
  github.searchesRemaining = 0;
  assert.deepEqual((await find(last)).contributions, contributions);
  assert.match((await find(last)).remark, /^Could not list the merged pull requests of ada\. .*rate limit/);
  assert.deepEqual((await find(last, "bob")).contributions, []);
});
