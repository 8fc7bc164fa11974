import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { LOBBY } from "../agent/contract/chat.ts";
import { plain } from "../agent/doorman/answers/markdown.ts";
import { clip } from "../agent/irc/text.ts";
import type { Profile } from "../agent/profile/profile.ts";
import { type Content, Html, html, link, markup } from "./html.ts";
import { renderProjects } from "./projects.ts";

export interface Front {
  /** The site's origin. */
  url: string;
  /** Left out once the system is retired. */
  live?: { nick: string; ircAddress: string; gamjaSource?: string | undefined } | undefined;
}

/** The list with the computed facts, which the server puts into the home page as it sends it. */
export const PROJECTS_PATH = "/doorman/projects.html";

const ABOUT_PARAGRAPHS = 3;
const ABOUT_CHARACTERS = 600;

function template(name: string, slots: Record<string, Content>): Html {
  const source = readFileSync(join(import.meta.dirname, "templates", name), "utf8").replace(/^ +/gm, "");
  return new Html(source.replace(/@([A-Z_]+)@/g, (_, slot: string) => markup(slots[slot])));
}

/** Named by content, because Cloudflare caches scripts and styles. */
async function asset(entry: string, extension: string): Promise<[name: string, text: string]> {
  const entryPoints = [join(import.meta.dirname, entry)];
  const options = { entryPoints, bundle: true, minify: true, format: "esm", target: "es2022", write: false } as const;
  const text = (await build(options)).outputFiles[0]?.text ?? "";
  return [`doorman/${createHash("sha256").update(text).digest("hex").slice(0, 12)}.${extension}`, text];
}

function about({ notes, headline }: Profile): Html[] {
  const note = notes.find(({ title }) => /^about/i.test(title)) ?? notes[0];
  const paragraphs = (note?.text ?? "")
    .replace(/^#{1,6}\s.*$/gm, "")
    .split(/\n\s*\n|\n(?=\s*[-*+] )/)
    .map((paragraph) => clip(plain(paragraph.replace(/\s+/g, " ")), ABOUT_CHARACTERS))
    .filter(Boolean);
  return (paragraphs.length > 0 ? paragraphs.slice(0, ABOUT_PARAGRAPHS) : [headline]).map(
    (text) => html`<p>${text}</p>`,
  );
}

function contact({ contact: { email, phone, links } }: Profile): Html {
  const rows: [string, Content[]][] = [
    ["Mail", email ? [link(email, `mailto:${email}`)] : []],
    ["Phone", phone ? [phone] : []],
    ["Web", links.map((url) => link(url.replace(/^https?:\/\/(www\.)?|\/$/g, ""), url))],
  ];
  const given = rows.filter(([, values]) => values.length > 0);
  const items = given.map(([name, values]) => html`<dt>${name}</dt>${values.map((value) => html`<dd>${value}</dd>`)}`);
  return items.length > 0 ? html`<dl class="pairs">${items}</dl>` : html`<p>No contact details are listed.</p>`;
}

/** nginx's server-side include. Until the first mirror exists, the list is the profile's alone. */
function projects(profile: Profile): Html {
  const listed = html`<!--# block name="listed" -->${renderProjects(profile.projects, [])}<!--# endblock -->`;
  return html`${listed}<!--# include virtual="${PROJECTS_PATH}" stub="listed" -->`;
}

function clients({ ircAddress, gamjaSource }: NonNullable<Front["live"]>): Html {
  const terms = html`<a href="/chat/LICENSE">licence</a>, ${link("source", gamjaSource)}`;
  const gamja = gamjaSource && html`, or <a href="/chat/">use gamja</a> in the browser (${terms})`;
  return html`<footer>At home on IRC? Join ${LOBBY} on ${ircAddress}${gamja}.</footer>`;
}

function home(profile: Profile, { live }: Front): Html {
  const invitation = html`<p class="invitation scripted"><button id="ask" class="primary" type="button">Ask about my work</button>
<span>An AI answers from my real code.<br>You can also type <kbd>irc</kbd> below.</span></p>`;
  return template("home.html", {
    NAME: profile.name,
    HEADLINE: profile.headline,
    INVITATION: live && invitation,
    ABOUT: about(profile),
    PROJECTS: projects(profile),
    CONTACT: contact(profile),
    CLIENTS: live
      ? clients(live)
      : html`<footer>The doorman has retired. Please use the contact details above.</footer>`,
  });
}

/** The site's files by path: the home page, the chat alone at /chat/ and /embed/, and their script and style. */
export async function renderSite(profile: Profile, front: Front): Promise<Record<string, string>> {
  const [style, script] = await Promise.all([asset("styles/site.css", "css"), asset("browser/main.ts", "js")]);
  const { name, headline } = profile;
  const chat = template("chat.html", {
    NAME: name,
    CONTACT: contact(profile),
    AWAY_HIDDEN: front.live && "hidden",
    AWAY: front.live
      ? html`<b>The doorman is away.</b> The chat will reconnect by itself. Meanwhile, you can reach ${name} here:`
      : html`<b>The doorman has retired.</b> You can reach ${name} here:`,
  });
  const page = (title: string, path: string, body?: Html): string =>
    template("page.html", {
      TITLE: title,
      DESCRIPTION: headline,
      URL: front.url + path,
      STYLE: style[0],
      SCRIPT: script[0],
      NICK: front.live?.nick,
      HOME: body,
      CHAT: chat,
    }).source;
  const alone = page(`${name}’s doorman`, "/chat/");
  return {
    "index.html": page(name, "/", home(profile, front)),
    "chat/index.html": alone,
    "embed/index.html": alone,
    ...Object.fromEntries([style, script]),
  };
}
