import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text as profileText } from "../../agent/profile/values.ts";
import { ROW_JOINT } from "../../agent/protocol/chat.ts";
import { describeSlot } from "../../agent/runtime/clock.ts";
import { clip, printable } from "../../agent/runtime/text.ts";
import { dollars } from "../../agent/secretary/gateway/prices.ts";
import type { Activity, Job, Labelled, Listed, Transcript } from "../../agent/secretary/owner/activity.ts";
import type { Replies } from "../../agent/secretary/owner/route.ts";
import { type Content, Html, html, link } from "../../web/html.ts";
import { spendPlot } from "./spend-plot.ts";

type Request = Replies["requests"]["requests"][number];
/** A request as it now stands, and its other versions. */
type Lead = Request & { others: Request[] };
/** The link to a conversation, if the page has it. */
type LinkTo = (conversation: string) => Content;

const STATES: Record<Request["state"], string> = {
  held: "waits for you",
  approved: "booked",
  message: "message",
  expired: "lapsed",
  declined: "declined",
  cancelled: "cancelled",
  changed: "replaced",
};
/** Leads of one rank are listed newest first. */
const RANKS: Partial<Record<Request["state"], number>> = { held: -1, declined: 1, cancelled: 1 };
/** A longer text is folded. */
const OPEN = { characters: 400, lines: 6 };
const STYLES = ["../../web/styles/base.css", "report.css"];

const when = (at: string | number): string => new Date(at).toISOString().slice(0, 16).replace("T", " ");
const figure = (count: number): string => count.toLocaleString("en-US");
const counted = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
const from = (label: string): Content => label && html`<span class="label">from <bdi>${label}</bdi></span>`;
const words = (text: string): Html => html`<p class="words" dir="auto">${text}</p>`;
const command = (line: string): Html => html`<code>doorman ${line}</code>`;
const meta = (...parts: Content[]): Html =>
  html`<p class="meta">${parts.map((part) => part && html`<span>${part}</span> `)}</p>`;
const fold = (summary: string, content: Content): Html =>
  html`<details><summary>${summary}</summary>${content}</details>`;

function folded(text: string): Content {
  const start = clip(text.split("\n", OPEN.lines).join("\n"), OPEN.characters);
  if (start === text) return text && words(text);
  return html`<div class="folded">${words(start)}${fold(`All ${counted([...text].length, "character")}`, words(text))}</div>`;
}

function table(headings: string[], rows: Content[][]): Html {
  const row = (cells: Content[]): Html => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
  return html`<table><thead><tr>${headings.map((heading) => html`<th>${heading}</th>`)}</tr></thead><tbody>${rows.map(row)}</tbody></table>`;
}

function leadsSince(day: string, requests: Request[]): Lead[] {
  const byId = new Map(requests.map(({ requestId }) => [requestId, [] as Request[]]));
  for (const request of requests) byId.get(request.requestId)?.push(request);
  return [...byId.values()]
    .filter((versions) => versions.some(({ createdAt, call }) => when(call?.slot.end ?? createdAt) >= day))
    .map((versions) => {
      const inState = (wanted: Request["state"]) => versions.findLast(({ state }) => state === wanted);
      const current = inState("held") ?? inState("approved") ?? (versions.at(-1) as Request);
      return { ...current, others: versions.filter((version) => version !== current) };
    })
    .sort((a, b) => (RANKS[a.state] ?? 0) - (RANKS[b.state] ?? 0) || b.id - a.id);
}

function lead(request: Lead, zone: string, linkTo: LinkTo): Html {
  const { id, state, name, email, text, label, call, createdAt, conversation, others } = request;
  const booked = others.find((other) => other.state === "approved");
  const isOpen = (state === "held" || state === "expired") && call && call.slot.start > Date.now();
  const version = (other: Request): Html =>
    html`<div class="version">${meta(`request ${other.id}`, STATES[other.state], other.call && describeSlot(other.call.slot, zone), html`<bdi>${other.name}</bdi>`, other.email)}${folded(other.text)}</div>`;
  return html`<article class="card">
<header><h3 dir="auto">${name}</h3><span class="state ${state}">${STATES[state]}</span></header>
${meta(link(email, `mailto:${email}`), from(label))}
${call && html`<p class="slot">${describeSlot(call.slot, zone)}</p>`}
${booked?.call && html`<p class="quiet">Until you approve, call ${booked.id} stands, on ${describeSlot(booked.call.slot, zone)}.</p>`}
${folded(text)}
${isOpen && html`<p class="commands">${command(`bookings approve ${id}`)} ${command(`bookings decline ${id}`)}</p>`}
${others.length > 0 && fold(counted(others.length, "other version"), others.map(version))}
${meta(`request ${id}`, when(createdAt), linkTo(conversation))}
</article>`;
}

/** A string of JSON is one of YAML too. The answer is left empty, which the profile refuses, so no placeholder goes live. */
export function answerLines(question: string): string {
  const written = profileText.safeParse(printable(question)).data ?? "?";
  return `  - question: ${JSON.stringify(written)}\n    answer: ""\n`;
}

function unanswered(
  { text, at, label, conversation, times }: Activity["unanswered"]["latest"][number],
  linkTo: LinkTo,
): Html {
  const lines = html`<pre>${answerLines(text)}</pre>`;
  return html`<article class="card question">${folded(text)}
${text.length > OPEN.characters ? fold("The lines to paste", lines) : lines}
${meta(times > 1 && html`<b>asked ${times} times</b>`, when(at), from(label), linkTo(conversation))}
</article>`;
}

function job({ text, at, label, conversation, met, gaps }: Job, linkTo: LinkTo): Html {
  const rows = (kind: string, lines: string[]): Html =>
    html`<ul class="rows ${kind}">${lines.map((line) => {
      const [requirement, finding, ...note] = line.split(ROW_JOINT);
      const said = [kind === "met" && finding, note.join(ROW_JOINT)].filter((part) => part && part !== "-");
      return html`<li><b dir="auto">${requirement}</b><span dir="auto">${said.join(": ")}</span></li>`;
    })}</ul>`;
  const all = met.length + gaps.length;
  return html`<article class="card">
<header><h3 dir="auto">${clip(printable(text.split("\n")[0] ?? ""), 80) || "An advertisement"}</h3>
<span class="state ${gaps.length > 0 ? "held" : all > 0 && "approved"}">${all > 0 ? `${counted(gaps.length, "gap")} in ${all}` : "no table"}</span></header>
${gaps.length > 0 && rows("gaps", gaps)}
${all === 0 && html`<p class="quiet">The doorman made no table for this one, so its gaps are not known.</p>`}
${met.length > 0 && fold(`${counted(met.length, "requirement")} met`, rows("met", met))}
${fold(`The advertisement, ${counted([...text].length, "character")}`, words(text))}
${meta(when(at), from(label), linkTo(conversation))}
</article>`;
}

function transcript({ at, nick, text, label, conversation, lines, length }: Transcript, index: number): Html {
  const line = ({ kind, text }: Transcript["lines"][number], index: number): Html => {
    const isFirst = kind !== "said" || lines[index - 1]?.kind !== kind;
    return html`<div class="${kind === "said" ? "said" : "heard"}">${isFirst && html`<b>${kind === "said" ? "doorman" : "visitor"}</b>`}${folded(text)}</div>`;
  };
  // The edge wrote the id, and the owner will paste it into a shell.
  const rest = command(`audit ${conversation.replace(/[^\w-]/g, "")} --talk --days 3650 --limit 10000`);
  return html`<details class="talk"><summary><span class="opening" dir="auto">${clip(printable(text), 120)}</span>
<span class="meta"><span>${when(at)}</span> <bdi>${nick}</bdi> <span>${counted(length, "line")}</span> ${from(label)}</span></summary>
<div id="talk-${index + 1}">${lines.map(line)}</div>
${lines.length < length && html`<p class="cut">These are the first ${figure(lines.length)} of ${figure(length)} lines. For the rest, run ${rest}</p>`}
</details>`;
}

function withheld({ text, outcome, at, conversation }: Labelled, linkTo: LinkTo): Html {
  return html`<article class="card">${folded(text)}<p class="fault" dir="auto">Not verified: ${outcome}</p>${meta(when(at), linkTo(conversation))}</article>`;
}

/** One page that needs nothing else, and runs no script. */
export function reportPage(activity: Replies["activity"], { zone, requests }: Replies["requests"]): string {
  const { days, cap, conversations, links } = activity;
  const [first = "", last = ""] = [days[0]?.day, days.at(-1)?.day];
  const leads = leadsSince(first, requests);
  const sum = (field: "spent" | "questions"): number => days.reduce((total, day) => total + day[field], 0);
  const figures = {
    leads: leads.length,
    "calls booked": leads.flatMap((one) => [one, ...one.others]).filter(({ state }) => state === "approved").length,
    visitors: figure(activity.visitors),
    questions: figure(sum("questions")),
    spent: dollars(sum("spent")),
  };
  const places = new Map(conversations.latest.map(({ conversation }, index) => [conversation, index + 1]));
  const linkTo: LinkTo = (id) => places.has(id) && html`<a href="#talk-${places.get(id)}">conversation</a>`;

  const section = <Item>(
    name: string,
    { count, latest }: Listed<Item>,
    ifNone: Content,
    show: (items: Item[]) => Content,
  ) => ({
    name,
    count,
    content: html`${count > 0 ? show(latest) : html`<p class="quiet">${ifNone}</p>`}
${latest.length < count && html`<p class="cut">These are the latest ${figure(latest.length)} of ${figure(count)}. For more, run ${command(`report --days ${days.length} --limit ${Math.min(count, 10_000)}`)}</p>`}`,
  });
  const sections = [
    section("leads", { count: leads.length, latest: leads }, "Nobody has asked for a call or left a message.", (all) =>
      all.map((one) => lead(one, zone, linkTo)),
    ),
    section("unanswered", activity.unanswered, "No question went without an answer.", (all) => [
      html`<p class="quiet">Paste a question's lines under <code>answers:</code> in profile.yaml, and write between the empty quotes. The words are a visitor's and will count as yours, so read them first.</p>`,
      all.map((one) => unanswered(one, linkTo)),
    ]),
    section("jobs", activity.jobs, "Nobody has pasted a job advertisement.", (all) => [
      html`<p class="quiet">A gap is what the doorman found in neither your code nor your CV. If you have it, add it to your profile.</p>`,
      all.map((one) => job(one, linkTo)),
    ]),
    section(
      "links",
      links,
      html`Add <code>?from=LABEL</code> to the link in an application, and it shows here once someone opens the chat.`,
      (all) =>
        table(
          ["Label", "Visitors", "Questions", "Leads"],
          all.map(({ label, at, visitors, questions }) => [
            html`<bdi>${label}</bdi>${meta(when(at))}`,
            visitors,
            questions,
            leads.filter((one) => one.label === label).length,
          ]),
        ),
    ),
    section("conversations", conversations, "Nobody has asked anything.", (all) => all.map(transcript)),
    section("withheld", activity.withheld, "The check held nothing back.", (all) => [
      html`<p class="quiet">The model wrote these, and no visitor saw them.</p>`,
      all.map((one) => withheld(one, linkTo)),
    ]),
  ];
  const byDay = days
    .filter(({ spent, questions }) => spent + questions > 0)
    .map((day) => [day.day, dollars(day.spent), day.visitors, day.questions]);

  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Doorman, ${first} to ${last}</title>
<style>${STYLES.map((file) => new Html(readFileSync(join(import.meta.dirname, file), "utf8")))}</style>
<main>
<p class="prompt">doorman report</p>
<h1>Who came by</h1>
<p class="quiet">${first} to ${last}, in UTC</p>
<dl>${Object.entries(figures).map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>
<nav>${sections.map(({ name, count }) => html`<a class="chip" href="#${name}">${name} <span>${figure(count)}</span></a>`)}<a class="chip" href="#spend">spend</a></nav>
${sections.map(({ name, content }) => html`<section id="${name}"><h2>${name}</h2>${content}</section>`)}
<section id="spend"><h2>spend</h2>
${spendPlot(days, cap)}
${byDay.length > 0 && fold("By day", table(["Day", "Spent", "Visitors", "Questions"], byDay.reverse()))}
</section>
</main>
</html>
`.source;
}
