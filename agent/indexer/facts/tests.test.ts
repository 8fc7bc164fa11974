import assert from "node:assert/strict";
import { test } from "node:test";
import { languageOf } from "./languages.ts";
import { readTests, sumTests } from "./tests.ts";

const sum = (files, manifests = "") =>
  sumTests(
    Object.entries(files).flatMap(([path, text]) => readTests(path, languageOf(path), text) ?? []),
    manifests,
  );

/** Each line that declares a test starts with a plus, and every other line is there to mislead. */
const SAMPLES = [
  [
    "a.test.ts",
    "Vitest",
    [
      'import "vitest";',
      '// test("no")',
      `const s = \`\${\`test('no')\`} it('no')\`;`,
      '+it("a", () => /["`]/.test("no"));',
      '+test.each([1, 2])("b", () => {});',
      "+test.todo('c');",
      "+test(name, () => {",
      '  test.skip(isSlow, "why");',
      "});",
      'test.describe("no", () => {});',
      "const rule = { test(a, b) {} };",
    ],
  ],
  ["test/a.js", "AVA", ['import test from "ava";', "+test.serial('a', t => {});"]],
  ["src/a.ts", "Vitest", ["if (import.meta.vitest) {", "+  it('a', () => {});", "}"]],
  ["mod_test.ts", "deno test", ["+Deno.test({ name: 'a', fn() {} });"]],
  [
    "test_a.py",
    "pytest",
    [
      "import pytest",
      '"""',
      "def test_no():",
      '"""',
      "@pytest.fixture",
      "def test_client(): pass",
      "+async def test_a():",
      "    def test_inner(): pass",
      "class Helper:",
      "    def test_no(self): pass",
      "class TestB:",
      "+    def test_b(self): pass",
    ],
  ],
  ["tool.py", "unittest", ["def test_connection(): pass", "class A(unittest.TestCase):", "+    def testA(self): pass"]],
  [
    "a_test.go",
    "go test",
    [
      "func TestMain(m *testing.M) {}",
      "func Testify() {}",
      "var s = `",
      "func TestNo(t *testing.T) {}`",
      "+func TestA(t *testing.T) {}",
      "+func (s *Suite) TestB() {}",
    ],
  ],
  [
    "lib.rs",
    "cargo test",
    [
      "/* /* */ #[test] fn no() {} */",
      "#[cfg(test)]",
      'const S: &str = r#"" #[test] fn no() {}"#;',
      "+#[test]",
      "fn a<'a>() { '\"'; }",
      "+#[test_case(1)]",
      "#[test_case(2)]",
      "fn b() {}",
      "+#[tokio::test]",
      "async fn c() {}",
    ],
  ],
  [
    "macros.rs",
    "cargo test",
    [
      "macro_rules! same {",
      "  ($name:ident) => { #[test] fn $name() {} };",
      "}",
      "+same!(a);",
      "macro_rules! also {",
      "  ($name:ident) => { same!($name); };",
      "}",
      "+also!(b);",
      "+clitest!(c, || {});",
      "other!(d, 1);",
    ],
  ],
  [
    "ATest.java",
    "JUnit",
    [
      "import org.junit.jupiter.api.Test;",
      "@TestInstance(PER_CLASS)",
      "// @Test",
      "+@Test void a() {}",
      "+@ParameterizedTest void b(int n) {}",
    ],
  ],
  [
    "OldTest.java",
    "JUnit",
    ["import junit.framework.TestCase;", "+public void testA() {}", "public void testWith(int n) {}"],
  ],
  [
    "ATest.kt",
    "kotlin.test",
    ["import kotlin.test.Test", "+@Test fun `it's fine`() {}", '+@[Test JsName("b")] fun b() {}'],
  ],
  ["ASpec.kt", "Kotest", ["import io.kotest.core.spec.style.StringSpec", '+  "adds" {', "}", '+test("b") {}']],
  [
    "A.cs",
    "NUnit",
    [
      "[TestFixture]",
      'var s = @"\\"" ',
      '[Test] void No() {}";',
      "+[TestCase(1)]",
      "[TestCase(2)]",
      "public void A(int n) {}",
      '+[Category("x"), Test]',
      "public void B() {}",
    ],
  ],
  ["B.cs", "xUnit", ["+[Fact] public void A() {}", "+[Theory]", "[InlineData(1)]", "public void B(int n) {}"]],
  [
    "spec/a_spec.rb",
    "RSpec",
    [
      "RSpec.describe A do",
      "x = <<~TEXT",
      "  it 'no' do",
      "TEXT",
      "y = %q(don't)",
      "z = /'/",
      "+it 'a' do",
      "+it { is_expected.to be }",
      "it_behaves_like 'no'",
    ],
  ],
  [
    "test/a_test.rb",
    "Minitest",
    ["class A < ActiveSupport::TestCase", "=begin", "def test_no", "=end", "+def test_a", '+test "b" do'],
  ],
  [
    "tests/ATest.php",
    "PHPUnit",
    [
      "class A extends TestCase {",
      "+/** @test */",
      "public function a() {}",
      "/**",
      "+ * @test",
      " */",
      "public function testB() {}",
      "+#[Test]",
      "public function c() {}",
      "+public function testD() {}",
      "private function testHelper() {}",
    ],
  ],
  ["tests/a.php", "Pest", ["+it('a', function () {});"]],
  [
    "a.cc",
    "GoogleTest",
    [
      "#include <gtest/gtest.h>",
      "#define MINE(n) \\",
      "  TEST(A, n) {}",
      'auto s = R"x(" TEST(A, No) {})x";',
      "#if 0",
      "TEST(A, No) {}",
      "#endif",
      "+TEST_F(A, B) { 1'000; }",
      "+TEST_P(A, C) {}",
    ],
  ],
  ["a.cpp", "Catch2", ["#include <catch2/catch_test_macros.hpp>", '+TEST_CASE("a", "[b]") { SECTION("c") {} }']],
  ["a.c", "Unity", ['#include "unity.h"', "void test_a(void);", "+RUN_TEST(test_a);"]],
  [
    "Tests/A.swift",
    "XCTest",
    ["import XCTest", "+func testA() {}", "private func testNo() {}", "func testWith(n: Int) {}"],
  ],
  ["Tests/B.swift", "Swift Testing", ["import Testing", "@testable import A", '+@Test("a")', "func testA() {}"]],
  [
    "test/a_test.exs",
    "ExUnit",
    ['@doc """', 'test "no" do', '"""', 'x = ~s(")', '+test "a #{f("b")}" do', '+test "c", %{conn: conn} do'],
  ],
  ["a.zig", "zig test", ['\\\\test "no" {', '+test "a" {}', "+test parse {}", "+test {}"]],
  [
    "test/a_test.dart",
    "flutter_test",
    [
      "// test('no', f);",
      "final s = r'\\';",
      "+test('a', () {});",
      "+testWidgets('b', (t) async {});",
      "+blocTest<A, List<B>>('c');",
      "group('no', () {});",
      "pattern.test('no');",
    ],
  ],
  [
    "tests/testthat/test-a.R",
    "testthat",
    ['# test_that("no", {})', '+test_that("a", {', "  split(x)", "})", 'describe("no", {', '+  it("b", {})', "})"],
  ],
  [
    "test/ASpec.hs",
    "Hspec",
    [
      "import Test.Hspec",
      '-- it "no"',
      '{- it "no" -}',
      "f' = '\"'",
      '+  it "a" $ do',
      '+  prop "b" $ \\x -> x',
      '  describe "no" $ do',
    ],
  ],
  [
    "test/Main.hs",
    "tasty",
    [
      "import Test.Tasty",
      'all = testGroup "no"',
      '+  [ testCase "a" $ f',
      '+  , QC.testProperty "b" prop_b ]',
      "prop_b x = x",
    ],
  ],
  [
    "tests/a.tftest.hcl",
    "terraform test",
    ['# run "no" {', '+run "a" {', "  x = <<EOT", 'run "no" {', "EOT", "}", '+run "b" {', "}"],
  ],
  [
    "test/a.bats",
    "bats",
    ['# @test "no" {', '+@test "it\'s a" {', "  cat <<EOF", '@test "no" {', "EOF", "}", "+b() { # @test", "}"],
  ],
];

test("each framework's cases are counted, and what only resembles one is not", () => {
  for (const [path, framework, lines] of SAMPLES) {
    const line = lines.findIndex((text) => text.startsWith("+")) + 1;
    const expected = {
      count: lines.filter((text) => text.startsWith("+")).length,
      files: 1,
      frameworks: [framework],
      startLine: line,
      uncounted: [],
    };
    for (const lineEnd of ["\n", "\r\n"]) {
      const { examples, ...found } = sum({ [path]: lines.map((text) => text.replace(/^\+/, "")).join(lineEnd) });
      assert.deepEqual({ ...found, startLine: examples[0]?.startLine }, expected, path);
    }
  }
});

test("a file that names no framework takes the one in the manifest", () => {
  assert.deepEqual(sum({ "test/a.js": "it('a', () => {})" }, '{"mocha": "1"}').frameworks, ["Mocha"]);
});

test("Minitest's specs are not RSpec's", () => {
  const both = 'gem "rspec"\ngem "minitest"';
  const cases = [
    ['require "spec_helper"\nit "a" do\n  expect(1).must_equal 1\nend', "", "Minitest"],
    ['require "spec_helper"\nit "a" do\n  assert_equal 1, 1\nend', both, "Minitest"],
    ["# As in RSpec\ndef test_a\n  mock.expect(:a, 1)\nend", 'require "minitest/autorun"', "Minitest"],
    ["def test_a\n  assert true\nend", 'gem "rspec"\ngem "test-unit"', "test-unit"],
    ['it "a" do\n  expect(1).to eq 1\nend', both, "RSpec"],
    ['it "a" do\n  a.should == 1\nend', both, "RSpec"],
  ];
  for (const [text, manifests, framework] of cases) {
    assert.deepEqual(sum({ "spec/a_spec.rb": text }, manifests).frameworks, [framework], text);
  }
});

test("an example is a whole test, and no more", () => {
  const cases = {
    "a.test.js": [
      "describe('x', () => {",
      ">  it('a', () => {",
      ">    f(`",
      ">)`);",
      ">",
      ">  });",
      "  it('b', f);",
      "});",
    ],
    "test_a.py": [
      ">def test_a(",
      ">    x,",
      ">):",
      '>    s = """',
      ">text",
      '>""".strip()',
      ">    assert s",
      "",
      "@mark",
      "def test_b(): pass",
    ],
    "ATest.java": [
      "class ATest {",
      ">  @ParameterizedTest",
      ">  @CsvSource({",
      '>    "a"',
      ">  })",
      ">  void a() {",
      ">  }",
      "  @Test void b() {}",
      "}",
    ],
    "BTest.java": [">@Test void a() {}", "@Test void b() {}"],
    "A.cs": [">[Fact]", ">public void A()", ">{", ">}", "[Fact]", "public void B() {}"],
    "a.rs": [">#[test]", ">#[ignore]", ">fn a() {", ">}", "fn b() {}"],
    "a_spec.rb": ["describe A do", '>  it "a" do', ">    f", ">  end", "end"],
    "a.bats": ['>@test "a" {', ">  f", ">}", '@test "b" {', "}"],
    "test/Spec.hs": ['>  it "a" $', ">    f", '  it "b" g'],
    "a.c": [">void test_a(void)", ">{", ">}", "int main() {", "  RUN_TEST(test_a);", "}"],
  };
  for (const [path, lines] of Object.entries(cases)) {
    const marked = lines.flatMap((line, at) => (line.startsWith(">") ? [at + 1] : []));
    const { examples } = sum({ [path]: lines.map((line) => line.replace(/^>/, "")).join("\n") });
    assert.deepEqual(examples, [{ path, startLine: marked[0], endLine: marked.at(-1) }]);
  }
});

test("the tests that a new project comes with are nobody's", () => {
  const stub = "@Test fun addition_isCorrect() {}\n";
  assert.equal(sum({ "ExampleUnitTest.kt": stub }).count, null);
  assert.equal(sum({ "ExampleUnitTest.kt": `${stub}@Test fun boils() {}` }).count, 2);
});

test("fixtures are not tests", () => {
  const text = "it('a', () => {})";
  assert.equal(sum({ "a.test.js": text, "test/fixtures/b.test.js": text, "testdata/c.test.js": text }).count, 1);
});

test("tests in an unknown framework are not counted as none", () => {
  const { count, uncounted } = sum({ "test/spec.ml": "open Alcotest\nlet () = run ()" });
  assert.equal(count, null);
  assert.deepEqual(uncounted, [
    { language: "OCaml", files: 1, example: { path: "test/spec.ml", startLine: 1, endLine: 2 } },
  ]);
});
