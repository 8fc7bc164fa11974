import { languageOf } from "../facts/languages.ts";

interface Role {
  path: RegExp;
  /** A question that matches wants such files, and they lose nothing. */
  askedFor: RegExp;
}

/** Files that talk about the code, and so repeat its words, without being it. The first that matches counts. */
const ROLES: Role[] = [
  {
    path: /(^|\/)(change(log|s)|history|news|releases?([-_]?notes)?|whats[-_]?new)(\/|(\.(md|rst|txt))?$)/i,
    askedFor: /\b(change ?log|release[sd]?)\b/i,
  },
  {
    path: /(^|\/)(tests?|testing|testdata|specs?|__tests__|fixtures|e2e)\/|(^|\/)(test_|conftest\.|tests?\.)|[._-](test|spec)\.\w+$|Tests?\.\w+$/,
    askedFor: /\b[Tt]est|[a-z]Test|_test|\b(fixture|mock)/,
  },
  {
    path: /(^|\/)(examples?|samples?|demos?|tutorials?|bench(es|marks?)?)\//i,
    askedFor: /\b(example|sample|demo|tutorial|benchmark)s?\b/i,
  },
  {
    path: /(^|\/)(docs?|documentation)\/|\.(mdx?|rst|txt|adoc)$|(^|\/)(README|LICENSE|COPYING)$/i,
    askedFor: /\b(docs?|document(ation|ed)?|readme|manual|guide|licen[cs]e)\b/i,
  },
];

const SUPPORTING = 0.5;
const NOT_CODE = 0.7;

/** The share of its score that a file keeps for what it is. */
export function standingFor(question: string): (path: string) => number {
  const wanted = new Set(ROLES.filter(({ askedFor }) => askedFor.test(question)));
  return (path) => {
    const role = ROLES.find((role) => role.path.test(path));
    if (role) return wanted.has(role) ? 1 : SUPPORTING;
    return languageOf(path) ? 1 : NOT_CODE;
  };
}
