import { lineAt, linesOf, type Place } from "../git.ts";
import { DIALECTS, type Dialect, looksLikeTest } from "./dialects.ts";
import { isProgrammingLanguage } from "./languages.ts";
import { opening, ranked } from "./text.ts";

export interface Tests {
  /** Cases as declared: one that runs over a table counts once. Null when none could be counted. */
  count: number | null;
  /** Files that hold a counted case. */
  files: number;
  /** The one with the most cases first. */
  frameworks: string[];
  /** The whole of the first case in each of the files that hold the most. */
  examples: Place[];
  /** Files that look like tests, in languages where no case was recognised. */
  uncounted: { language: string; files: number; example: Place }[];
}

export interface TestFile {
  language: string;
  count: number;
  first: Place;
  framework?: string;
  dialect?: Dialect;
  /** Frameworks that it cannot be written for. */
  unlike?: string[];
}

/** Files that tests read. What they declare is never run. */
export const FIXTURE = /(^|\/)(_{0,2}(test[-_]?)?fixtures?_{0,2}|test[-_]?data|__snapshots__|test\/resources)\//i;

/** One for each of the cases that Android Studio, Xcode and React Native put into a new project. */
const STUB =
  /\baddition_isCorrect\(|\buseAppContext\(|This is an example of a (?:functional|performance) test case|UI tests must launch the application|This measures how long it takes to launch|Insert steps here to perform after app launch|Write your test here and use APIs like/g;

function matching(signs: Record<string, RegExp> | undefined, text: string): string[] {
  return Object.entries(signs ?? {}).flatMap(([name, sign]) => (sign.test(text) ? [name] : []));
}

const MAX_CASE_LINES = 200;
/** An annotation or a type signature, which the test itself follows. */
const PRELUDE = /^\s*(?:@(?!test )|#?\[|\w+ ::)(?!.*\b(?:fn|fun|func|void|function|Task)\b)/;

/** The lines of the case that is declared at an offset: until its brackets are closed and its indentation ends. */
function wholeCase(path: string, text: string, code: string, offset: number): Place {
  // In C, what declares a case may only be the line that registers its function.
  const registered = /^(?:\w*RUN_TEST|mu_run_test|cmocka_unit_test\w*)\((\w+)/.exec(
    code.slice(offset, offset + 200),
  )?.[1];
  const defined = registered ? code.search(new RegExp(`\\b${registered} ?\\([^()]*\\)\\s*\\{`)) : -1;
  const startLine = lineAt(code, defined >= 0 ? defined : offset);
  const [lines = [], written = []] = [code, text].map((all) =>
    linesOf(all).slice(startLine - 1, startLine - 1 + MAX_CASE_LINES),
  );
  const indentOf = (at: number): number => (written[at] ?? "").search(/\S/);
  let [last, depth, isPrelude] = [0, 0, true];
  for (const [at, line] of lines.entries()) {
    if (!line.trim()) continue;
    const followsString = !written[at]?.startsWith(line.slice(0, line.search(/\S/) + 1));
    const isInside = isPrelude || depth > 0 || followsString || indentOf(at) > indentOf(0);
    const belongs = indentOf(at) === indentOf(0) && last > 0 && /^\s*(?:end|rescue|ensure)\b/.test(line);
    if (!isInside && !belongs && !/^\s*\{/.test(line)) break;
    last = at;
    if (depth === 0) isPrelude &&= PRELUDE.test(line);
    depth += line.split(/[([{]/).length - line.split(/[)\]}]/).length;
  }
  return { path, startLine, endLine: startLine + last };
}

/** Undefined for a file that neither declares a test nor looks as if it should. */
export function readTests(path: string, language: string, text: string): TestFile | undefined {
  if (FIXTURE.test(path) || !isProgrammingLanguage(language)) return undefined;
  const dialect = DIALECTS.find(({ languages }) => languages.includes(language));
  if (dialect?.worthReading(path, text)) {
    const code = dialect.strip(text);
    const cases = dialect.find({ path, text, code }).sort((a, b) => a - b);
    if (cases[0] !== undefined) {
      if (cases.length <= (text.match(STUB)?.length ?? 0)) return undefined;
      const [[framework], unlike] = [matching(dialect.frameworks, text), matching(dialect.unlike, text)];
      return {
        language,
        count: cases.length,
        first: wholeCase(path, text, code, cases[0]),
        framework,
        dialect,
        unlike,
      };
    }
  }
  return looksLikeTest(path) && text ? { language, count: 0, first: opening(path, text), dialect } : undefined;
}

export function sumTests(files: TestFile[], manifests: string): Tests {
  const counted = files.filter(({ count }) => count > 0).sort((a, b) => b.count - a.count);
  const installed = new Map(DIALECTS.map((dialect) => [dialect, matching(dialect.installed, manifests)]));
  const frameworks = counted.flatMap(({ framework, dialect, count, unlike }): [string, number][] => {
    const name = framework ?? (dialect && installed.get(dialect)?.find((name) => !unlike?.includes(name)));
    return name ? [[name, count]] : [];
  });
  const understood = new Set(counted.map(({ dialect }) => dialect));
  const others = files.filter(({ dialect }) => !understood.has(dialect));
  return {
    count: counted.length > 0 ? counted.reduce((sum, { count }) => sum + count, 0) : null,
    files: counted.length,
    frameworks: ranked(frameworks).map(([name]) => name),
    examples: counted.slice(0, 2).map(({ first }) => first),
    uncounted: ranked(others.map(({ language }) => [language, 1])).map(([language, files]) => ({
      language,
      files,
      example: (others.find((file) => file.language === language) as TestFile).first,
    })),
  };
}
