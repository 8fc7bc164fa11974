import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { plain, printable, wrap } from "./text.ts";

test("any text wraps into lines that fit, hold no control character and lose nothing else", async () => {
  const piece = fc.oneof(fc.string({ unit: "binary", maxLength: 30 }), fc.constantFrom(" ", "\r\n", "\0", "\x01"));
  const squeezed = (text) => text.replace(/\s/g, "");
  const property = fc.property(fc.array(piece), (pieces) => {
    const lines = wrap(pieces.join(""), 20);
    for (const line of lines) assert.ok(line && Buffer.byteLength(line) <= 20 && !/\p{Cc}/u.test(line));
    assert.equal(squeezed(lines.join("")), squeezed(printable(pieces.join(""))));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a word that fits on a line is never split", () => {
  assert.deepEqual(wrap("naïve café au lait", 10), ["naïve", "café au", "lait"]);
});

test("what stands in a code span comes out of Markdown as it went in", async () => {
  const code = fc.string({ unit: fc.constantFrom(..."ab*_~[]()<>#|-. /"), minLength: 1 });
  await fc.assert(
    fc.property(code, (span) => assert.equal(plain(`See **this**: \`${span}\` here`), `See this: ${span} here`)),
    { seed: 1, numRuns: 500 },
  );
});
