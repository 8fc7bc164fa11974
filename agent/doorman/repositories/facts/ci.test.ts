import assert from "node:assert/strict";
import { test } from "node:test";
import { findCi } from "./ci.ts";
import { purposesIn } from "./purposes.ts";

const ciOf = (files) => findCi(new Map(Object.entries(files)));

test("each system's test step is found at its line", () => {
  const cases = [
    [
      "GitHub Actions",
      ".github/workflows/a.yml",
      "jobs:\n  a:\n    steps:\n      - run: |\n          pip install pytest\n          pytest -q",
      6,
    ],
    ["GitLab CI", ".gitlab-ci.yml", ".shared: &shared\n  - pytest -q\njob:\n  script: *shared", 2],
    [
      "CircleCI",
      ".circleci/config.yml",
      "jobs:\n  a:\n    steps:\n      - run:\n          name: pytest\n          command: pytest -q",
      6,
    ],
    ["Travis CI", ".travis.yml", "# script: tox\nscript:\n  - pytest -q", 3],
    ["Jenkins", "Jenkinsfile", "steps {\n  // sh 'tox'\n  sh '''\n  pytest -q\n  '''\n}", 4],
    ["Azure Pipelines", "azure-pipelines.yml", "steps:\n  - bash: pytest -q", 2],
    ["Woodpecker", ".woodpecker/a.yaml", "steps:\n  a:\n    commands: [pytest -q]", 3],
    ["sourcehut", ".build.yml", "packages: [tox]\ntasks:\n  - check: |\n      cd a\n      pytest -q", 5],
  ];
  for (const [system, path, text, line] of cases) {
    for (const lineEnd of ["\n", "\r\n"]) {
      const runs = [{ command: "pytest -q", purposes: ["tests"], path, startLine: line, endLine: line }];
      const expected = { system, path, startLine: 1, endLine: text.split("\n").length, runs };
      assert.deepEqual(ciOf({ [path]: text.replaceAll("\n", lineEnd) }), [expected]);
    }
  }
});

test("a command's purpose is told, through the repository's own scripts", () => {
  const purposesOf = purposesIn(
    new Map([
      ["package.json", '{"scripts": {"ci": "eslint . && c8 mocha", "loop": "npm run loop"}}'],
      ["Makefile", "all: verify\n\nverify:\n\t@go test ./...\n"],
      ["scripts/go.sh", "cargo clippy\n"],
    ]),
  );
  const cases = {
    "npm run ci": ["lint", "tests", "coverage"],
    "npm run loop": [],
    "make all": ["tests"],
    "./scripts/go.sh": ["lint"],
    "A=1 bundle exec rake test": ["tests"],
    "mvn -B install": ["tests"],
    "mvn package -DskipTests": [],
    "test -f a && echo pytest": [],
    "go install golangci-lint@latest": [],
    "$CARGO test --workspace": ["tests"],
    "npm publish": ["release"],
  };
  for (const [command, purposes] of Object.entries(cases)) assert.deepEqual(purposesOf(command), purposes, command);
});

test("the workflow that tests comes first, even if only a step's name says so", () => {
  const found = ciOf({
    ".github/workflows/a.yml": "steps:\n  - run: npm publish",
    ".github/workflows/b.yml": "steps:\n  - name: Run tests\n    run: ./x.py",
    ".github/dependabot.yml": "",
  });
  assert.deepEqual(
    found.map(({ runs }) => runs[0].command),
    ["./x.py", "npm publish"],
  );
});

test("a broken or self-referring file is still reported", () => {
  for (const text of ["", "a: [", "script: &a [*a]", `a: ${"[".repeat(20_000)}`]) {
    assert.deepEqual(
      ciOf({ ".travis.yml": text }).map(({ system, runs }) => [system, runs]),
      [["Travis CI", []]],
    );
  }
});
