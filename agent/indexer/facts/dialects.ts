/** How each language's frameworks declare a test. */
import * as strip from "./code-only.ts";

export interface Source {
  path: string;
  text: string;
  /** The text without comments and strings. */
  code: string;
}

export interface Dialect {
  languages: string[];
  /** A cheap look that spares most files the rest. */
  worthReading: (path: string, text: string) => boolean;
  strip: strip.Strip;
  /** Where in the code each test is declared. */
  find: (source: Source) => number[];
  /** By a sign in the file. The first that matches names the framework. */
  frameworks: Record<string, RegExp>;
  /** By a sign in the manifests, for files that name none. */
  installed?: Record<string, RegExp>;
  /** Signs in a file that it is not written for an installed framework. */
  unlike?: Record<string, RegExp>;
}

const TEST_FOLDER = /(^|[/._-])(tests?|specs?|e2e|cypress)(__)?\//i;
const TEST_NAME = /(^|[/._-])(tests?|test-d|spec|cy|e2e)\.\w+$|(^|\/)test[_-][^/]+$|[a-z](Tests?|Spec)\.\w+$/;

export function looksLikeTest(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_NAME.test(path);
}

function offsets(code: string, ...patterns: RegExp[]): number[] {
  return patterns.flatMap((pattern) => Array.from(code.matchAll(pattern), ({ index }) => index));
}

const JS_CALL =
  /(?:(?<![\w.$#]|function )(?:[fx]?it|x?test|specify|Deno\.test|QUnit\.test)|^(?:t|tap)\.test)((?:\.\w+){0,4})[ \t]*(?=[(<"])/gm;
/** The file's own function, under a name that a framework has too. */
const JS_HELPER = /\bfunction (test|fit)\(|\bconst (fit) = (?:async )?\(/g;
const JS_MODIFIERS = /^(\.(only|skip|todo|ignore|fixme|fail|fails|failing|concurrent|sequential|serial|cb|effect))*$/;
const JS_CURRIED = /\.(each|for|skipIf|runIf|if|prop)$/;

function findInJavaScript({ code }: Source): number[] {
  const ownHelpers = [...code.matchAll(JS_HELPER)].map(([, declared, assigned]) => `${declared ?? assigned}`);
  return [...code.matchAll(JS_CALL)].flatMap(({ 0: call, 1: chain = "", index }) => {
    const rest = code.slice(index + call.length, index + call.length + 200);
    if (ownHelpers.some((name) => call.startsWith(name))) return [];
    if (JS_CURRIED.test(chain) && !chain.includes("describe")) return [index];
    if (!JS_MODIFIERS.test(chain)) return [];
    if (/^\(\s*""/.test(rest) || call.startsWith("Deno")) return [index];
    // Without a literal title it may be a method of that name, or Playwright's test.skip(condition, reason).
    const titled = /^\((?![\w\s,]*\)\s*\{|\w+\??:)[^,;]+,\s*[^"\s]/.test(rest);
    return titled || /^\((async |function\b|\w+ =>)/.test(rest) ? [index] : [];
  });
}

const PYTHON_TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_tests?|tests?)\.py$/;
const PYTHON_BLOCK = /^([ \t]*)(?:async )?(def |class |if |try:|with |for |@)([\w.]*)(.*)/gm;

/** Functions count in a test file, and methods in a test class. Nothing inside a function is collected. */
function findInPython({ path, code }: Source): number[] {
  const testFile = PYTHON_TEST_FILE.test(path);
  const scopes: { indent: number; collects: boolean; inFunction: boolean }[] = [];
  const found: number[] = [];
  let fixture = false;
  for (const { 1: space = "", 2: keyword, 3: name = "", 4: rest = "", index } of code.matchAll(PYTHON_BLOCK)) {
    while ((scopes.at(-1)?.indent ?? -1) >= space.length) scopes.pop();
    const { collects, inFunction } = scopes.at(-1) ?? { collects: testFile, inFunction: false };
    if (keyword === "def ") {
      if (collects && !fixture && name.startsWith("test")) found.push(index);
      scopes.push({ indent: space.length, collects: false, inFunction: true });
    } else if (keyword === "class ") {
      const named = looksLikeTest(path) && /Test|Mixin/.test(name + rest);
      const suite = named || rest.includes("TestCase") || (testFile && rest.startsWith("("));
      scopes.push({ indent: space.length, collects: suite && !inFunction, inFunction });
    }
    fixture = keyword === "@" && (fixture || name.endsWith("fixture"));
  }
  return found;
}

/** It reads on to the function, so that several attributes on one count once. */
const RUST_ATTRIBUTE =
  /#\[(?:\w+::){0,3}(?:test|rstest|test_case|wasm_bindgen_test|quickcheck|proptest)[\](][\s\S]*?(?:\bfn\b|$)/g;
const RUST_MACRO = /^([ \t]*)macro_rules! (\w+) \{[\s\S]*?(?:^\1\}|(?![\s\S]))/gm;

/** A macro that writes a test declares one wherever it is used. One from another file is known by its name. */
function findInRust({ code }: Source): number[] {
  const writers = new Set<string>();
  const outside = code.replace(RUST_MACRO, (body: string, _, name: string) => {
    const delegates = [...body.matchAll(/\b(\w+)!/g)].some(([, called = ""]) => writers.has(called));
    if (delegates || offsets(body, RUST_ATTRIBUTE).length > 0) writers.add(name);
    return body.replace(/[^\n]/g, " ");
  });
  const uses = [...outside.matchAll(/^[ \t]*(\w+)! ?[({](\s*\w+,)?/gm)].filter(
    ({ 0: use, 1: name = "", 2: title }) => writers.has(name) || (title && /^\w*test!/.test(use)),
  );
  return [...offsets(outside, RUST_ATTRIBUTE), ...uses.map(({ index }) => index)];
}

function findOnJvm({ text, code }: Source): number[] {
  const annotated = offsets(
    code,
    /@(?:\[(?:[^\]\n]{0,80} )?)?(?:[a-z][\w.]{0,40}\.)?(?:Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate)\b/g,
  );
  if (/\bio\.kotest\.core\b|\bspekframework\b/.test(text)) {
    const named = /(?<![\w.])x?(?:test|it|should|[tT]hen|expect|scenario)\(""\)\s*(?:\{|\.config)/g;
    return [...annotated, ...offsets(code, named, /^[ \t]*""(?: in)?(?: ?\{|\.config)/gm)];
  }
  if (annotated.length > 0 || !/\bjunit\.framework\b|\bextends \w+Test(Case)?\b/.test(code)) return annotated;
  return offsets(code, /\b(?:public void|fun) test\w*\(\)/g);
}

const C_MACRO =
  /\b(?:(?:TYPED_)?TEST(?:_[FP])?|(?:DOCTEST_|CATCH_)?(?:TEMPLATE_(?:PRODUCT_|LIST_)?)?TEST_CASE(?:_METHOD|_FIXTURE|_TEMPLATE|_SIG)?|SCENARIO|BOOST_(?:AUTO|FIXTURE|DATA)_TEST_CASE(?:_TEMPLATE)?|START_TEST|UTEST(?:_F)?|TEST_METHOD|(?<=^[ \t]{0,8})Test)[ \t]*\([^;{}]{0,500}\)\s*\{/gm;
const C_REGISTRATION =
  /\b(?:RUN_TEST|MU_RUN_TEST|mu_run_test|cmocka_unit_test\w*|g_test_add(?:_data)?_func|CU_add_test)\(/g;

function findInC({ text, code }: Source): number[] {
  const declared = offsets(code, C_MACRO);
  if (declared.length > 0) return declared;
  const registered = offsets(code, C_REGISTRATION);
  // Ceedling writes Unity's runner itself, from the functions' names.
  return registered.length === 0 && text.includes('unity.h"')
    ? offsets(code, /^void test\w*\((?:void)?\)\s*\{/gm)
    : registered;
}

const HASKELL_CASE =
  /(?<![\w'])(?:[fx]?(?:it|specify|prop)|testCase(?:Steps|Info)?|testProperty(?:Named)?|goldenVs\w+) +(?:""|\()|(?<![\w'])TestCase +[($]|""[ \t]*~:(?!\s*(?:\[|TestList))/g;

/** Properties that nothing registers one by one are collected by their names. */
function findInHaskell({ code }: Source): number[] {
  const registered = offsets(code, HASKELL_CASE);
  if (registered.length > 0) return registered;
  const named = [...code.matchAll(/^(?:h?prop|unit|case)_\w+/gm)].reverse();
  return [...new Map(named.map(({ 0: name, index }) => [name, index])).values()];
}

export const DIALECTS: Dialect[] = [
  {
    languages: ["JavaScript", "TypeScript"],
    worthReading: (path, text) => looksLikeTest(path) || /if \(import\.meta\.vitest\)|^Deno\.test\(/m.test(text),
    strip: strip.javascript,
    find: findInJavaScript,
    frameworks: {
      "node:test": /(from |require\()["']node:test["']/,
      Vitest: /["']vitest["']|import\.meta\.vitest/,
      "bun test": /["']bun:test["']/,
      "deno test": /\bDeno\.test\b/,
      Playwright: /["']@playwright\/test["']/,
      AVA: /["']ava["']/,
      tape: /["']tape["']/,
      tap: /["']tap["']/,
      uvu: /["']uvu["']/,
      QUnit: /\bQUnit\.|["']qunit["']/,
      Cypress: /\bcy\.(visit|get|mount)\(/,
      Jest: /["']@jest\/|\bjest\.(fn|mock|spyOn)\(/,
    },
    installed: {
      Vitest: /"vitest"/,
      Jest: /"(jest|ts-jest|react-scripts)"/,
      Mocha: /"mocha"/,
      Jasmine: /"jasmine(-core)?"/,
      Playwright: /"@playwright\/test"/,
    },
  },
  {
    languages: ["Python"],
    worthReading: (_, text) => text.includes("def test"),
    strip: strip.python,
    find: findInPython,
    frameworks: { pytest: /^(import|from) pytest\b/m, unittest: /TestCase\b/ },
    installed: { pytest: /\bpytest\b/ },
  },
  {
    languages: ["Go"],
    worthReading: (path) => path.endsWith("_test.go"),
    strip: strip.go,
    find: ({ text, code }) => [
      ...offsets(
        code,
        /^func Test(?![a-z]|Main\(\w+ \*testing\.M)[\p{L}\w]*\(/gmu,
        /^func \([\w *]+\) Test(?![a-z])\w*\((?:\w+ \*(?:\w+\.)?C)?\) \{/gm,
      ),
      ...(text.includes("onsi/ginkgo") ? offsets(code, /\b[FPX]?(?:It|Specify|DescribeTable)\(/g) : []),
    ],
    frameworks: { Ginkgo: /onsi\/ginkgo/, "go test": /^/ },
  },
  {
    languages: ["Rust"],
    worthReading: (_, text) => /test[\](_!]|quickcheck/.test(text),
    strip: strip.rust,
    find: findInRust,
    frameworks: { "cargo test": /^/ },
  },
  ...(["Java", "Kotlin"] as const).map((language) => ({
    languages: [language],
    worthReading: (_: string, text: string) => /Test|kotest|spek/.test(text),
    strip: language === "Java" ? strip.java : strip.kotlin,
    find: findOnJvm,
    frameworks: {
      Kotest: /\bio\.kotest\.core\b/,
      Spek: /\bspekframework\b/,
      TestNG: /\borg\.testng\b/,
      JUnit: /\borg\.junit\b|\bjunit\.framework\b/,
      "kotlin.test": /\bkotlin\.test\b/,
    },
  })),
  {
    languages: ["C#"],
    worthReading: (_, text) => /Fact|Theory|Test/.test(text),
    strip: strip.csharp,
    // It reads on to the method, so that several attributes on one count once.
    find: ({ code }) =>
      offsets(
        code,
        /(?:^[ \t]*|\] ?|[{}] )\[(?:[^[\]\n]{0,80}, ?)?(?:\w+\.){0,4}(?:\w{0,20}(?:Fact|Theory)|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)[\](,][\s\S]*?(?:\b(?:public|void|Task)\b|(?![\s\S]))/gm,
      ),
    frameworks: {
      xUnit: /\bXunit\b|\[(Fact|InlineData)\b/,
      MSTest: /TestMethod[\](,]/,
      TUnit: /\bTUnit\b/,
      NUnit: /\bNUnit\b|\[Test(Case|Fixture)?\b/,
    },
  },
  {
    languages: ["Ruby"],
    worthReading: (path, text) => looksLikeTest(path) || text.includes("minitest/autorun"),
    strip: strip.ruby,
    find: ({ code }) =>
      offsets(
        code,
        /^[ \t]*(?:def test_|(?:[fx]?(?:it|specify|example|scenario)|its|test|should)(?:[ (]""|(?<!should) ?(?:\{|do\b)|(?<=its)[ (]:))/gm,
      ),
    frameworks: {
      // Minitest's specs also have describe, it, expect and a spec_helper.
      RSpec: /^[ \t]*RSpec\.|require ["']rspec|(?:[)}]|\bend|is_expected)\.(?:to|not_to|to_not)[ (]\w/m,
      "test-unit": /Test::Unit|test\/unit/,
      Minitest: /\bMini[tT]est::|["']minitest\b|\.(must|wont)_[a-z]|\bActi\w+::\w*Test/,
    },
    installed: {
      RSpec: /["']rspec/,
      Minitest: /["'](minitest\b|maxitest\b|rails["'])/,
      "test-unit": /["']test[-/]unit["']/,
    },
    unlike: { RSpec: /^[ \t]*(?:def test_|(?:assert|refute)(?:_\w+)?[ (])|\btest_helper\b/m },
  },
  {
    languages: ["PHP"],
    worthReading: looksLikeTest,
    // PHPUnit also takes its mark from a doc comment.
    strip: (text) =>
      strip.php(
        text.replace(
          /^([ \t]*)(\/?\*\*?) @test(?=\s)/gm,
          (_, space, start) => space + (start === "*" ? "*/ #[Test] /*" : "#[Test] /*"),
        ),
      ),
    find: ({ code }) =>
      offsets(
        code,
        /#\[[\w\\]{0,40}(?<!\w)Test[\],][\s\S]*?(?:\bfunction\b|(?![\s\S]))|(?<!(?:private|protected) (?:static )?)\bfunction (?:test|its?_)\w*\s*\(|^[ \t]*(?:it|test)\(\s*""/gm,
      ),
    frameworks: { Pest: /^(it|test|describe)\(/m, phpspec: /\bPhpSpec\b/, PHPUnit: /PHPUnit|TestCase\b/ },
    installed: { PHPUnit: /phpunit\/phpunit/ },
  },
  {
    languages: ["C", "C++", "Cuda"],
    worthReading: (_, text) => /TEST|SCENARIO|_test|criterion/.test(text),
    strip: strip.c,
    find: findInC,
    frameworks: {
      GoogleTest: /\bg(test|mock)\.h|\b(TEST_[FP]|EXPECT_EQ)\(/,
      doctest: /\bdoctest\b/,
      Catch2: /\bcatch2?[./_]/,
      "Boost.Test": /\bBOOST_\w{1,9}_TEST_CASE/,
      CppUTest: /\bCppUTest\b/,
      Unity: /\bunity(_fixture)?\.h|\bUNITY_BEGIN\b/,
      Check: /\bSTART_TEST\b/,
      cmocka: /\bcmocka/,
      Criterion: /\bcriterion\.h/,
      greatest: /\bgreatest\.h/,
      GLib: /\bg_test_add/,
      CUnit: /\bCU_add_test/,
    },
  },
  {
    languages: ["Swift"],
    worthReading: (path, text) => /Tests\//.test(path) || /XCTest|@Test|import Quick/.test(text),
    strip: strip.swift,
    find: ({ code }) =>
      offsets(
        code,
        /@Test\b[\s\S]*?(?:\bfunc\b|$)|(?<!(?:private|static|class) )\bfunc test\w*\(\)|(?<![\w.])[fx]?it\(""\)/g,
      ),
    frameworks: { "Swift Testing": /\bimport Testing\b/, Quick: /\bimport Quick\b/, XCTest: /\bXCTest/ },
  },
  {
    languages: ["Elixir"],
    worthReading: (path, text) => looksLikeTest(path) || text.includes("use ExUnit.Case"),
    strip: strip.elixir,
    find: ({ code }) => offsets(code, /^[ \t]*(?:test|property)[ (]""/gm),
    frameworks: { ExUnit: /^/ },
  },
  {
    languages: ["Zig"],
    worthReading: (_, text) => text.includes("test"),
    strip: strip.zig,
    find: ({ code }) => offsets(code, /^[ \t]*test(?: @?""| \w+)? ?\{/gm),
    frameworks: { "zig test": /^/ },
  },
  {
    languages: ["Dart"],
    worthReading: looksLikeTest,
    strip: strip.dart,
    find: ({ code }) =>
      offsets(
        code,
        /(?<![\w.$]|void )(?:test|testWidgets|testGoldens|(?:bloc|golden|patrol)Test)(?:<[^()]{0,200}>)?\(/g,
      ),
    frameworks: { flutter_test: /package:flutter_test\/|\btestWidgets\(/, "package:test": /package:test\// },
    installed: { flutter_test: /\bsdk: flutter\b/, "package:test": /^ +test:/m },
  },
  {
    languages: ["R"],
    worthReading: looksLikeTest,
    strip: strip.r,
    find: ({ code }) =>
      offsets(code, /(?<![\w.$])(?:test_that|it)\(|^test[\w.]* *(?:<-|=) *function\(\)(?=[^}]{0,2000}\bcheck[A-Z])/gm),
    frameworks: { RUnit: /\bcheck(Equals|True|Identical)\(/, testthat: /^/ },
  },
  {
    languages: ["Haskell"],
    worthReading: (path, text) => looksLikeTest(path) || /^import +(qualified +)?Test\./m.test(text),
    strip: strip.haskell,
    find: findInHaskell,
    frameworks: {
      Hspec: /\bTest\.Hspec\b/,
      tasty: /\bTest\.Tasty\b/,
      HUnit: /\bTest\.HUnit\b/,
      Hedgehog: /\bHedgehog\b/,
      QuickCheck: /\bTest\.QuickCheck\b/,
    },
    installed: { Hspec: /\bhspec\b/, tasty: /\btasty\b/ },
  },
  {
    languages: ["HCL"],
    worthReading: (path) => /\.(tf|tofu)test\.hcl$/.test(path),
    strip: strip.hcl,
    find: ({ code }) => offsets(code, /^run (?:""|\w+) *\{/gm),
    frameworks: { "terraform test": /^/ },
  },
  {
    languages: ["Shell"],
    worthReading: (_, text) => text.includes("@test"),
    strip: strip.shell,
    find: ({ code }) => offsets(code, /^[ \t]*@test .{0,500}\{|^[\w ()-]{1,200}\{ +# ?@test\b/gm),
    frameworks: { bats: /^/ },
  },
];
