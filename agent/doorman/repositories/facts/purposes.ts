/** What a CI command is for, following it into the repository's own scripts. */
import { normalize } from "node:path/posix";
import { jsonSection, type Texts } from "./text.ts";

export type Purpose = "tests" | "coverage" | "lint" | "build" | "release";

const RUNS_TESTS = [
  /(?<![\w.:=$-])(pytest|py\.test|unittest|tox|nox|jest|vitest|mocha|ava|rspec|phpunit|pest|ctest|gotestsum|nextest|tarpaulin|bats|karma)(?![\w/=:.-])/,
  /^(\S*\/)?(npm|pnpm|yarn|bun|deno|(rich)?go|cargo|cross|dotnet|mix|swift|zig|g?make|just|task|rake|rails|composer|mvnw?|gradlew?|sbt|stack|cabal|lein|bazel|meson|dart|flutter|xcodebuild|playwright|hatch|turbo|nx|python3?|php)\b.* (\S{0,30}[:_-])?(tests?|spec)(?![\w/.=])/,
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
    /(?<!no[-_])\b(cov|cover|coverage|coverprofile|codecov|coveralls(app)?|nyc|c8|tarpaulin|[gl]cov|gcovr|grcov)\b(?![=-](none|false))|jacoco|kover/,
  ],
  [
    "lint",
    /lint\b|\b(biome|prettier|ruff|flake8|black|isort|mypy|pyright|pre-commit|vet|staticcheck|clippy|(go|rust)?fmt|checkstyle|detekt|rubocop|standardrb|phpstan|psalm|phpcs|php-cs-fixer|clang-(tidy|format)|cppcheck|credo|dialyzer|shellcheck|typecheck|(mix|dotnet) format)\b|spotless/,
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
const WRAPPER =
  /^(?:[@(-]|(?:sudo|time|exec|if|then|do|env|npx|bash|sh|xvfb-run|bundle exec|(?:uv|poetry|pipenv|pdm) run) |\w+=(?:"[^"]*"|\S*) )+/;
const SKIPS_TESTS =
  /-DskipTests|maven\.test\.skip|-x test\b|--no-run\b|\b[tn]ox\b.* -[es] ?(lint|docs?|style|typing|mypy|flake8)/;
const MAX_DEPTH = 3;

export type Purposes = (command: string) => Purpose[];

function makeTargets(makefile: string): Map<string, string> {
  const rules = makefile.matchAll(/^([\w-]+):(?!=)(.*)((?:\r?\n\t.*)*)/gm);
  return new Map(
    Array.from(rules, ([, name = "", needs, recipe]) => [name, `make ${needs} ${recipe}`.replace(/^make\s+\n/, "")]),
  );
}

export function purposesIn(texts: Texts): Purposes {
  const packageScripts = jsonSection(texts.get("package.json") ?? "", "scripts");
  const targets = makeTargets(texts.get("Makefile") ?? "");
  const known = new Map<string, Purpose[]>();

  function calledBy(command: string): unknown[] {
    const [program = "", ...words] = command.split(" ");
    if (/^(npm|pnpm|yarn|bun)$/.test(program))
      return [packageScripts[(words[0] === "run" ? words[1] : words[0]) ?? ""]];
    return program === "make" ? words.map((word) => targets.get(word)) : [texts.get(normalize(program))];
  }

  function ofCommand(command: string, depth: number): Purpose[] {
    if (command.startsWith("#") || PREPARATION.test(command)) return [];
    const own = SIGNS.filter(
      ([purpose, sign]) => sign.test(command) && !(purpose === "tests" && SKIPS_TESTS.test(command)),
    );
    const scripts = depth < MAX_DEPTH ? calledBy(command).filter((script) => typeof script === "string") : [];
    return [...own.map(([purpose]) => purpose), ...scripts.flatMap((script) => ofScript(script, depth + 1))];
  }

  function ofScript(script: string, depth: number): Purpose[] {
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

  return (command) => ofScript(command, 0);
}
