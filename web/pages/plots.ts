/** Drawn in SVG, because the Content-Security-Policy allows no style attribute. */
import type { Mirror } from "../../agent/indexer/catalog.ts";
import { type Content, type Html, html } from "../html.ts";
import { month } from "./entries.ts";

const LANGUAGES = 3;
const HEIGHT = 40;
const LEAST_MONTHS = 18;
const UNITS: Record<number, string> = { 1: "month", 3: "quarter", 6: "half-year", 12: "year" };

export function languageBar({ facts }: Mirror): Content {
  const shown = facts.languages.slice(0, LANGUAGES).filter(({ percent }) => percent >= 1);
  const startOf = (index: number): string =>
    shown
      .slice(0, index)
      .reduce((sum, { percent }) => sum + percent, 0)
      .toFixed(1);
  const parts = shown.map(({ percent }, at) => html`<rect x="${startOf(at)}%" width="${percent}%" height="100%"/>`);
  const names = shown.map(({ name, percent }) => html`<li>${name} <span>${Math.round(percent)}%</span></li>`);
  return (
    shown.length > 0 && html`<svg class="bar" aria-hidden="true">${parts}</svg><ul class="languages">${names}</ul>`
  );
}

/** The owner's commits in at most so many columns, up to the project's last month, so that having left it shows. */
export function activityOf({ history, facts }: Pick<Mirror, "history" | "facts">, most: number) {
  const numberOf = (date: string): number => Number(date.slice(0, 4)) * 12 + Number(date.slice(5, 7)) - 1;
  const nameOf = (number: number): string =>
    month(`${Math.floor(number / 12)}-${String((number % 12) + 1).padStart(2, "0")}`);
  const months = Object.entries(history.months).filter(([date]) => /^\d{4}-\d\d$/.test(date));
  if (months.length === 0) return undefined;
  const numbers = months.map(([date]) => numberOf(date));
  const last = Math.max(...numbers, numberOf(facts.committedOn) || 0);
  const first = Math.min(...numbers, last - LEAST_MONTHS + 1);
  const fits = (step: number): boolean => Math.floor(last / step) - Math.floor(first / step) < most;
  const step = [1, 3, 6, 12].find(fits) ?? 12 * Math.ceil((last - first + 12) / 12 / (most - 1));
  const columnOf = (number: number): number => Math.floor(number / step) - Math.floor(first / step);
  const columns = Array.from({ length: columnOf(last) + 1 }, (_, at) =>
    months.reduce((sum, [date, commits]) => sum + (columnOf(numberOf(date)) === at ? commits : 0), 0),
  );
  return { columns, unit: UNITS[step] ?? `${step / 12} years`, from: nameOf(first), to: nameOf(last) };
}

function bars(columns: number[]): Html {
  const peak = Math.max(...columns);
  const path = columns.map((commits, at) =>
    commits ? `M${at}.5 ${HEIGHT}v-${Math.max(2, Math.round((HEIGHT * commits) / peak))}` : "",
  );
  return html`<svg class="plot" viewBox="0 0 ${columns.length} ${HEIGHT}" preserveAspectRatio="none" aria-hidden="true"><path d="${path}"/></svg>`;
}

export function sparkline(mirror: Mirror): Content {
  const activity = activityOf(mirror, 32);
  return activity && bars(activity.columns);
}

export function activityPlot(mirror: Mirror, owner: string): Content {
  const activity = activityOf(mirror, 72);
  if (!activity) return false;
  const { columns, unit, from, to } = activity;
  const peak = Math.max(...columns).toLocaleString("en");
  return html`<div class="activity"><p>${owner}’s commits by ${unit}, up to ${peak}</p>${bars(columns)}<p><span>${from}</span> <span>${to}</span></p></div>`;
}
