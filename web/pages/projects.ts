/** The home page's projects and contributions. Each says whose work it is. */
import type { Catalog, Contribution, Mirror } from "../../agent/indexer/catalog.ts";
import type { Project } from "../../agent/profile/profile.ts";
import { identityOf } from "../../agent/profile/repository.ts";
import { type Content, type Html, html, joined, link } from "../html.ts";
import { counted, dated, detailsOf, namesOf, span, whenOf } from "./entries.ts";
import { languageBar, sparkline } from "./plots.ts";

/** Repositories that the profile does not describe fill the cards up to this. The rest are only named. */
const CARDS = 12;
const CONTRIBUTIONS = 8;

export type Work = Pick<Catalog, "mirrors" | "contributions">;

export interface Listed {
  project: Project;
  mirror: Mirror | undefined;
  /** Whether the profile describes it. */
  chosen: boolean;
}

export function pathOf({ name }: Mirror): string {
  return `projects/${name}/`;
}

export function isOwn({ history }: Mirror): boolean {
  return history.role === "author" || history.role === "main author";
}

/** The profile's projects, each with the repository that has its address or name; then the other repositories. */
export function listProjects(projects: Project[], mirrors: Mirror[]): Listed[] {
  const chosen = projects.map((project) => ({
    project,
    mirror:
      mirrors.find(({ webUrl }) => webUrl && project.url && identityOf(webUrl) === identityOf(project.url)) ??
      mirrors.find(({ name }) => name.toLowerCase() === project.name.toLowerCase()),
    chosen: true,
  }));
  const others = mirrors.filter((mirror) => !chosen.some((listed) => listed.mirror === mirror));
  return [...chosen, ...others.map((mirror) => ({ project: { name: mirror.name }, mirror, chosen: false }))];
}

/** In the owner's words, or else the project's. */
export function summaryOf({ project, mirror }: Listed): string | undefined {
  return project.summary ?? project.description ?? (mirror?.description || mirror?.facts.summary?.text);
}

function shareOf({ history: { ownCommits, commits } }: Mirror): string {
  return `${ownCommits < commits ? `${ownCommits.toLocaleString("en")} of ` : ""}${counted(commits, "commit")}`;
}

/** Nothing, if git does not tell. */
export function roleLine(mirror: Mirror): Content {
  const { role, first, last } = mirror.history;
  const [from, to] = [first?.slice(0, 4), last?.slice(0, 4)];
  const years = from === to ? from : `${from}–${to?.slice(2)}`;
  const parts = [html`<b>${role}</b>`, shareOf(mirror), years];
  return role !== "unknown" && html`<p class="role">${parts.map((part) => part && html`<span>${part}</span> `)}</p>`;
}

export function testCount({ facts: { tests } }: Mirror): string | undefined {
  const count = tests.count && counted(tests.count, "test");
  return count ? count.replace(" ", tests.uncounted.length > 0 ? "+ " : " ") : undefined;
}

/** A contributor's card has their own commits alone. Facts that are not one person's are called the project's. */
function figures(mirror: Mirror): Content {
  const { history, facts } = mirror;
  if (history.role === "contributor") {
    const languages = history.languages.slice(0, 3).map(({ name }) => name);
    return languages.length > 0 && html`<p class="facts">Own commits in ${languages.join(", ")}</p>`;
  }
  const items = [testCount(mirror), facts.ci[0]?.system.replace(/^a CI /, "CI ")];
  const whose = history.role !== "author" && "The project: ";
  const line = items.some(Boolean) && html`<p class="facts">${whose}${joined(items, ", ")}</p>`;
  return html`<div class="figures">${languageBar(mirror)}${line}</div>`;
}

/** What the profile adds to a project's name and summary. */
export function ownWords(project: Project): Content {
  const aside = [...namesOf({ ...project, name: undefined }), whenOf(project)].filter(Boolean).join(" · ");
  const rest = { ...project, summary: undefined, description: project.summary && project.description };
  return [aside && html`<p class="aside">${aside}</p>`, detailsOf(rest)];
}

function card(listed: Listed): Html {
  const { project, mirror } = listed;
  const summary = summaryOf(listed);
  const title = mirror ? html`<a href="${pathOf(mirror)}">${project.name}</a>` : link(project.name, project.url);
  const words = html`<div class="prose">${summary && html`<p>${summary}</p>`}${ownWords(project)}</div>`;
  return html`<li><h3>${title}</h3>${mirror && [sparkline(mirror), roleLine(mirror)]}${words}${mirror && figures(mirror)}</li>`;
}

const isContribution = ({ mirror, chosen }: Listed): boolean => !chosen && mirror?.history.role === "contributor";

export function renderProjects(all: Listed[]): Content {
  const listed = all.filter((one) => !isContribution(one));
  const cards = listed.filter(({ chosen }, index) => chosen || index < CARDS);
  const named = listed
    .slice(cards.length)
    .map(({ mirror }) => mirror && html`<a href="${pathOf(mirror)}">${mirror.name}</a>`);
  return [
    cards.length > 0 && html`<ul class="projects">${cards.map(card)}</ul>`,
    named.length > 0 && html`<p class="more">Also ${joined(named, ", ")}.</p>`,
  ];
}

/** By project, the one with the most first. Each list has the latest first. */
export function byRepository(contributions: Contribution[]): [repository: string, merged: Contribution[]][] {
  return [...new Set(contributions.map(({ repository }) => repository))]
    .map((name): [string, Contribution[]] => [name, contributions.filter(({ repository }) => repository === name)])
    .sort((a, b) => b[1].length - a[1].length);
}

export function renderContributions(all: Listed[], contributions: Contribution[]): Content {
  const mirrored = all.filter(isContribution).flatMap((listed) => {
    const { mirror } = listed;
    if (!mirror) return [];
    const { first, last } = mirror.history;
    const title = html`<a href="${pathOf(mirror)}">${mirror.name}</a>`;
    const summary = detailsOf({ summary: summaryOf(listed) });
    return dated(first ? span(first, last) : "", title, `Contributor · ${shareOf(mirror)}`, summary);
  });
  const isMirrored = (repository: string): boolean =>
    all.some(({ mirror }) => mirror?.webUrl?.toLowerCase().endsWith(`/${repository.toLowerCase()}`));
  const projects = byRepository(contributions).filter(([repository]) => !isMirrored(repository));
  const merged = projects.slice(0, CONTRIBUTIONS).map(([repository, requests]) => {
    const [latest, earliest] = [requests[0], requests.at(-1)] as [Contribution, Contribution];
    const count = counted(requests.length, "merged pull request");
    const example = html`<p>${requests.length > 1 && "Latest: "}${link(latest.title, latest.url)}</p>`;
    return dated(span(earliest.mergedOn, latest.mergedOn), repository, count, example);
  });
  const rest = projects.length - merged.length;
  return [
    mirrored.length + merged.length > 0 && html`<div class="prose">${mirrored}${merged}</div>`,
    rest > 0 &&
      html`<p class="more">And ${counted(rest, "more project")}, listed in <a href="llms.txt">llms.txt</a>.</p>`,
  ];
}
