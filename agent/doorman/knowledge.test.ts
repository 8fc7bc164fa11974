import assert from "node:assert/strict";
import { utimesSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { scratch } from "../../rehearsal/scratch.ts";
import { watchKnowledge } from "./knowledge.ts";
import { catalogFile } from "./repositories/catalog.ts";

test("a catalog that cannot be read is reported, and the last good one serves", () => {
  const mirrors = [{ name: "shop" }];
  const folder = scratch({ "catalog.json": JSON.stringify({ mirrors, problems: [] }) });
  const problems = [];
  const knowledge = watchKnowledge({}, folder, (problem) => problems.push(problem));
  knowledge();
  writeFileSync(catalogFile(folder), "{");
  utimesSync(catalogFile(folder), 1, 1);
  assert.deepEqual(knowledge().mirrors, mirrors);
  assert.match(problems.join(), /^Could not read the list of repositories/);
});
