import { languageOf } from "../facts/languages.ts";

interface Role {
  path: RegExp;
  /** Phrases where one word would mislead: "release" is also said of a lock, and "document" of a parser's input. */
  askedFor: RegExp;
  whenAskedFor: number;
}

/** Files that talk about the code, and so repeat its words, without being it. The first that matches counts. */
const ROLES: Role[] = [
  {
    path: /(^|\/)(change(log|s)|history|news|releases?([-_]?notes)?|whats[-_]?new)(\/|(\.(md|rst|txt))?$)/i,
    askedFor: /\b(change ?log|release notes|(which|what|last|latest) (release|version))\b/i,
    whenAskedFor: 1.5,
  },
  {
    path: /(^|\/)(tests?|testing|testdata|specs?|__tests__|fixtures|e2e)\/|(^|\/)(test_|conftest\.|tests?\.)|[._-](test|spec)\.\w+$|Tests?\.\w+$/,
    askedFor: /\b[Tt]est|[a-z]Test|_test|\b(fixture|mock)/,
    // A question about a test is as often about the code that it tests.
    whenAskedFor: 1,
  },
  {
    path: /(^|\/)(examples?|samples?|demos?|tutorials?|bench(es|marks?)?)\//i,
    askedFor: /\b((?<!for )example|sample code|demo|tutorial|benchmark)s?\b/i,
    whenAskedFor: 1,
  },
  {
    path: /(^|\/)(docs?|documentation)\/.*\.(html?|css|js)$|\.(mdx?|rst|txt|adoc)$|(^|\/)(README|LICENSE|COPYING)$/i,
    askedFor:
      /\b(readme|licen[cs]e|(the|her|his|their|any) (docs|documentation|manual|guide)(?=\s*(\?|,|$)| (says?|on|about|for)\b))/i,
    whenAskedFor: 1.5,
  },
];

const SUPPORTING = 0.5;
const NOT_CODE = 0.7;

/** The factor on a file's score for what it is. */
export function standingFor(question: string): (path: string) => number {
  const wanted = new Set(ROLES.filter(({ askedFor }) => askedFor.test(question)));
  return (path) => {
    const role = ROLES.find((role) => role.path.test(path));
    if (role) return wanted.has(role) ? role.whenAskedFor : SUPPORTING;
    return languageOf(path) ? 1 : NOT_CODE;
  };
}
