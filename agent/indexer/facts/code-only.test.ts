import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import * as strippers from "./code-only.ts";

test("taking out comments and strings moves no line, in any language, however broken the source", async () => {
  const token = fc.constantFrom(
    ..."\"'`\\/*#\n {}$@r=<",
    '"""',
    "//",
    "/*",
    "*/",
    "<<~A\n",
    "\nA\n",
    "<?php",
    "?>",
    "word",
  );
  await fc.assert(
    fc.property(fc.array(token, { size: "medium" }), (tokens) => {
      const source = tokens.join("");
      for (const [language, strip] of Object.entries(strippers)) {
        assert.equal(strip(source).split("\n").length, source.split("\n").length, language);
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});
