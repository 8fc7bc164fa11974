/** Facts as sentences. The model, a visitor without it and `doorman facts` all get the same ones. */
import type { Place } from "../place.ts";
import type { Facts } from "./facts.ts";

export type Topic =
  "languages" | "tests" | "ci" | "coverage" | "lint" | "dependencies" | "licence" | "layout" | "activity";

/** Gives the reference to some lines. */
export type Cite = (place: Place) => string;

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function languages(name: string, facts: Facts): string {
  const shares = facts.languages.slice(0, 5).map((language) => `${language.name} (${language.percent}%)`);
  return shares.length > 0 ? `${name} is written in ${shares.join(", ")}.` : `${name} is in no language that I know.`;
}

function tests(name: string, facts: Facts, cite: Cite): string {
  const { count, files, frameworks, examples } = facts.tests;
  if (count === null) return `I could not count the tests of ${name}: I found none in a framework that I know.`;
  const using = frameworks.length > 0 ? `, using ${frameworks.join(" and ")}` : "";
  const references = examples.map(cite).join(" and ");
  return `${name} declares ${counted(count, "test")} in ${counted(files, "file")}${using}. See ${references}.`;
}

function ci(name: string, facts: Facts, cite: Cite): string {
  const configs = facts.ci.slice(0, 2).map((config) => `${config.system} (${cite(config)})`);
  return configs.length > 0
    ? `${name} is checked by ${configs.join(" and ")}.`
    : `I found no CI configuration in ${name}.`;
}

/** One line for each topic that there is something to say about. */
export function describe(name: string, facts: Facts, cite: Cite): Partial<Record<Topic, string>> {
  return {
    languages: languages(name, facts),
    tests: tests(name, facts, cite),
    ci: ci(name, facts, cite),
    activity: `${name} was last changed on ${facts.committedOn}.`,
  };
}
