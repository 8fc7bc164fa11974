import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Entry } from "../../agent/contract/records.ts";
import { describeSlot } from "../../agent/secretary/calendar/slots.ts";
import { dollars } from "../../agent/secretary/gateway/prices.ts";
import type { Replies } from "../../agent/secretary/owner/route.ts";
import { type Content, Html, html } from "../../web/html.ts";
import { spendPlot } from "./plot.ts";

const when = (at: string | number): string => new Date(at).toISOString().slice(0, 16).replace("T", " ");

function table(headings: string[], rows: Content[][], ifEmpty: string): Html {
  if (rows.length === 0) return html`<p class="quiet">${ifEmpty}</p>`;
  const row = (cells: Content[]): Html => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  return html`<table><thead><tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr></thead><tbody>${rows.map(row)}</tbody></table>`;
}

function heading(title: string, shown: number, count: number): Html {
  return html`<h2>${title}${shown < count ? html` <small>the latest ${shown} of ${count}</small>` : ""}</h2>`;
}

function transcript(lines: Entry[]): Html {
  const [{ at = "", nick = "", text = "" } = {}] = lines;
  return html`<details><summary><time>${when(at)}</time> <b>${nick}</b> ${text}</summary>${lines.map(({ kind, text }) => html`<p class="${kind}">${text}</p>`)}</details>`;
}

/** One page that needs nothing else, and runs no script. */
export function reportPage(activity: Replies["activity"], { zone, requests: all }: Replies["requests"]): string {
  const { days, cap, unanswered, withheld, transcripts } = activity;
  const [first = "", last = ""] = [days[0]?.day, days.at(-1)?.day];
  const requests = all.filter(({ createdAt, call }) => when(call?.slot.end ?? createdAt) >= first).reverse();
  const sum = (field: "spent" | "questions"): number => days.reduce((total, day) => total + day[field], 0);
  const figures = {
    spent: dollars(sum("spent")),
    visitors: activity.visitors,
    conversations: activity.conversations,
    questions: sum("questions"),
    "calls booked": requests.filter(({ state }) => state === "approved").length,
  };
  const busyDays = days.filter(({ spent, questions }) => spent + questions > 0).reverse();

  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Doorman, ${first} to ${last}</title>
<style>${new Html(readFileSync(join(import.meta.dirname, "report.css"), "utf8"))}</style>
<main>
<h1>Doorman <small>${first} to ${last}, UTC</small></h1>
<dl>${Object.entries(figures).map(([name, figure]) => html`<div><dt>${name}</dt><dd>${figure}</dd></div>`)}</dl>
<h2>Spend</h2>
${spendPlot(days, cap)}
<details><summary>By day</summary>${table(
    ["Day", "Spent", "Visitors", "Questions"],
    busyDays.map((day) => [day.day, dollars(day.spent), day.visitors, day.questions]),
    "Nothing happened.",
  )}</details>
<h2>Calls and messages</h2>
${table(
  ["Request", "When", "Who", "About"],
  requests.map(({ id, state, createdAt, call, name, email, text }) => [
    `${id} ${state}`,
    call ? describeSlot(call.slot, zone) : when(createdAt),
    `${name} <${email}>`,
    text,
  ]),
  "Nobody has asked for a call or left a message.",
)}
${heading("Questions that it could not answer", unanswered.latest.length, unanswered.count)}
${table(
  ["When", "Question"],
  unanswered.latest.map(({ at, text }) => [when(at), text]),
  "None. A note in your profile is how to answer one.",
)}
${heading("Withheld lines", withheld.latest.length, withheld.count)}
${table(
  ["When", "The model wrote", "Not verified"],
  withheld.latest.map(({ at, text, outcome }) => [when(at), text, outcome]),
  "None.",
)}
${heading("Conversations", transcripts.length, activity.conversations)}
${transcripts.length > 0 ? transcripts.map(transcript) : html`<p class="quiet">None.</p>`}
</main>
</html>
`.source;
}
