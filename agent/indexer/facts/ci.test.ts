import assert from "node:assert/strict";
import { test } from "node:test";
import { findCi, purposesIn } from "./ci.ts";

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

test("a step that is only named like a test is none", () => {
  const scripts = {
    test: 'echo "Error: no test specified" && exit 1',
    "test:quality": "prettier --check . && tsc",
    "test:unit": "node run.js",
    "test-ci": "nyc node run.js",
  };
  const purposesOf = purposesIn(
    new Map([
      ["package.json", JSON.stringify({ scripts })],
      ["Makefile", "test-code:\n\tflake8 .\n"],
    ]),
  );
  const testing = [
    "npm run test:unit",
    "npm run test-ci",
    "yarn test:lint test:e2e",
    "make lint test",
    "terraform test",
    "stack build --test",
    "R CMD check .",
    "flutter test",
  ];
  const others = [
    "npm test",
    "npm run test:quality",
    "make -s test-code",
    "pnpm -r test:types",
    "yarn build:test",
    "python -m flake8 src tests",
    "cargo clippy --tests",
    "cabal build --enable-tests",
    "rails db:test:prepare",
  ];
  for (const command of [...testing, ...others]) {
    assert.equal(purposesOf(command).includes("tests"), testing.includes(command), command);
  }
  for (const command of ["echo later", "npm test", "yarn test:types"]) {
    assert.deepEqual(purposesOf(command, "Run tests"), [], command);
  }
});

test("a workflow that checks changes comes before one that runs by the clock or for a release", () => {
  const workflow = (on, run) => `on:\n  ${on}\njobs:\n  a:\n    steps:\n      - run: ${run}`;
  const cases = [
    [workflow("schedule:", "echo lock"), workflow("push:", "pre-commit run")],
    [workflow("issues:", "./close"), workflow("pull_request:", "./verify")],
    [workflow("schedule:", "pytest"), workflow("push:", "pytest")],
    [workflow("push:\n    tags: [v*]", "pytest"), workflow("push:", "pytest")],
  ];
  for (const [a, b] of cases) {
    assert.equal(
      ciOf({ ".github/workflows/a.yml": a, ".github/workflows/b.yml": b })[0].path,
      ".github/workflows/b.yml",
      a,
    );
  }
});

test("the test step is found after any number of other steps or repeated keys", () => {
  for (const filler of ["a: b\n".repeat(39_000), "run: tsc\n".repeat(50)]) {
    const [{ runs }] = ciOf({ ".travis.yml": `${filler}script: pytest` });
    assert.equal(runs.at(-1).command, "pytest");
  }
});

test("a tag does not bring back the comparison of each key with every other, nor hide the steps", () => {
  const keys = Array.from({ length: 15_000 }, (_, n) => `- k${n}: b\n`).join("");
  assert.equal(ciOf({ ".travis.yml": `!!omap\n${keys}- script: pytest` })[0].runs[0]?.command, "pytest");
});

test("a broken or self-referring file is still reported", () => {
  for (const text of ["", "a: [", "script: &a [*a]", `a: ${"[".repeat(20_000)}`, "{".repeat(20_000)]) {
    assert.deepEqual(
      ciOf({ ".travis.yml": text }).map(({ system, runs }) => [system, runs]),
      [["Travis CI", []]],
    );
  }
});
