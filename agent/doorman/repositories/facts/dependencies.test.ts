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
  ];
  for (const [path, text] of manifests) {
    for (const lineEnd of ["\n", "\r\n"])
      assert.deepEqual(namesIn(path, text.replaceAll("\n", lineEnd)), [["a"], ["b"]], path);
  }
});

test("an example's manifest is not the project's", () => {
  assert.deepEqual(findDependencies(new Map([["_examples/rest/go.mod", "require a v1.0.0"]])), []);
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
