import assert from "node:assert/strict";
import { test } from "node:test";
import { findDependencies } from "./dependencies.ts";

function namesIn(path, text) {
  const [{ runtime, development }] = findDependencies(new Map([[path, text]]));
  return [runtime, development];
}

test("what is needed to run is told from what is needed to develop", () => {
  const manifests = [
    ["package.json", '{"dependencies": {"a": "1", "not\\na name": "1"}, "devDependencies": {"b": "1"}}'],
    ["composer.json", '{"require": {"php": "8", "a": "1"}, "require-dev": {"b": "1"}}'],
    [
      "pyproject.toml",
      `[project]\ndependencies = [\n  "a[x]>=1; os_name == 'nt'", # "no"\n]\n[dependency-groups]\ndev = ["b"]`,
    ],
    [
      "pyproject.toml",
      '[tool.poetry.dependencies]\npython = "3"\na = "1"\n[tool.poetry.group.dev.dependencies]\nb = "1"',
    ],
    ["setup.py", "setup(install_requires=['a>1'], tests_require=['b'])"],
    ["Pipfile", '[packages]\na = "*"\n[dev-packages]\nb = "*"'],
    ["Cargo.toml", '[package]\nname = "x"\n[dependencies]\na.workspace = true\n[dev-dependencies.b]\nversion = "1"'],
    [
      "pom.xml",
      "<dependency><artifactId>a</artifactId></dependency><dependency><artifactId>b</artifactId><scope>test</scope></dependency>",
    ],
    ["build.gradle.kts", 'implementation("g:a:1")\n// api("g:no:1")\ntestImplementation(libs.b)'],
    ["x.csproj", '<PackageReference Include="a" /><PackageReference Include="b" PrivateAssets="all" />'],
    ["Gemfile", "group :test do\n  gem 'b'\nend\ngem 'a'"],
    ["x.gemspec", "s.add_dependency 'a'\ns.add_development_dependency('b')"],
    ["mix.exs", '[{:a, "~> 1"}, {:b, "~> 1", only: :test}]'],
    [
      "pubspec.yaml",
      "name: x\ndependencies:\n  a:\n    sdk: flutter\n\n  # no: 1\n  own:\n    path: ../own\ndev_dependencies:\n  b: ^1.0.0\nflutter:\n  assets:",
    ],
    ["DESCRIPTION", "Package: x\nDepends: R (>= 4.1)\nImports:\n    a (>= 1.0)\nSuggests: b\nLicense: MIT"],
    [
      "x.cabal",
      "name: x\nlibrary\n  build-depends:\n    -- no\n    , a >=1 && <2\n  ghc-options: -Wall\ntest-suite t\n  Build-Depends: x, b",
    ],
    [
      "package.yaml",
      "name: x\ndependencies:\n- a >= 1\nghc-options:\n- -Wall\ntests:\n  t:\n    dependencies:\n    - x\n    - b\n    main: Spec.hs",
    ],
  ];
  for (const [path, text] of manifests) {
    for (const lineEnd of ["\n", "\r\n"])
      assert.deepEqual(namesIn(path, text.replaceAll("\n", lineEnd)), [["a"], ["b"]], path);
  }
});

test("an example's manifest is not the project's", () => {
  assert.deepEqual(findDependencies(new Map([["_examples/rest/go.mod", "require a v1.0.0"]])), []);
});

test("a manual's dependencies are not needed to run the project", () => {
  const runtimeOf = (files) => findDependencies(new Map(Object.entries(files))).flatMap(({ runtime }) => runtime);
  const core = { "packages/core/package.json": '{"name": "core", "dependencies": {"semver": "7"}}' };
  const vue = '{"dependencies": {"vue": "3", "core": "workspace:*"}}';
  for (const folder of ["site", "website", "apps/docs", "api-docs"]) {
    assert.deepEqual(runtimeOf({ ...core, [`${folder}/package.json`]: vue }), ["semver"], folder);
  }
  const guide = '{"dependencies": {"vue": "3"}, "devDependencies": {"vitepress": "1"}}';
  assert.deepEqual(runtimeOf({ ...core, "guide/package.json": guide }), ["semver"]);
  assert.deepEqual(runtimeOf({ ...core, "frontend/package.json": vue }), ["semver", "vue"]);
  assert.deepEqual(runtimeOf({ "site/package.json": guide }), ["vue"]);
});

test("Terraform depends on providers and on modules from a registry", () => {
  const found = findDependencies(
    new Map([
      ["outputs.tf", 'output "source" {}'],
      [
        "main.tf",
        'terraform {\n  required_providers {\n    aws = { source = "hashicorp/aws" }\n  }\n}\nmodule "a" {\n  source = "x/vpc/aws"\n}\nmodule "b" {\n  source = "./modules/b"\n}',
      ],
    ]),
  );
  assert.deepEqual(
    found.map(({ path, runtime }) => [path, runtime]),
    [["main.tf", ["hashicorp/aws", "x/vpc/aws"]]],
  );
});

test("the reference is to the lines that name the dependencies", () => {
  const cases = [
    [
      "package.json",
      '{\n"keywords": ["a"],\n"dependencies": {\n"a": "1",\n"@b/c": "1"\n},\n"devDependencies": {"d": "1"}\n}',
      3,
      5,
    ],
    ["package.json", '{\n"scripts": {"x": "d"},\n"devDependencies": {\n"d": "1"\n}\n}', 3, 4],
    ["Cargo.toml", '[package]\nname = "x"\n[dependencies]\na.workspace = true\nb = "1"\n[features]\nc = ["a"]', 3, 5],
    ["build.gradle", "// a\nplugins {}\n\nimplementation 'g:a:1'\napi(libs.b.c)\n\ntask x", 4, 5],
    ["requirements.txt", Array.from({ length: 99 }, (_, n) => `a${n}==1`).join("\n"), 1, 40],
  ];
  for (const [path, text, ...lines] of cases) {
    const [{ startLine, endLine }] = findDependencies(new Map([[path, text]]));
    assert.deepEqual([startLine, endLine], lines, text);
  }
});

test("only direct dependencies are named", () => {
  const manifests = [
    ["go.mod", "module x\nrequire (\n\ta v1.0.0\n\tno v1.0.0 // indirect\n)"],
    ["requirements.txt", "-r other.txt\na==1\n    # via -r requirements.in\nno==1\n    # via a\n"],
    ["latest-app/requirements.txt", "a==1"],
    ["setup.cfg", "[options]\ninstall_requires =\n    a>=1\nzip_safe = no"],
    ["Package.swift", '.package(url: "https://example.com/x/a.git", from: "1.0.0")'],
    ["build.zig.zon", '.{ .dependencies = .{ .a = .{ .url = "x" } } }'],
    ["vcpkg.json", '{"dependencies": [{"name": "a"}]}'],
    ["conanfile.txt", "[requires]\na/1.0\n[generators]\ncmake"],
    ["CMakeLists.txt", "find_package(Threads)\nfind_package(a REQUIRED)"],
  ];
  for (const [path, text] of manifests) assert.deepEqual(namesIn(path, text), [["a"], []], path);
});

const spellings = {
  "aligned spaces": [
    ["pyproject.toml", '[project]\ndependencies    = ["a"]\n[dependency-groups]\n  dev\t=\t["b"]'],
    ["Cargo.toml", '[ dependencies ]\na    = "1"\nown  = { path = "x" }\n  [dev-dependencies]\n  b  = "1"'],
    ["setup.py", "setup(install_requires  = ['a'], tests_require     = ['b'])"],
  ],
  "dotted keys": [
    ["pyproject.toml", 'project.dependencies = ["a"]\nproject.optional-dependencies.x = ["b"]'],
    ["pyproject.toml", '[tool]\npoetry.dependencies.a.version = "1"\npoetry.dev-dependencies.b = "1"'],
    ["Cargo.toml", 'dependencies.a.version = "1"\ndependencies.own.path = "x"\nbuild-dependencies.b = "1"'],
  ],
  "quoted keys": [["Pipfile", `["packages"]\n'a' = "*"\n['dev-packages']\n"\\u0062" = "*"`]],
  "inline tables": [
    ["pyproject.toml", 'project = { dependencies = ["a"] }\ndependency-groups.x = [{ include-group = "no" }, "b"]'],
    ["Pipfile", 'packages = { a = { version = "*", extras = ["no"] } }\ndev-packages = { b = "*" }'],
    ["Cargo.toml", '[dependencies]\na = {\n  version = "1",\n}\n[dev-dependencies]\nb = { features = [\n"no",\n] }'],
  ],
  "multi-line strings": [
    ["pyproject.toml", `[project]\ndependencies = ["""\na >= 1"""]\n[dependency-groups]\nx = ['''b''']`],
    ["Cargo.toml", `x = '''\n[dependencies]\nno = "1"\n'''\n[dependencies]\na = "1"\n[dev-dependencies]\nb = "1"`],
  ],
  "comments, and # in a string": [
    ["pyproject.toml", '[project]#x\ndependencies = ["a @ x #y", #"no"\n]\n[dependency-groups]\nx = ["b"]'],
  ],
  "tables for a target": [
    ["Cargo.toml", `[target.'cfg(unix)'.dependencies]\na = "1"\n[target."a.b".dev-dependencies.b]\nversion = "1"`],
  ],
  "a workspace's tables": [
    ["Cargo.toml", '[workspace.dependencies]\na = "1"\nown.path = "x"\n[dev-dependencies]\nb.workspace = true'],
  ],
  "another tool's tables": [
    ["Cargo.toml", 'package.metadata.x.dependencies.no = "1"\ndependencies.a = "1"\ndev-dependencies.b = "1"'],
  ],
  "a 64-bit number": [["Pipfile", 'seed = 9223372036854775807\npackages.a = "*"\ndev-packages.b = "*"']],
};
for (const [spelling, manifests] of Object.entries(spellings))
  test(`a manifest may have ${spelling}, with or without a BOM and CRLF`, () => {
    for (const [path, text] of manifests)
      for (const variant of [text, `\uFEFF${text}`, text.replaceAll("\n", "\r\n")])
        assert.deepEqual(namesIn(path, variant), [["a"], ["b"]], variant);
  });

function readingOf(path, text) {
  const [{ readable, runtime, development }] = findDependencies(new Map([[path, text]]));
  return [readable, [...runtime, ...development]];
}

test("a manifest that does not parse is unreadable, and names nothing", () => {
  const manifests = [
    ["package.json", '{"dependencies": {"a": "1"}'],
    ["vcpkg.json", '{"dependencies": ["a"'],
    ["pyproject.toml", '[project]\ndependencies = ["a"'],
    ["Cargo.toml", '[dependencies]\na = "1"\na = "2"'],
    ["Pipfile", '[packages]\na = "*"\n<<<<<<< HEAD'],
  ];
  for (const [path, text] of manifests) assert.deepEqual(readingOf(path, text), [false, []], path);
});

test("TOML of another shape is readable, and names nothing", () => {
  const manifests = [
    ["Cargo.toml", ""],
    ["Cargo.toml", 'dependencies = ["a"]\ntarget = "b"\nworkspace = 2027-01-01'],
    ["Cargo.toml", '[__proto__.dependencies]\na = "1"'],
    ["pyproject.toml", 'tool = 1\nproject.dependencies = "a"\ndependency-groups.x = [1, ["b"]]'],
    ["Pipfile", 'packages = "abc"'],
  ];
  for (const [path, text] of manifests) assert.deepEqual(readingOf(path, text), [true, []], text);
});

const NEARLY_TOO_LONG = 199_900;
const filled = (piece) => piece.repeat(NEARLY_TOO_LONG / piece.length);
const numbered = (piece) => Array.from({ length: NEARLY_TOO_LONG / piece(99_999).length }, (_, n) => piece(n)).join("");
const hostile = {
  "more than a manifest needs": [filled("#\n").repeat(2), false],
  "nested lists": [`a = ${filled("[")}`, false],
  "nested tables": [`a = ${filled("{a=")}`, false],
  "an endless string": [`a = """${filled('\\"')}`, false],
  "an endless number": [`a = ${filled("1_")}x`, false],
  spaces: [`a${filled(" ")}`, false],
  comments: [`a = [${filled("#\n")}]`, true],
  "a deep key": [`${filled("a.")}a = 1`, true],
  "a deep header": [`[${filled("a.")}a]`, true],
  "one line of numbers": [`a = [${filled("1,")}]`, true],
  "one line of strings": [`project.dependencies = [${filled('"a",')}]`, true],
  "one line of keys": [`dependencies = {${numbered((n) => `a${n}=1,`)}z=1}`, true],
  targets: [numbered((n) => `[target.t${n}.dependencies.a${n}]\n`), true],
};
for (const [name, [text, readable]] of Object.entries(hostile))
  test(`a TOML file filled with ${name} is read quickly`, () => {
    for (const path of ["Cargo.toml", "pyproject.toml"]) {
      const before = process.cpuUsage();
      assert.equal(readingOf(path, text)[0], readable);
      assert.ok(process.cpuUsage(before).user < 2e6, path);
    }
  });
