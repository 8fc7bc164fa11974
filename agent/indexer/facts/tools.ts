/** Coverage and lint tools, known by their configuration. */
import { basename } from "node:path/posix";
import type { Place } from "../git.ts";
import { lineAround, type Texts, wholeFile } from "./text.ts";

export interface Tool extends Place {
  name: string;
}

export interface Coverage {
  tools: Tool[];
  /** The share below which the build fails. It is a setting, not a measurement. */
  minimum: (Place & { percent: number }) | null;
}

/** A tool's name, the names of its own files, and its sign in a file that it shares. */
type Signs = [name: string, file: RegExp | null, mention?: RegExp];

const COVERAGE: Signs[] = [
  ["coverage.py", /^\.coveragerc$/, /^\[(tool\.coverage|coverage:)|\bcoverage run\b/m],
  ["pytest-cov", null, /\bpytest[-_]cov\b|--cov\b/],
  ["nyc", /^(\.nycrc|nyc\.config)/, /"nyc"|\bnyc /],
  ["c8", /^\.c8rc/, /"c8"|\bc8 /],
  ["Vitest coverage", null, /@vitest\/coverage-|\bvitest.{0,60}--coverage/],
  ["Jest coverage", null, /\b(collectCoverage|coverageThreshold)|\bjest.{0,60}--coverage/],
  ["node:test coverage", null, /--experimental-test-coverage/],
  ["go test -cover", null, /-coverprofile|-covermode|\bgo test.{0,80} -cover\b/],
  ["tarpaulin", /^\.?tarpaulin\.toml$/, /\btarpaulin\b/],
  ["llvm-cov", null, /\bllvm-cov\b/],
  ["grcov", null, /\bgrcov\b/],
  ["JaCoCo", null, /\bjacoco/i],
  ["Kover", null, /\bkover\b/],
  ["Coverlet", null, /\bcoverlet\.|XPlat Code Coverage/],
  ["SimpleCov", /^\.simplecov$/, /\bsimplecov\b/i],
  ["PHPUnit coverage", null, /--coverage-(clover|text)|<coverage[ >]/],
  ["gcov", /^(gcovr\.cfg|\.lcovrc)$/, /\bgcovr?\b|\blcov .{0,40}--capture|-ftest-coverage/],
  ["Swift coverage", null, /--enable-code-coverage|-enableCodeCoverage/],
  ["ExCoveralls", /^coveralls\.json$/, /\bexcoveralls\b/i],
  ["Dart coverage", null, /\b(flutter|dart) test.{0,80} --coverage/],
  ["covr", null, /\bcovr\b/],
  ["HPC", null, /\b(cabal|stack) .{0,80}--(enable-)?coverage|\bhpc\b/],
  ["kcov", null, /\bkcov\b/],
  ["Codecov", /^\.?codecov\.ya?ml$/, /\bcodecov\b(?!\.io\/(gh|github))/],
  ["Coveralls", /^\.coveralls\.yml$/, /\bcoveralls(app)?\b(?!\.io)|\bgoveralls\b/],
];

const LINT: Signs[] = [
  ["ESLint", /^(\.eslintrc|eslint\.config\.)/, /"eslint(Config)?"/],
  ["Biome", /^biome\.jsonc?$/],
  ["oxlint", /^\.oxlintrc/, /"oxlint"/],
  ["XO", /^xo\.config\./, /"xo"\s*:/],
  ["standard", null, /"standard"\s*:/],
  ["Prettier", /^(\.prettierrc|prettier\.config\.)/, /"prettier"/],
  ["Stylelint", /^(\.stylelintrc|stylelint\.config\.)/],
  ["Ruff", /^\.?ruff\.toml$/, /^\[tool\.ruff|\bruff(-pre-commit| check| format)/m],
  ["Flake8", /^\.flake8$/, /\bflake8\b(?!-)/],
  ["Pylint", /^\.?pylintrc$/, /\bpylint\b/],
  ["Black", null, /^\[tool\.black\]|\bpsf\/black|\bblack --check/m],
  ["mypy", /^\.?mypy\.ini$/, /\bmypy\b(?![-_])/],
  ["Pyright", /^pyrightconfig\.json$/, /^\[tool\.pyright/m],
  ["golangci-lint", /^\.golangci\./, /\bgolangci-lint\b/],
  ["Staticcheck", /^staticcheck\.conf$/, /\bstaticcheck\b/],
  ["go vet", null, /\bgo vet\b/],
  ["Clippy", /^\.?clippy\.toml$/, /\bcargo (\+\w+ )?clippy\b|lints\.clippy/],
  ["rustfmt", /^\.?rustfmt\.toml$/, /\bcargo (\+\w+ )?fmt\b/],
  ["Checkstyle", /^checkstyle\.xml$/, /\bcheckstyle\b/],
  ["SpotBugs", null, /\bspotbugs\b/],
  ["PMD", null, /maven-pmd-plugin/],
  ["Spotless", null, /\bspotless/],
  ["detekt", /^detekt(-config)?\.ya?ml$/, /\bdetekt\b/],
  ["ktlint", null, /\bktlint/],
  ["StyleCop", /^stylecop\.json$/, /\bStyleCop\.Analyzers/],
  ["dotnet format", null, /\bdotnet format\b/],
  ["RuboCop", /^\.rubocop\.yml$/, /\brubocop\b/],
  ["Standard Ruby", /^\.standard\.yml$/],
  ["PHPStan", /^phpstan(\.dist)?\.neon/, /\bphpstan\/phpstan"/],
  ["Psalm", /^psalm\.xml/],
  ["PHP_CodeSniffer", /^\.?phpcs\.xml/],
  ["PHP CS Fixer", /^\.php[-_]cs/],
  ["clang-tidy", /^\.clang-tidy$/],
  ["clang-format", /^\.clang-format$/],
  ["Cppcheck", null, /\bcppcheck\b/],
  ["SwiftLint", /^\.swiftlint\.ya?ml$/],
  ["SwiftFormat", /^\.swiftformat$/],
  ["swift-format", /^\.swift-format$/],
  ["Credo", /^\.credo\.exs$/, /\{:credo,/],
  ["Dialyzer", null, /\{:dialyxir,/],
  ["mix format", /^\.formatter\.exs$/],
  ["zig fmt", null, /\bzig fmt\b/],
  ["flutter_lints", null, /\bpackage:flutter_lints\//],
  ["very_good_analysis", null, /\bpackage:very_good_analysis\//],
  ["the Dart analyzer", /^analysis_options\.yaml$/, /\b(dart|flutter) analyze\b/],
  ["lintr", /^\.lintr(\.R)?$/, /\blintr\b/],
  ["styler", null, /\bstyler::/],
  ["Air", /^air\.toml$/],
  ["HLint", /^\.hlint\.ya?ml$/, /\bhlint\b/],
  ["Fourmolu", /^fourmolu\.yaml$/, /\bfourmolu\b/],
  ["Ormolu", null, /\bormolu\b/],
  ["stylish-haskell", /^\.stylish-haskell\.ya?ml$/],
  ["TFLint", /^\.tflint\.hcl$/, /(\b|_)tflint\b/],
  ["terraform fmt", null, /\b(terraform|tofu)[ _]fmt\b/],
  ["tfsec", null, /(\b|_)tfsec\b/],
  ["Checkov", /^\.checkov\.ya?ml$/, /(\b|_)checkov\b/],
  ["shfmt", null, /\bshfmt\b/],
  ["ShellCheck", /^\.shellcheckrc$/, /\bshellcheck\b/],
  ["pre-commit", /^\.pre-commit-config\.yaml$/],
];

const SHARED_FILE =
  /^(analysis_options\.yaml|tox\.ini|\.?pytest\.ini|noxfile\.py|Makefile|[jJ]ustfile|Rakefile|(jest|vitest|vite)\.config\.\w+|phpunit\.xml(\.dist)?|Directory\.\w+\.props|\.pre-commit-config\.yaml|\.coveragerc|\.(nyc|c8)rc(\.json)?|\.simplecov|(spec|test)_helper\.rb)$/;

const MINIMUM = [
  /\b(?:fail[-_]under(?:-lines)?|minimum_coverage)["']?[ =:(]{1,4}(?:line: )?(\d+(?:\.\d+)?)/,
  /\b(?:coverageThreshold|thresholds|check-coverage)\b[\s\S]{0,200}?\blines["']?[ :=]{1,3}(\d+(?:\.\d+)?)/,
];

export function configuresTools(path: string): boolean {
  const name = basename(path);
  return SHARED_FILE.test(name) || [...COVERAGE, ...LINT].some(([, file]) => file?.test(name));
}

function withoutComments(text: string): string {
  return text
    .replace(/<!--[\s\S]*?(?:-->|$)/g, (comment) => comment.replace(/[^\n]+/g, ""))
    .replace(/(?:^|[ \t])(?:#|\/\/).*/gm, "");
}

function findTools(table: Signs[], texts: Texts, shared: Texts): Tool[] {
  return table.flatMap(([name, file, mention]) => {
    for (const [path, text] of texts) if (file?.test(basename(path))) return [{ name, ...wholeFile(path, text) }];
    for (const [path, text] of shared) {
      const match = mention?.exec(text);
      if (match) return [{ name, ...lineAround(path, text, match.index) }];
    }
    return [];
  });
}

function findMinimum(shared: Texts): Coverage["minimum"] {
  for (const [path, text] of shared) {
    for (const pattern of MINIMUM) {
      const match = pattern.exec(text);
      const percent = Number(match?.[1]);
      if (match && percent > 0 && percent <= 100)
        return { percent, ...lineAround(path, text, match.index + match[0].length - 1) };
    }
  }
  return null;
}

/** `isShared` names the further files in which any tool may be set up: manifests and CI. */
export function findCoverageAndLint(
  texts: Texts,
  isShared: (path: string) => boolean,
): { coverage: Coverage; lint: Tool[] } {
  const shared: Texts = new Map();
  for (const [path, text] of texts) {
    if (isShared(path) || SHARED_FILE.test(basename(path))) shared.set(path, withoutComments(text));
  }
  return {
    coverage: { tools: findTools(COVERAGE, texts, shared), minimum: findMinimum(shared) },
    lint: findTools(LINT, texts, shared),
  };
}
