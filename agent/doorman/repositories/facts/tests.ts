import type { Place } from "../place.ts";
import { DIALECTS, type Dialect, looksLikeTest } from "./dialects.ts";
import { isProgrammingLanguage } from "./languages.ts";
import { lineAround, lineOf, ranked } from "./text.ts";

export interface Tests {
  /** Cases as declared: one that runs over a table counts once. Null when none could be counted. */
  count: number | null;
  /** Files that hold a counted case. */
  files: number;
  /** The one with the most cases first. */
  frameworks: string[];
  /** The first case in each of the files that hold the most. */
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
}

/** Files that tests read. What they declare is never run. */
export const FIXTURE = /(^|\/)(_{0,2}(test[-_]?)?fixtures?_{0,2}|test[-_]?data|__snapshots__|test\/resources)\//i;

function firstMatch(signs: Record<string, RegExp> | undefined, text: string): string | undefined {
  return Object.entries(signs ?? {}).find(([, sign]) => sign.test(text))?.[0];
}

/** Undefined for a file that neither declares a test nor looks as if it should. */
export function readTests(path: string, language: string, text: string): TestFile | undefined {
  if (FIXTURE.test(path) || !isProgrammingLanguage(language)) return undefined;
  const dialect = DIALECTS.find(({ languages }) => languages.includes(language));
  if (dialect?.worthReading(path, text)) {
    const code = dialect.strip(text);
    const cases = dialect.find({ path, text, code }).sort((a, b) => a - b);
    if (cases[0] !== undefined) {
      const framework = firstMatch(dialect.frameworks, text);
      return { language, count: cases.length, first: lineAround(path, code, cases[0]), framework, dialect };
    }
  }
  return looksLikeTest(path) && text ? { language, count: 0, first: lineOf(path, 1), dialect } : undefined;
}

export function sumTests(files: TestFile[], manifests: string): Tests {
  const counted = files.filter(({ count }) => count > 0).sort((a, b) => b.count - a.count);
  const installed = new Map(DIALECTS.map((dialect) => [dialect, firstMatch(dialect.installed, manifests)]));
  const frameworks = counted.flatMap(({ framework, dialect, count }): [string, number][] => {
    const name = framework ?? (dialect && installed.get(dialect));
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
