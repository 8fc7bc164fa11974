/** What a CI command is for, following it into the repository's own scripts. */
import { normalize } from "node:path/posix";
import { isAlias, isMap, isScalar, isSeq, LineCounter, parseDocument, type Scalar, visit } from "yaml";
import { lineAt, linesOf, type Place } from "../git.ts";
import { jsonSection, quotable, type Texts, wholeFile } from "./text.ts";

export type Purpose = "tests" | "coverage" | "lint" | "build" | "release";

const RUNS_TESTS = [
  /(?<![\w.:=$-])(pytest|py\.test|unittest|tox|nox|jest|vitest|mocha|ava|rspec|phpunit|pest|ctest|gotestsum|nextest|tarpaulin|bats|karma)(?![\w/=:.-])/,
  /^(\S*\/)?(npm|pnpm|yarn|bun|deno|(rich)?go|cargo|cross|dotnet|mix|swift|zig|g?make|just|task|rake|rails|composer|mvnw?|gradlew?|sbt|stack|cabal|lein|bazel|meson|dart|flutter|xcodebuild|playwright|hatch|turbo|nx|python3?|php|terraform|tofu|fvm|melos)\b.* ((?!-)\S{0,30}[:_-])?(tests?|spec)(?![\w/.=])/,
  /^stack\b.* --test\b|^R CMD check\b|\b(rcmdcheck::|devtools::(test|check)\(|testthat::test_|covr::)|\/check-r-package@/,
  // The program is in a variable.
  /^"?\$(\{\{[^}]*\}\}|\S+) test\b/,
  /\bnode\b.* --test\b|^rake$|^mix coveralls|^cargo llvm-cov|^cypress run|^g?make\b.* check$/,
  /\bmvnw?\b.* (verify|package|install)\b|\bgradlew?\b.* (check|build|\w+Tests?)\b/,
  /^(\S*[/_-])?(run_?)?tests?(\.(sh|py|exe))?( |$)|^\S*[/_-]tests?\.ya?ml(@|$)/,
];

const SIGNS: [Purpose, RegExp][] = [
  ...RUNS_TESTS.map((sign): [Purpose, RegExp] => ["tests", sign]),
  [
    "coverage",
    /(?<!no[-_])\b(cov|cover|coverage|coverprofile|covr|codecov|coveralls(app)?|nyc|c8|tarpaulin|[gl]cov|gcovr|grcov)\b(?![=-](none|false))|jacoco|kover/,
  ],
  [
    "lint",
    /lint\b|\b(biome|prettier|ruff|flake8|black|isort|mypy|pyright|pre-commit|vet|staticcheck|clippy|(go|rust)?fmt|checkstyle|detekt|rubocop|standardrb|phpstan|psalm|phpcs|php-cs-fixer|clang-(tidy|format)|cppcheck|credo|dialyzer|shellcheck|typecheck|(mix|dotnet|dart) format|(dart|flutter) analyze|lintr|(four|or)molu|tfsec|checkov|shfmt|(terraform|tofu) validate)\b|spotless/,
  ],
  [
    "release",
    /(?<![\w/-])(publish|deploy|goreleaser|semantic-release|twine upload|(docker|gem|nuget) push|gh release)(?![\w/])|-publish\b|deploy-pages|gh-pages@/,
  ],
  ["build", /(?<![\w/.-])(build|compile|tsc|msbuild|xcodebuild|ninja)(?![\w/.-])|--build\b|^make( -\S+)*$/],
];

/** Commands that only prepare or report, whichever tools they name. */
const PREPARATION =
  /^(echo|printf|export|set|cd|mkdir|rm|cp|mv|cat|ls|chmod|curl|wget|git|test|tar|sed|grep|find|rustup|apt(-get)?|apk|brew|choco|\[+)(\s|$)|^(?!\S*(mvn|gradle)).* (b?install|add|require|get)\b|--version\b|\b(setup|install|cache|toolchain)\b\S*@|^\w+=/;
const IDLE = /^(exit\b|true$|false$|fi$|else$|done$|npm ci\b)/;
const WRAPPER =
  /^(?:[@(-]|(?:sudo|time|exec|if|then|do|env|npx|bash|sh|xvfb-run|bundle exec|(?:uv|poetry|pipenv|pdm) run) |\w+=(?:"[^"]*"|\S*) )+/;
const SKIPS_TESTS =
  /-DskipTests|maven\.test\.skip|-x test\b|--no-run\b|--no-run-tests|--collect-only|\b[tn]ox\b.* -[es] ?(lint|docs?|style|typing|mypy|flake8)|^(python3? -m|yarn|pnpm( exec)?|bunx?) (\w*lint|flake8|black|isort|mypy|ruff|prettier|biome|pip|twine|compileall)\b|^(go|cargo|dotnet|dart|flutter|deno) (vet|build|clippy|check|fmt|format|lint|analyze|restore)\b/;
/** A task such as test:lint or build-tests, whose name has more to say than "test". */
const OTHER_TASK =
  /(?<=^|[\s/])(?:(?:tests?|spec)[:_-](?:\w*lint\w*|format(?:ting)?|fmt|prettier|style|types?|typecheck|typings|tsc|dts|build|compile|size|spell\w*|licen[cs]es?|deps|setup|prepare|install|clean|publish)|(?:\w*lint|format|fmt|typecheck|build|compile|setup|prepare|install|clean|generate|publish|deploy|upload|db)[:_-]tests?)(?![a-z])\S*/g;
const TEST_TITLE = /^(run (the |all )?)?(unit |integration )?tests?( suite)?( \(|$)/i;
const MAX_DEPTH = 3;

/** "unknown" is for a command that does something, but nothing that was recognised. */
type Finding = Purpose | "unknown";

/** `title` is the name that the owner gave the step. */
export type Purposes = (command: string, title?: string) => Purpose[];

function makeTargets(makefile: string): Map<string, string> {
  const rules = makefile.matchAll(/^([\w-]+):(?!=)(.*)((?:\r?\n\t.*)*)/gm);
  return new Map(
    Array.from(rules, ([, name = "", needs, recipe]) => [name, `make ${needs} ${recipe}`.replace(/^make\s+\n/, "")]),
  );
}

export function purposesIn(texts: Texts): Purposes {
  const packageScripts = jsonSection(texts.get("package.json") ?? "", "scripts");
  const targets = makeTargets(texts.get("Makefile") ?? "");
  const known = new Map<string, Finding[]>();

  function calledBy(command: string): unknown[] {
    const [program = "", ...words] = command.split(" ");
    if (/^(npm|pnpm|yarn|bun)$/.test(program))
      return [packageScripts[(words[0] === "run" ? words[1] : words[0]) ?? ""]];
    return program === "make"
      ? words.filter((word) => !/^-|=/.test(word)).map((word) => targets.get(word))
      : [texts.get(normalize(program))];
  }

  function ofCommand(command: string, depth: number): Finding[] {
    if (!command || IDLE.test(command) || PREPARATION.test(command)) return [];
    const called = depth < MAX_DEPTH ? calledBy(command) : [];
    const scripts = called.filter((script) => typeof script === "string");
    const inner = scripts.flatMap((script) => ofScript(script, depth + 1));
    // A script's name counts for nothing once all that it does is known.
    const isUnderstood = scripts.length > 0 && scripts.length === called.length && !inner.includes("unknown");
    const mayTest = !isUnderstood && !SKIPS_TESTS.test(command);
    const own = SIGNS.filter(([purpose, sign]) =>
      purpose === "tests" ? mayTest && sign.test(command.replace(OTHER_TASK, "")) : sign.test(command),
    );
    const found = [...own.map(([purpose]) => purpose), ...inner];
    // Whatever a coverage tool wraps may be the tests.
    return isUnderstood || found.some((finding) => finding !== "coverage") ? found : [...found, "unknown"];
  }

  function ofScript(script: string, depth: number): Finding[] {
    const remembered = known.get(script);
    if (remembered) return remembered;
    const commands = script
      .replace(/(?:^|\s)#.*/g, "\n")
      .replace(/\\\r?\n/g, " ")
      .split(/\n|&&|\|\|?|;/)
      .map((command) => command.trim().slice(0, 300).replace(/\s+/g, " ").replace(WRAPPER, ""));
    const purposes = [...new Set(commands.flatMap((command) => ofCommand(command, depth)))];
    known.set(script, purposes);
    return purposes;
  }

  return (command, title = "") => {
    const found = ofScript(command, 0);
    const isOnlyNamed =
      found.includes("unknown") &&
      found.every((one) => one === "unknown" || one === "coverage") &&
      command.search(OTHER_TASK) < 0;
    const purposes = found.filter((finding) => finding !== "unknown");
    return isOnlyNamed && TEST_TITLE.test(title) ? ["tests", ...purposes] : purposes;
  };
}

interface Command extends Place {
  command: string;
  /** The name that the owner gave its step. */
  title?: string;
}

export interface CiStep extends Place {
  command: string;
  purposes: Purpose[];
}

export interface CiConfig extends Place {
  system: string;
  /** The steps whose purpose could be told. */
  runs: CiStep[];
}

const MAX_STEPS = 40;
/** The YAML parser is slow beyond this, and no pipeline is so long. */
const MAX_PARSED_BYTES = 200_000;

const SYSTEMS: [string, RegExp][] = [
  ["GitHub Actions", /^\.github\/workflows\/[^/]+\.ya?ml$/],
  ["GitLab CI", /^\.gitlab(-ci|\/ci\/.+)\.ya?ml$/],
  ["CircleCI", /^\.circleci\/config\.ya?ml$/],
  ["Travis CI", /^\.travis\.ya?ml$/],
  ["Jenkins", /(^|\/)Jenkinsfile(\.\w+)?$/],
  ["Azure Pipelines", /(^|\/)\.?azure-pipelines(\/[^/]+|[^/]*)\.ya?ml$/],
  ["Woodpecker", /^\.woodpecker(\/[^/]+)?\.ya?ml$/],
  ["sourcehut", /^\.build(s\/[^/]+)?\.ya?ml$/],
  ["Forgejo Actions", /^\.forgejo\/workflows\/[^/]+\.ya?ml$/],
  ["Gitea Actions", /^\.gitea\/workflows\/[^/]+\.ya?ml$/],
  ["Drone", /^\.drone\.ya?ml$/],
  ["Bitbucket Pipelines", /^bitbucket-pipelines\.ya?ml$/],
  ["Buildkite", /^\.buildkite\/pipeline\.ya?ml$/],
  ["AppVeyor", /^\.?appveyor\.ya?ml$/],
  ["a CI script", /^\.ci\/(run|test|build)(\.sh)?$/],
];

const COMMAND_KEY = /^(run|uses|commands?|(\w+_)?script|after_success|bash|pwsh|powershell)$/;
/** What is under these is data for a step, whatever its keys. */
const DATA_KEY = /^(env|environment|variables|matrix|on|defaults)$/;

export function ciSystemOf(path: string): string | undefined {
  return SYSTEMS.find(([, pattern]) => pattern.test(path))?.[0];
}

/** One command for each line, with those that a backslash continues. */
function shellCommands(path: string, script: string, firstLine: number): Command[] {
  const commands: Command[] = [];
  let open: Command | undefined;
  for (const [index, line] of linesOf(script).entries()) {
    const current = open ?? { command: "", path, startLine: firstLine + index, endLine: 0 };
    if (!open) commands.push(current);
    current.command += line.replace(/\\$/, " ");
    current.endLine = firstLine + index;
    open = line.endsWith("\\") ? current : undefined;
  }
  return commands;
}

function jenkinsCommands(path: string, text: string): Command[] {
  const step = /\/\/.*|\b(?:sh|bat|pwsh|powershell)[ (]{1,3}(?:script: ?)?('''|"""|'|")([\s\S]*?)(?:\1|$)/g;
  let [line, counted] = [1, 0];
  return [...text.matchAll(step)].flatMap(({ 2: script, index }) => {
    [line, counted] = [line + lineAt(text.slice(counted, index), index - counted) - 1, index];
    return script ? shellCommands(path, script, line) : [];
  });
}

function yamlCommands(path: string, text: string, system: string): Command[] {
  const lines = new LineCounter();
  // The check for repeated keys, which !!omap and !!set make too, compares each key with every other.
  const options = { uniqueKeys: false, schema: "core", resolveKnownTags: false, prettyErrors: false };
  const document = parseDocument(text, { lineCounter: lines, ...options });
  const anchors = new Map<string, unknown>();
  visit(document, { Value: (_, node) => void (node.anchor && anchors.set(node.anchor, node)) });
  const scalars = new Map<Scalar, string | undefined>();
  const followed = new Set<unknown>();

  function walk(node: unknown, isCommand: boolean, parent: string, title?: string): void {
    if (isAlias(node) && isCommand && !followed.has(node.source)) {
      followed.add(node.source);
      walk(anchors.get(node.source), true, parent);
    }
    if (isScalar(node) && isCommand) scalars.set(node, title);
    if (isSeq(node)) for (const item of node.items) walk(item, isCommand, parent);
    if (!isMap(node)) return;
    const stepName = [node.get("name"), node.get("displayName")].find((name) => typeof name === "string");
    for (const { key, value } of node.items) {
      const name = isScalar(key) ? String(key.value) : "";
      // sourcehut's tasks have names of the owner's choosing, and github-script's script is JavaScript.
      const runs =
        system === "sourcehut" ? parent === "tasks" : COMMAND_KEY.test(name) && `${parent}.${name}` !== "with.script";
      if (runs || !DATA_KEY.test(name)) walk(value, runs, name, stepName);
    }
  }
  walk(document.contents, false, "");

  return [...scalars].flatMap(([{ value, range, type }, title]) => {
    if (typeof value !== "string" || !range) return [];
    const startLine = lines.linePos(range[0]).line;
    if (type === "BLOCK_LITERAL") return shellCommands(path, value, startLine + 1);
    return [{ command: value, title, path, startLine, endLine: lines.linePos(range[1] - 1).line }];
  });
}

function commandsOf(path: string, text: string, system: string): Command[] {
  if (text.length > MAX_PARSED_BYTES) return [];
  if (system === "Jenkins") return jenkinsCommands(path, text);
  return /\.ya?ml$/.test(path) ? yamlCommands(path, text, system) : shellCommands(path, text, 1);
}

/** Whether a workflow runs for changes, and not only by the clock, by hand, for a tag or when an issue is opened. */
function runsOnChanges(text: string): boolean {
  const triggers = /^["']?on["']?:.*(?:\r?\n(?:[ \t#-].*)?)*/m.exec(text.slice(0, 5000))?.[0];
  if (!triggers || /\b(pull_request|merge_group|workflow_call)\b/.test(triggers)) return true;
  return /\bpush\b/.test(triggers) && (!/\btags:/.test(triggers) || /\bbranches/.test(triggers));
}

/** The one that says most about how changes are checked comes first. */
export function findCi(texts: Texts): CiConfig[] {
  const purposesOf = purposesIn(texts);
  const configs = [...texts].flatMap(([path, text]) => {
    const system = ciSystemOf(path);
    if (!system) return [];
    const runs = commandsOf(path, text, system)
      .map(
        ({ command, title, ...place }): CiStep => ({
          command: quotable(command, 120),
          purposes: purposesOf(command, title),
          ...place,
        }),
      )
      .filter(({ purposes }) => purposes.length > 0);
    // However long the pipeline, the first step of each purpose stays.
    const firsts = new Set(SIGNS.map(([purpose]) => runs.find(({ purposes }) => purposes.includes(purpose))));
    const kept = runs.filter((step, at) => at < MAX_STEPS || firsts.has(step));
    return [{ system, ...wholeFile(path, text), runs: kept }];
  });
  const weights = new Map(
    configs.map((config) => {
      const purposes = new Set(config.runs.flatMap((step) => step.purposes));
      const merits = [
        purposes.has("tests"),
        purposes.size > 0,
        runsOnChanges(texts.get(config.path) ?? ""),
        /\/(ci|tests?|main|build)\.ya?ml$/i.test(config.path),
        !purposes.has("release"),
        /(\b|_)(ci|tests?|check)(\b|_)/i.test(config.path),
      ];
      return [config, merits.reduce((weight, merit) => 2 * weight + Number(merit), 0)];
    }),
  );
  return configs.sort((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0));
}
