import { renameSync, writeFileSync } from "node:fs";
import { type Mirror, readCatalog } from "../agent/doorman/repositories/catalog.ts";
import type { Facts } from "../agent/doorman/repositories/facts/facts.ts";
import type { Project } from "../agent/profile/profile.ts";
import { type Content, type Html, html, link } from "./html.ts";

/** Repositories that the profile does not describe fill the list up to this. */
const LISTED = 12;
const LANGUAGES = 3;

function languageBar({ languages }: Facts): Content {
  const shown = languages.slice(0, LANGUAGES).filter(({ percent }) => percent >= 1);
  const startOf = (index: number): number => shown.slice(0, index).reduce((sum, { percent }) => sum + percent, 0);
  // Drawn in SVG, because the Content-Security-Policy allows no style attribute.
  const parts = shown.map(({ percent }, at) => html`<rect x="${startOf(at)}%" width="${percent}%" height="100%"/>`);
  const names = shown.map(({ name, percent }) => html`<li>${name} <span>${Math.round(percent)}%</span></li>`);
  return (
    shown.length > 0 && html`<svg class="bar" aria-hidden="true">${parts}</svg><ul class="languages">${names}</ul>`
  );
}

function figures({ tests, ci, licences, committedOn }: Facts): Html {
  const rows = Object.entries({
    Tests: tests.count && `${tests.uncounted.length > 0 ? "≥ " : ""}${tests.count.toLocaleString("en")}`,
    CI: ci[0]?.system.replace(/^a CI /, ""),
    Licence: licences[0]?.name,
    "Last commit": committedOn,
  }).filter(([, value]) => value);
  return html`<dl class="facts">${rows.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}

function card({ name, summary, url }: Project, mirror: Mirror | undefined): Html {
  const facts = mirror && [languageBar(mirror.facts), figures(mirror.facts)];
  return html`<li><h3>${link(name, url ?? mirror?.webUrl)}</h3>${summary && html`<p>${summary}</p>`}${facts}</li>`;
}

/** The profile's projects, each with the facts of the repository that has its address or name; then the others. */
export function renderProjects(projects: Project[], mirrors: Mirror[]): Html {
  const mirrorOf = ({ name, url }: Project): Mirror | undefined =>
    mirrors.find(({ webUrl }) => webUrl && webUrl === url?.replace(/\/$/, "")) ??
    mirrors.find((mirror) => mirror.name.toLowerCase() === name.toLowerCase());
  const described = projects.map(mirrorOf);
  const others = mirrors
    .filter((mirror) => !described.includes(mirror))
    .slice(0, Math.max(0, LISTED - projects.length));
  const cards = [
    ...projects.map((project, index) => card(project, described[index])),
    ...others.map((mirror) => card({ name: mirror.name, summary: mirror.description ?? "" }, mirror)),
  ];
  return cards.length > 0 ? html`<ul class="projects">${cards}</ul>` : html`<p>None is listed yet.</p>`;
}

/** Writes the list where nginx includes it from, in one move. */
export function publishProjects(projects: Project[], mirrors: string, file: string): void {
  writeFileSync(`${file}.new`, renderProjects(projects, readCatalog(mirrors).mirrors).source, { flush: true });
  renameSync(`${file}.new`, file);
}
