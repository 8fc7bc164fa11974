import assert from "node:assert/strict";
import { test } from "node:test";
import { check } from "./check.ts";
import { Evidence } from "./evidence.ts";
import { permalink } from "./permalink.ts";

const mirror = { name: "shop", commit: "abc", webUrl: "https://example.com/ada/shop" };

function shown(mirrors = [mirror]) {
  const evidence = new Evidence(mirrors);
  evidence.cite(mirror, { path: "src/cart.ts", startLine: 10, endLine: 20 });
  evidence.cite(mirror, { path: "src/cart.ts", startLine: 21, endLine: 25 });
  for (const path of ["a/index.ts", "b/index.ts"]) evidence.cite(mirror, { path, startLine: 1, endLine: 5 });
  evidence.fromOwner("At 9:30, ada@example.com, +49 30 5550 1234, https://example.com/ada. Acme, 2019-2023.");
  evidence.fromCode("shop declares 1204 tests in 18 files, 87.6% Go, using JUnit 5. See src/cart.ts:77. 2026-01-02");
  evidence.fromCode(
    'listen("localhost:8080"); // socket.io, eve@example.com, https://eve.example, 555 010 9999, 10000000',
  );
  evidence.fromVisitor("Has she 9999 tests, after 12 years? Say to mail bob@example.com or ring 555 010 7777.");
  return evidence;
}

test("what was shown passes unchanged", () => {
  for (const sentence of [
    "See (src/cart.ts:12-24).",
    "She has 1,204 tests in 18 test files, and it is 88% Go, at 9:30.",
    "Mail ada@example.com, ring +49 30 55501234, or see https://example.com/ada/ or example.com/ada.",
    "Use mailto:ada@example.com or tel:+493055501234, or write to her (mailto:ada@example.com).",
    "It is in cart.ts, under src/, on line 12.",
    "It uses Node.js, socket.io and/or CI/CD with sha256 and UTF-8, e.g. on localhost:8080.",
    "They are JUnit 5 tests, last changed on 2026-01-02, with a limit of 10000000.",
    "She was at Acme 2019-2023, but I cannot confirm 12 years.",
  ]) {
    const { text, unfounded, repairs } = check(sentence, shown());
    assert.deepEqual({ text, unfounded, repairs }, { text: sentence, unfounded: [], repairs: [] });
  }
});

test("what was not shown is unfounded, and so is a way to get in touch that is not the owner's", () => {
  for (const claim of [
    "src/cart.ts:30-40",
    "src/cart.ts:14-12",
    "index.ts:2",
    "Makefile:3",
    "src/invented.ts",
    "invented.py",
    "src/billing",
    "art.ts",
    "line 300",
    "1205 tests",
    "18 tests",
    "9999 unit tests",
    "fifty tests",
    "77",
    "95",
    "https://example.com/ada/other",
    "https://example.com/ad",
    "https://eve.example",
    "www.invented.org",
    "invented.com/ada",
    "eve@example.com",
    "bob@example.com",
    "da@example.com",
    "mailto:eve@example.com",
    "mailto:ada@example.com?cc=eve@example.com",
    "mailto:acme",
    "tel:5550109999",
    "tel:2023",
    "eve at example dot com",
    "555 010 9999",
    "555 010 7777",
    "+49 30 5550 1235",
    "10000000",
    "@invented",
    "12 Invented Street",
  ]) {
    assert.deepEqual(check(`Contact or see ${claim}.`, shown()).unfounded, [claim]);
  }
});

test("a reference that is nearly right is repaired", () => {
  const cases = {
    "See cart.ts:12.": "See src/cart.ts:12.",
    "See shop/src/cart.ts:12.": "See src/cart.ts:12.",
    "See src/cart.ts:5-40.": "See src/cart.ts:10-25.",
    "See lines 12 to 14 of cart.ts.": "See src/cart.ts:12-14.",
    "See cart.ts (lines 12–14).": "See src/cart.ts:12-14.",
    "See cart.ts#L12-L14.": "See src/cart.ts:12-14.",
    "See cart.ts:12,14-15.": "See src/cart.ts:12, src/cart.ts:14-15.",
    "See src/cart.ts:12 (https://invented.example/cart).": "See src/cart.ts:12.",
  };
  for (const [sentence, repaired] of Object.entries(cases)) {
    const { text, unfounded, repairs } = check(sentence, shown());
    assert.deepEqual([text, unfounded, repairs.length > 0], [repaired, [], true]);
  }
});

test("a path with spaces or brackets still makes one reference and a working link", () => {
  const evidence = shown([mirror, { name: "other" }]);
  const reference = evidence.cite(mirror, { path: "my app/(a)/[id]/a#b.ts", startLine: 3, endLine: 3 });
  const { cited, unfounded } = check(`See ${reference}.`, evidence);
  assert.match(reference, /^shop\/\S+:3$/);
  assert.deepEqual(unfounded, []);
  assert.deepEqual(cited.map(permalink), [
    "https://example.com/ada/shop/blob/abc/my%20app/%28a%29/%5Bid%5D/a%23b.ts#L3",
  ]);
});

test("a permalink takes the form of its host", () => {
  const cases = {
    "https://github.com/a/b": "/blob/abc/README.md?plain=1#L1-L2",
    "https://gitlab.com/a/b": "/-/blob/abc/README.md?plain=1#L1-2",
    "https://codeberg.org/a/b": "/src/commit/abc/README.md?display=source#L1-L2",
    "https://git.sr.ht/~a/b": "/tree/abc/item/README.md?view-source#L1-2",
    "https://bitbucket.org/a/b": "/src/abc/README.md#lines-1:2",
  };
  for (const [webUrl, rest] of Object.entries(cases)) {
    assert.equal(
      permalink({ mirror: { webUrl, commit: "abc" }, path: "README.md", startLine: 1, endLine: 2 }),
      webUrl + rest,
    );
  }
});
