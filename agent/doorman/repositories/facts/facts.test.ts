import assert from "node:assert/strict";
import { test } from "node:test";
import { commit } from "../../../../rehearsal/scratch.ts";
import { headOf } from "../git.ts";
import { computeFacts } from "./facts.ts";

const factsOf = async (files) => computeFacts(await headOf(commit(files)));

test("languages go by size, without vendored, generated and lock files", async () => {
  const big = "x".repeat(5000);
  const files = {
    "a.go": "x".repeat(75),
    "b.py": "x".repeat(25),
    "vendor/c.c": big,
    "d.min.js": big,
    "yarn.lock": big,
  };
  assert.deepEqual((await factsOf(files)).languages, [
    { name: "Go", percent: 75 },
    { name: "Python", percent: 25 },
  ]);
});

test("declared tests are counted, and those in comments and strings are not", async () => {
  const cases = [
    [
      "a.test.ts",
      'import "vitest";\n// test("no")\nit("a", () => /["]/.test(`test("no")`));\ntest.skip("b");',
      2,
      3,
      "Vitest",
    ],
    [
      "test_a.py",
      'import pytest\n"""\ndef test_no():\n"""\ndef test_a(): pass\nasync def test_b(): pass',
      2,
      5,
      "pytest",
    ],
    ["a_test.go", 'import "testing"\nfunc TestMain(m) {}\nfunc Testify() {}\nfunc TestA(t) {}', 1, 4, "go test"],
    ["lib.rs", "// #[test]\n#[cfg(test)]\n#[test]\nfn a<'a>() {}\n#[tokio::test]\nfn b() {}", 2, 3, "cargo test"],
  ];
  for (const [path, text, count, line, framework] of cases) {
    const examples = [{ path, startLine: line, endLine: line }];
    assert.deepEqual((await factsOf({ [path]: text })).tests, { count, files: 1, frameworks: [framework], examples });
  }
});

test("tests in an unknown framework are not counted as none", async () => {
  assert.equal((await factsOf({ "test/Spec.hs": 'main = hspec $ it "works" True' })).tests.count, null);
});

test("CI configuration is found with its lines", async () => {
  const { ci } = await factsOf({ ".github/workflows/ci.yml": "on: push\njobs: {}\n", ".github/dependabot.yml": "" });
  assert.deepEqual(ci, [{ system: "GitHub Actions", path: ".github/workflows/ci.yml", startLine: 1, endLine: 2 }]);
});
