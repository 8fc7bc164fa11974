/** All that is known without reading a file. Every call to a model starts with it, and without one it is quoted. */
import { statSync } from "node:fs";
import { type Catalog, type Contribution, catalogFile, type Mirror, readCatalog } from "../indexer/catalog.ts";
import { describe, type Topic } from "../indexer/facts/statements.ts";
import { describeHistory } from "../indexer/history/statements.ts";
import { lengthOf } from "../profile/periods.ts";
import { contactDetails, type Passage, type Profile } from "../profile/profile.ts";
import { explain } from "../runtime/program.ts";
import { clip } from "../runtime/text.ts";
import { dayOf } from "../runtime/time.ts";
import { type Cited, historyReference, Places } from "./references.ts";

export type Statements = Partial<Record<"role" | "work" | "latest" | "description" | Topic, string>>;
export type Totals = Partial<Record<"career" | "commits" | "languages" | "tests", string>>;

export interface Dossier {
  profile: Profile;
  mirrors: Mirror[];
  contributions: Contribution[];
  today: string;
  /** For each repository, whether or not the text has room for them. */
  statements: Map<Mirror, Statements>;
  /** The lines that those cite. */
  places: Cited[];
  totals: Totals;
  /** What each `profile:` and `git:` reference opens. */
  passages: Map<string, string>;
  /** As a model reads it. */
  text: string;
}

export const REPOSITORIES_BYTES = 12_000;
const LISTED_CONTRIBUTIONS = 8;
const LOOK_EVERY_MS = 30_000;

function count(number: number): string {
  return number.toLocaleString("en-US");
}

function statementsOf(mirror: Mirror, { name: owner, projects }: Profile, places: Places): Statements {
  const { name, description, facts, history } = mirror;
  const cited = (sentence: string | undefined): string =>
    sentence?.replace(/\.?$/, ` (${historyReference(mirror)}).`) ?? "";
  const { role, work, latest } = describeHistory(name, history, owner);
  const all: Statements = {
    role: cited(role),
    description: description ? `${name}: ${description}` : "",
    work: cited(work),
    latest: cited(latest),
    ...describe(name, facts, (place) => places.cite(mirror, place), history.role),
  };
  // The owner's own words come before the README's.
  if (projects.some((project) => project.name === name && (project.summary ?? project.description))) delete all.summary;
  return Object.fromEntries(Object.entries(all).filter(([, statement]) => statement));
}

/** The sums that a visitor may ask for, since a model cannot be trusted to add. */
function totalsOf({ name, passages }: Profile, mirrors: Mirror[], today: string): Totals {
  const totals: Totals = {};
  const jobs = passages.flatMap(({ section, period }) => (section === "work" && period ? [period] : []));
  const [since] = jobs.map(({ start }) => start).sort();
  if (since) totals.career = `The dated jobs in ${name}'s profile come to ${lengthOf(jobs, today)}, from ${since} on.`;

  const known = mirrors.filter(({ history }) => history.role !== "unknown");
  const commits = known.reduce((sum, { history }) => sum + history.ownCommits, 0);
  if (known.length > 1) totals.commits = `${name} has ${count(commits)} commits in ${known.length} repositories.`;
  const touched = new Map<string, number>();
  for (const { name, commits } of known.flatMap(({ history }) => history.languages))
    touched.set(name, (touched.get(name) ?? 0) + commits);
  const languages = [...touched].sort((a, b) => b[1] - a[1]).slice(0, 12);
  const listed = languages.map(([language, commits]) => `${language} (${count(commits)})`).join(", ");
  if (listed) totals.languages = `Counted in commits, ${name} has worked in ${listed}.`;

  const tested = known.filter(({ history, facts }) => history.role !== "contributor" && facts.tests.count);
  const tests = tested.reduce((sum, { facts }) => sum + (facts.tests.count ?? 0), 0);
  if (tested.length > 1)
    totals.tests = `${tested.length} repositories of which ${name} is the author or main author declare ${count(tests)} tests in all.`;
  return totals;
}

/** With its length, if it has dates. */
export function passageText({ text, period }: Passage, today: string): string {
  return period ? `${text} [${lengthOf([period], today)}${period.end ? "" : " so far"}]` : text;
}

function profileText({ passages }: Profile, today: string): string[] {
  return passages.flatMap((passage, at) => {
    const headingOf = (of: Passage | undefined): string | undefined =>
      of?.section === "answers" ? `The owner's answer to: ${of.headings[0]}` : of?.headings.join(" > ");
    const heading = headingOf(passage) === headingOf(passages[at - 1]) ? [] : [`## ${headingOf(passage)}`];
    return [...heading, `(${passage.reference}) ${passageText(passage, today)}`];
  });
}

export function contributionText({ repository, title, url, mergedOn }: Contribution): string {
  return `${repository}, merged ${mergedOn}: "${clip(title, 100)}" ${url}`;
}

/** Each has its share of what is left once all that follow it have their line. */
function repositoriesText(statements: Dossier["statements"], room: number): string[] {
  const bytes = (text: string): number => Buffer.byteLength(text) + 1;
  const forms = [...statements].map(([{ name, facts, history, webUrl }, all]) => ({
    whole: [`## ${name}${webUrl ? ` ${webUrl}` : ""}`, ...Object.values(all)].join("\n"),
    line: `- ${name} (${facts.languages[0]?.name ?? "no code"}): the owner's role is ${history.role}${history.role === "unknown" ? "" : `, ${count(history.ownCommits)} of ${count(history.commits)} commits`}`,
  }));
  const rest = "## More repositories, of which the facts tool tells the rest";
  let left = room - bytes(rest) - forms.reduce((sum, { line }) => sum + bytes(line), 0);
  const shrunkFrom = forms.findIndex(({ whole, line }) => {
    left -= bytes(whole) - bytes(line);
    return left < 0;
  });
  if (shrunkFrom < 0) return forms.map(({ whole }) => whole);
  return [
    ...forms.slice(0, shrunkFrom).map(({ whole }) => whole),
    rest,
    ...forms.slice(shrunkFrom).map(({ line }) => line),
  ];
}

export function assembleDossier(
  profile: Profile,
  { mirrors, contributions }: Pick<Catalog, "mirrors" | "contributions">,
  today: string,
): Dossier {
  const places = new Places(mirrors);
  const statements = new Map(mirrors.map((mirror) => [mirror, statementsOf(mirror, profile, places)]));
  const totals = totalsOf(profile, mirrors, today);
  const passages = new Map(
    profile.passages.map(({ reference, headings, text }) => [reference, `${headings.at(-1)}\n${text}`]),
  );
  for (const mirror of mirrors) {
    const history = Object.values(describeHistory(mirror.name, mirror.history, profile.name));
    passages.set(historyReference(mirror), [`What git records of ${mirror.name}`, ...history].join("\n"));
  }
  const merged = contributions.slice(0, LISTED_CONTRIBUTIONS).map(contributionText);
  if (merged.length > 0)
    merged.unshift("# The latest of the owner's pull requests that other people's projects merged");
  const text = [
    `Today is ${today}.`,
    `# The profile, in the words of its owner, ${profile.name}`,
    ...profileText(profile, today),
    ...(Object.keys(totals).length > 0 ? ["# Totals", ...Object.values(totals)] : []),
    ...merged,
    mirrors.length > 0 ? "# Repositories, as computed from their files and history" : "# There are no repositories",
    ...repositoriesText(statements, REPOSITORIES_BYTES - Buffer.byteLength(merged.join("\n"))),
  ].join("\n");
  return { profile, mirrors, contributions, today, statements, places: places.all, totals, passages, text };
}

export function contactStatement(profile: Profile): string {
  const details = contactDetails(profile);
  if (details.length === 0) return `${profile.name} has given me no contact details.`;
  return `You can reach ${profile.name} at ${details.join(" or ")}`;
}

/** Gives the same dossier until the day, the profile or the catalog changes, and passes on the indexer's problems. */
export function watchDossier(profile: () => Profile, folder: string, report: (problem: string) => void): () => Dossier {
  let catalog: Pick<Catalog, "mirrors" | "contributions"> = { mirrors: [], contributions: [] };
  let dossier = assembleDossier(profile(), catalog, dayOf(Date.now()));
  let readAsOf: number | undefined;
  const latest = (): Dossier => {
    const today = dayOf(Date.now());
    try {
      const changedAt = statSync(catalogFile(folder), { throwIfNoEntry: false })?.mtimeMs;
      if (changedAt !== readAsOf) {
        readAsOf = changedAt;
        const read = readCatalog(folder);
        read.problems.forEach(report);
        // The indexer writes the file at every refresh, and mostly says the same.
        const { mirrors, contributions } = read;
        if (JSON.stringify({ mirrors, contributions }) !== JSON.stringify(catalog)) {
          dossier = assembleDossier(profile(), read, today);
          catalog = { mirrors, contributions };
        }
      }
    } catch (error) {
      // That must neither end the process nor every answer: the last good catalog serves.
      report(`Could not read the list of repositories: ${explain(error)}`);
    }
    if (dossier.today !== today || dossier.profile !== profile()) dossier = assembleDossier(profile(), catalog, today);
    return dossier;
  };
  setInterval(latest, LOOK_EVERY_MS).unref();
  return latest;
}
