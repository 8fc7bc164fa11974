/** Jobs, degrees, talks and contact details, as a CV sets them. */
import { dateOf } from "../../agent/profile/periods.ts";
import type { Entry, Profile } from "../../agent/profile/profile.ts";
import { type Content, type Html, html, joined, link, markup, pairs } from "../html.ts";

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** "Mar 2022". What is no date stays as it was typed. */
export function month(typed: string): string {
  const { date, isWhole } = dateOf(typed);
  const [year, number] = date && isWhole ? date.split("-") : [typed];
  return number ? `${MONTHS[Number(number) - 1]} ${year}` : `${year}`;
}

export function span(start: string, end = "present"): string {
  return [...new Set([month(start), month(end)])].join(" – ");
}

export function whenOf({ startDate, endDate, date, releaseDate }: Entry): string {
  const period = startDate ? span(startDate, endDate) : endDate && month(endDate);
  return [period, date && month(date), releaseDate && month(releaseDate)].filter(Boolean).join(", ");
}

export function shortAddress(url: string): string {
  return url.replace(/^https?:\/\/(www\.)?|\/$/g, "");
}

/** A heading with its dates in the margin. */
export function dated(when: string, title: Content, where: Content, rest: Content): Html {
  const place = markup(where) && html`<p class="where">${where}</p>`;
  return html`<div class="entry"><hgroup><h3>${title}</h3>${place}</hgroup>${when && html`<p class="when">${when}</p>`}${rest}</div>`;
}

export function detailsOf({ description, summary, highlights = [], keywords = [], courses = [] }: Entry): Content {
  const words = [...keywords, ...courses].join(", ");
  return [
    [description, summary].map((text) => text && html`<p>${text}</p>`),
    highlights.length > 0 && html`<ul>${highlights.map((text) => html`<li>${text}</li>`)}</ul>`,
    words && html`<p class="aside">${words}</p>`,
  ];
}

/** What it is, and then where and how. */
export function namesOf(entry: Entry): string[] {
  const { position, title, language, name, organization, institution, event, entity, awarder, issuer } = entry;
  const { publisher, location, type, roles = [], level, fluency, score } = entry;
  const degree = [entry.studyType, entry.area].filter(Boolean).join(" in ");
  const where = [name, organization, institution, event, entity, awarder, issuer, publisher, location];
  return [position, title, language, degree, ...where, type, ...roles, level, fluency, score].flatMap((n) => n || []);
}

export function renderEntries(entries: Entry[]): Content {
  if (!entries.some((entry) => whenOf(entry)) && entries.every(({ language, name }) => language && !name))
    return pairs(
      entries.map((entry) => [entry.language, [namesOf(entry).slice(1).join(", ") || " ", detailsOf(entry)]]),
    );
  const items = entries.map((entry) => {
    const [title = shortAddress(entry.url ?? "") || "–", ...where] = namesOf(entry);
    // A job's or a degree's address is that of the place.
    const ofPlace = where.length > 0 && Boolean(entry.position ?? entry.studyType ?? entry.area);
    const place = where.map((text, index) => link(text, ofPlace && index === 0 ? entry.url : undefined));
    return dated(whenOf(entry), link(title, ofPlace ? undefined : entry.url), joined(place, " · "), detailsOf(entry));
  });
  return html`<div class="prose">${items}</div>`;
}

export function waysToReach({ contact: { email, phone, links } }: Profile): [string, Content[]][] {
  return [
    ["Mail", email ? [link(email, `mailto:${email}`)] : []],
    ["Phone", phone ? [phone] : []],
    ["Web", links.map((url) => link(shortAddress(url), url))],
  ];
}

export function renderContact(profile: Profile): Html {
  const rows = pairs(waysToReach(profile).map(([name, values]) => [name, joined(values, html`<br>`)]));
  return rows || html`<p>No contact details are listed.</p>`;
}
