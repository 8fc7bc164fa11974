/** Facts as sentences. The model, a visitor without it and `doorman facts` all get the same ones. */
import type { Place } from "../git.ts";
import type { Role } from "../history/history.ts";
import type { CiStep, Purpose } from "./ci.ts";
import type { Facts } from "./facts.ts";
import { quotable } from "./text.ts";
import type { Tool } from "./tools.ts";

export type Topic =
  "summary" | "languages" | "tests" | "ci" | "coverage" | "lint" | "dependencies" | "licence" | "layout" | "activity";

/** Gives the reference to some lines. */
export type Cite = (place: Place) => string;

type Statements = Partial<Record<Topic, string>>;

interface Subject {
  /** What the sentences call the repository. */
  name: string;
  /** The same, where a count or a share might be taken for the owner's. */
  whole: string;
  facts: Facts;
  cite: Cite;
  /** How much a list may hold, from 1 to 3. */
  room: number;
}

/** Every question pays for these sentences, so lists shrink until they fit. */
const MAX_CHARACTERS = 900;

const ACTIVITIES: [Purpose, string][] = [
  ["coverage", "measures coverage"],
  ["lint", "lints"],
  ["build", "builds"],
  ["release", "publishes"],
];

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function listed(items: string[], limit: number = items.length): string {
  const shown = items.length > limit + 1 ? [...items.slice(0, limit), `${items.length - limit} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}

/** Names the tools, and cites as many as there is room for. */
function tools(found: Tool[], { cite, room }: Subject): string {
  return listed(
    found.map((tool, index) => (index < room ? `${tool.name} (${cite(tool)})` : tool.name)),
    room + 2,
  );
}

function stepFor(purpose: Purpose, { ci }: Facts): CiStep | undefined {
  return ci.flatMap(({ runs }) => runs).find(({ purposes }) => purposes.includes(purpose));
}

function languages({ whole: name, facts, room }: Subject): string {
  const shares = facts.languages
    .filter(({ percent }) => percent >= 0.1)
    .map(({ name, percent }) => `${name} (${percent}%)`);
  return shares.length > 0
    ? `${name} is written in ${listed(shares, room + 2)}.`
    : `${name} is in no language that I know.`;
}

function tests({ whole: name, facts, cite, room }: Subject): string {
  const { count, files, frameworks, examples, uncounted } = facts.tests;
  const [unknown] = uncounted;
  const lookalikes = unknown && counted(unknown.files, `${unknown.language} test file`);
  if (count === null) {
    return unknown
      ? `I could not count the tests of ${name}: it has ${lookalikes}, in no framework that I know (${cite(unknown.example)}).`
      : `I could not count the tests of ${name}: I found none in a framework that I know.`;
  }
  const using = frameworks.length > 0 ? `, using ${listed(frameworks, 3)}` : "";
  // A stray script among many counted files is a helper, not a second suite.
  const besides = unknown && unknown.files * 4 >= files ? ` I could not count its ${lookalikes}.` : "";
  const references = examples
    .slice(0, room > 2 ? 2 : 1)
    .map(cite)
    .join(" and ");
  return `${name} declares ${counted(count, "test")} in ${counted(files, "file")}${using}.${besides} See ${references}.`;
}

function ci({ name, facts, cite, room }: Subject): string {
  const [main] = facts.ci;
  if (!main) return `I found no CI configuration in ${name}.`;
  const step = stepFor("tests", facts);
  const systems = [...new Set(facts.ci.map(({ system }) => system))];
  const others = systems.length > 1 ? ` It also has ${listed(systems.slice(1), 2)}.` : "";
  const activities = (where: (step: CiStep) => boolean): string =>
    listed(
      ACTIVITIES.flatMap(([purpose, words]) => {
        const found = stepFor(purpose, facts);
        return found && where(found) ? [words] : [];
      }),
    );
  const also = (words: string): string => words && ` CI also ${words}.`;
  if (!step) {
    const [here, elsewhere] = [
      activities(({ path }) => path === main.path),
      activities(({ path }) => path !== main.path),
    ];
    return `${name} uses ${main.system} (${cite(main)})${here && `, which ${here}`}.${also(elsewhere)} I recognised no test step.${others}`;
  }
  const command = quotable(step.command, 20 + 20 * room);
  return `${name} runs its tests in ${main.system} with "${command}" (${cite(step)}).${also(activities(() => true))}${others}`;
}

function coverage(subject: Subject): string {
  const { name, facts, cite } = subject;
  const { tools: found, minimum } = facts.coverage;
  const step = stepFor("coverage", facts);
  const required = minimum ? `, and requires ${minimum.percent}% (${cite(minimum)})` : "";
  if (found.length > 0) return `${name} has coverage set up with ${tools(found, subject)}${required}.`;
  return step
    ? `${name} measures coverage in CI (${cite(step)})${required}.`
    : `I found no coverage configuration in ${name}.`;
}

function lint(subject: Subject): string {
  const { name, facts, cite } = subject;
  const step = stepFor("lint", facts);
  if (facts.lint.length > 0) return `${name} checks its code with ${tools(facts.lint, subject)}.`;
  return step ? `${name} is linted in CI (${cite(step)}).` : `I found no lint configuration in ${name}.`;
}

function dependencies({ name, facts, cite, room }: Subject): string {
  // Beside the main manifest there is often a small one for tools in another language.
  const manifests = facts.dependencies.toSorted(
    (a, b) => a.path.split("/").length - b.path.split("/").length || b.runtime.length - a.runtime.length,
  );
  const main = manifests.find(({ runtime }) => runtime.length > 0) ?? manifests[0];
  if (!main) return `I found no list of dependencies in ${name}.`;
  if (!main.readable) return `I could not read the dependencies of ${name} (${cite(main)}).`;
  const runtime = new Set(manifests.flatMap((manifest) => manifest.runtime));
  const development = new Set(
    manifests.flatMap((manifest) => manifest.development).filter((name) => !runtime.has(name)),
  );
  const besides = development.size > 0 ? `, and ${development.size} for development` : "";
  if (runtime.size === 0) return `I found no runtime dependency in ${name}${besides} (${cite(main)}).`;
  const names = [...runtime].map((name) => name.replace(/^github\.com\//, ""));
  const plus = development.size > 0 ? `, plus ${development.size} for development` : "";
  return `${name} depends on ${listed(names, 2 * room)}${plus} (${cite(main)}).`;
}

function licence({ name, facts, cite, room }: Subject): string {
  const [first] = facts.licences;
  if (!first) return `I found no licence in ${name}.`;
  if (!first.name) return `${name} has a licence that I do not recognise (${cite(first)}).`;
  const names = facts.licences.map((licence, index) =>
    index < room ? `${licence.name} (${cite(licence)})` : `${licence.name}`,
  );
  return `${name} is licensed under ${listed(names, 3)}.`;
}

function layout({ whole: name, facts, room }: Subject): string {
  const folders = facts.layout.folders.slice(0, 2 * room).map(({ name, files }) => `${files} in ${name}/`);
  return `${name} has ${counted(facts.layout.files, "file")} of its own${folders.length > 0 ? `, with ${listed(folders)}` : ""}.`;
}

function statements(subject: Subject): Statements {
  return {
    languages: languages(subject),
    tests: tests(subject),
    ci: ci(subject),
    coverage: coverage(subject),
    lint: lint(subject),
    dependencies: dependencies(subject),
    licence: licence(subject),
    layout: layout(subject),
    activity: `${subject.name} was last changed on ${subject.facts.committedOn}.`,
  };
}

/**
 * One line for each topic; `summary` only if the README has one. With a role that does not make the repository the
 * owner's work, every sentence speaks of the project.
 */
export function describe(given: string, facts: Facts, cite: Cite, role?: Role): Statements {
  const isShared = role === "contributor" || role === "unknown";
  const [name, whole] = isShared ? [`the ${given} project`, `the ${given} project as a whole`] : [given, given];
  // Drafts have their own references, since `cite` records each one as shown.
  const draft: Cite = ({ path, startLine, endLine }) => `${path}:${startLine}-${endLine}`;
  const fits = (room: number): boolean =>
    Object.values(statements({ name, whole, facts, cite: draft, room })).join("\n").length <= MAX_CHARACTERS;
  const { summary } = facts;
  const said = {
    ...(summary && { summary: `The README of ${name} says: "${summary.text}" (${cite(summary)}).` }),
    ...statements({ name, whole, facts, cite, room: [3, 2].find(fits) ?? 1 }),
  };
  if (!isShared) return said;
  return Object.fromEntries(Object.entries(said).map(([topic, line]) => [topic, line.replace(/^the /, "The ")]));
}
