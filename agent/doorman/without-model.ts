import { Evidence } from "./evidence.ts";
import { findExcerpts, type Knowledge, mentioned, mirrorsFor } from "./knowledge.ts";
import { contactStatement, factStatements, projectStatement } from "./statements.ts";

const MAX_LINES = 8;

const ABOUT_LANGUAGES = /\b(languages?|written in|stack)\b/i;
const ABOUT_TESTS = /\b(test(s|ed|ing)?|coverage|specs?)\b/i;
const ABOUT_CI = /\b(ci|continuous|pipelines?|workflows?)\b/i;
const ABOUT_CONTACT = /\b(contact|e-?mail|in touch|reach (her|him|them|out)|phone|hire|(book|schedule) a)\b/i;
const ABOUT_PROJECTS = /\b(projects|portfolio|(has|have) \S+ (built|made|worked))\b/i;
const ABOUT_ONE = /\b(tell me|what is|what's|describe)\b/i;

/** Serves the keyless demo, a spent budget and an unreachable office alike. */
export async function answerWithoutModel(question: string, { profile, mirrors }: Knowledge): Promise<string[]> {
  const evidence = new Evidence(mirrors);
  const subjects = mirrorsFor(question, mirrors).map((mirror) => factStatements(mirror, evidence));
  const lines: string[] = [];
  if (ABOUT_LANGUAGES.test(question)) lines.push(...subjects.flatMap(({ languages }) => languages ?? []));
  if (ABOUT_TESTS.test(question)) lines.push(...subjects.flatMap(({ tests }) => tests ?? []));
  if (ABOUT_TESTS.test(question) || ABOUT_CI.test(question)) {
    lines.push(...subjects.flatMap(({ ci }) => ci ?? []));
  }
  if (ABOUT_CONTACT.test(question)) lines.push(contactStatement(profile));
  if (lines.length === 0 && ABOUT_PROJECTS.test(question)) lines.push(...profile.projects.map(projectStatement));
  if (lines.length === 0 && ABOUT_ONE.test(question)) {
    lines.push(...mentioned(question, profile.projects).map(projectStatement));
  }
  if (lines.length === 0) {
    const excerpts = await findExcerpts(question, mirrors);
    if (excerpts.length === 0) return ["I can't answer that. Try languages, tests, CI, projects or contact details."];
    lines.push("I can't explain that, but these lines match your words best:");
    lines.push(...excerpts.map(({ mirror, hit }) => evidence.cite(mirror, hit)));
  }
  if (lines.length > MAX_LINES)
    lines.splice(MAX_LINES, lines.length, "There is more. Name a project to narrow it down.");
  return lines.map((line) => evidence.check(line).text);
}
