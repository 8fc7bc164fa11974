import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "../../rehearsal/support/scratch.ts";
import { cachedBuild } from "./bundle.ts";

test("a build is reused until an input's content changes, and works where nothing can be kept", async () => {
  const input = join(scratch({ input: "a" }), "input");
  let builds = 0;
  const build = async () => ({ text: `${readFileSync(input)}${++builds}`, inputs: [input] });
  const texts = [];
  for (const content of ["a", "a", "b"]) {
    writeFileSync(input, content);
    texts.push(await cachedBuild(`${input}.json`, build));
  }
  assert.deepEqual([...texts, await cachedBuild(join(input, "under-a-file"), build)], ["a1", "a1", "b2", "b3"]);
});
