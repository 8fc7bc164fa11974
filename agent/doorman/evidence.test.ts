import assert from "node:assert/strict";
import { test } from "node:test";
import { Evidence } from "./evidence.ts";

const mirror = { name: "shop", commit: "abc", webUrl: "https://example.com/ada/shop" };

function shown(mirrors = [mirror]) {
  const evidence = new Evidence(mirrors);
  evidence.cite(mirror, { path: "src/cart.ts", startLine: 10, endLine: 20 });
  evidence.show("1204 tests, 87.6% Go, at 9:30, ada@example.com, https://example.com/ada.");
  return evidence;
}

test("a reference within what was shown gets a permalink at the commit", () => {
  assert.deepEqual(shown().check("See (src/cart.ts:12-14)."), {
    text: "See (src/cart.ts:12-14). https://example.com/ada/shop/blob/abc/src/cart.ts#L12-L14",
    unfounded: [],
  });
});

test("what was not shown is unfounded, and what was is not", () => {
  const cases = {
    "src/cart.ts:19-21": ["src/cart.ts:19-21"],
    "src/cart.ts:14-12": ["src/cart.ts:14-12"],
    "cart.ts:12": ["cart.ts:12"],
    "1205 tests": ["1205"],
    "https://example.com/ada/other": ["https://example.com/ada/other"],
    "eve@example.com": ["eve@example.com"],
    "1,204 tests, 88% Go, at 9:30": [],
    "Mail ada@example.com, or see https://example.com/ada.": [],
  };
  for (const [line, unfounded] of Object.entries(cases))
    assert.deepEqual(shown().check(line).unfounded, unfounded, line);
});

test("a path with spaces or brackets still makes one reference and a working link", () => {
  const evidence = shown([mirror, { name: "other" }]);
  const reference = evidence.cite(mirror, { path: "my app/[id]/a#b.ts", startLine: 3, endLine: 3 });
  assert.deepEqual(evidence.check(reference), {
    text: `${reference} https://example.com/ada/shop/blob/abc/my%20app/%5Bid%5D/a%23b.ts#L3`,
    unfounded: [],
  });
  assert.match(reference, /^shop\/\S+:3$/);
});
