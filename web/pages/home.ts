/** The home page: a CV, in which the claims about code lead to their proof. */
import { type Passage, WISHES, type Wish } from "../../agent/profile/profile.ts";
import { BUTTONS, LOBBY } from "../../agent/protocol/chat.ts";
import { type Content, html, joined, link, markup, pairs } from "../html.ts";
import { personData } from "./data.ts";
import { chatButton, type Edition, type Page, section, terminal } from "./edition.ts";
import { renderContact, renderEntries, shortAddress, waysToReach } from "./entries.ts";
import { renderMarkdown } from "./markdown.ts";
import { type NotePart, partsOf } from "./notes.ts";
import { type Listed, renderContributions, renderProjects, type Work } from "./projects.ts";
import { evidenceInNote, renderSkills } from "./skills.ts";

/** The prompt has these of its own. */
const TAKEN = /^(whoami|cv|irc|help|clear|print)$/;

function header({ profile, photo, doorman, url }: Edition): Content {
  const { name, headline, location, contact } = profile;
  const details = [location, ...waysToReach(profile).flatMap(([, values]) => values)];
  const actions =
    typeof doorman === "object"
      ? [
          chatButton("Ask about my work", "primary"),
          chatButton("Check a job", "chip", BUTTONS.job),
          chatButton("Book a call", "chip", BUTTONS.call),
          html`<small class="scripted">An AI answers from my CV and my real code.</small>`,
        ]
      : [
          contact.email && html`<a class="primary" href="mailto:${contact.email}">Write to me</a>`,
          html`<button class="chip scripted" type="button" data-run="print">Print the CV</button>`,
        ];
  const isListed = contact.links.some((address) => shortAddress(address) === shortAddress(url ?? ""));
  return html`${photo && html`<img src="${photo}" alt="${name}" width="128" height="128">`}
<p class="whoami" aria-hidden="true">whoami</p><h1>${name}</h1><p class="headline">${headline}</p>
<p class="details">${details.map((detail) => detail && html`<span>${detail}</span> `)}${
    url && !isListed && html`<span class="printed">${link(shortAddress(url), `${url}/`)}</span>`
  }</p>
<p class="invitation">${actions}</p>`;
}

function footer({ doorman }: Edition): Content {
  const files = html`<p class="formats"><a href="resume.json">resume.json</a> <a href="llms.txt">llms.txt</a> <button class="scripted" type="button" data-run="print">print or save as PDF</button></p>`;
  if (doorman === "none") return files;
  if (doorman === "retired")
    return [files, html`<p>The doorman has retired. Please use the contact details above.</p>`];
  const { ircAddress, gamjaSource } = doorman;
  const terms = html`<a href="chat/LICENSE">licence</a>, ${link("source", gamjaSource)}`;
  const gamja = gamjaSource && html`, or <a href="chat/">use gamja</a> in the browser (${terms})`;
  return [files, html`<p>At home on IRC? Join ${LOBBY} on ${ircAddress}${gamja}.</p>`];
}

function sections({ profile }: Edition, listed: Listed[], { mirrors, contributions }: Work): Content {
  const { cv, lookingFor, summary } = profile;
  const parts = partsOf(profile);
  const wishes = (Object.keys(WISHES) as Wish[]).map((wish): [string, Content] => [WISHES[wish], lookingFor[wish]]);
  const entries = (topic: keyof typeof cv): Content => cv[topic].length > 0 && renderEntries(cv[topic]);
  const table: [command: string, topic: Passage["section"] | undefined, body: Content][] = [
    ["about", "about", summary && html`<div class="prose"><p>${summary}</p></div>`],
    ["experience", "work", entries("work")],
    ["skills", "skills", renderSkills(cv.skills, mirrors)],
    ["projects", "projects", renderProjects(listed)],
    ["contributions", undefined, renderContributions(listed, contributions)],
    ["education", "education", entries("education")],
    ["talks", "talks", entries("talks")],
    ["publications", "publications", entries("publications")],
    ["certificates", "certificates", entries("certificates")],
    ["awards", "awards", entries("awards")],
    ["volunteering", "volunteer", entries("volunteer")],
    ["languages", "languages", entries("languages")],
    ["interests", "interests", entries("interests")],
    ["looking for", "lookingFor", pairs(wishes)],
  ];
  const commandOf = ({ title, topic }: NotePart): string => {
    const own =
      title
        .toLowerCase()
        .replace(/[\s_-]+/g, " ")
        .trim() || "notes";
    const free = TAKEN.test(own) ? `${own} notes` : own;
    return table.find((row) => row[1] === topic)?.[0] ?? free;
  };
  const notesUnder = (command: string): Content =>
    parts
      .filter((part) => commandOf(part) === command)
      .map((part) => {
        const { title, heading, topic, tokens } = part;
        // The owner's own heading stays, unless the command says the same.
        const saysMore = title.toLowerCase().replace(/^(what i(['’]m| am)|my) | me$/g, "") !== command;
        const keeps = heading && (tokens.length === 0 || (topic !== "other" && title !== profile.name && saysMore));
        return [
          renderMarkdown(keeps ? [heading, ...tokens] : tokens),
          topic === "skills" && evidenceInNote(part, mirrors),
        ];
      });
  const known = [...table.map(([command]) => command), "contact"];
  const others = [...new Set(parts.map(commandOf))].filter((command) => !known.includes(command));
  const rendered = table.map(([command, , body]) => section(command, [body, notesUnder(command)]));
  const reachable = markup(waysToReach(profile).map(([, values]) => joined(values, "")));
  return [
    rendered.slice(0, -1),
    others.map((command) => section(command, notesUnder(command), "note-")),
    rendered.at(-1),
    section("contact", [reachable && renderContact(profile), notesUnder("contact")]),
  ];
}

export function homePage(edition: Edition, listed: Listed[], work: Work): Page {
  const { name, headline } = edition.profile;
  const body = terminal(header(edition), sections(edition, listed, work), footer(edition));
  return { path: "", title: name, description: headline, body, data: personData(edition) };
}
