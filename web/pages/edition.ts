import type { Profile } from "../../agent/profile/profile.ts";
import { type Content, fill, Html, html, markup } from "../html.ts";

/** All that the pages are made from, apart from the repositories. It is plain data, since it travels to the edge. */
export interface Edition {
  profile: Profile;
  /** Without a slash at its end. A folder for any host may not know it. */
  url?: string | undefined;
  doorman: { nick: string; ircAddress: string; gamjaSource?: string | undefined } | "retired" | "none";
  /** The source of templates/page.html, and the chat's markup. */
  template: string;
  chat: string;
  /** Paths from the site's root. */
  style: string;
  script: string;
  photo?: string | undefined;
}

export interface Page {
  /** From the site's root: empty, or with a slash at its end. */
  path: string;
  title: string;
  description: string;
  body?: Html;
  /** JSON-LD. */
  data?: object;
}

/** Every link between our pages is relative, so that the site works under any base path. */
export function rootFrom(path: string): string {
  return path.replace(/[^/]+/g, "..");
}

export function addressOf({ url }: Edition, path: string): string {
  return url ? `${url}/${path}` : path;
}

/** A part of a page. Its heading is a command of the prompt. */
export function section(command: string, body: Content, prefix = ""): Html | false {
  return (
    markup(body) !== "" &&
    html`<section id="${prefix}${command.replaceAll(" ", "-")}"><h2>${command}</h2>${body}</section>`
  );
}

/** Opens the chat, and asks if it is given a question. */
export function chatButton(label: string, className: "primary" | "chip", question = ""): Html {
  return html`<button class="${className} scripted" type="button" data-ask="${question}">${label}</button>`;
}

export function terminal(header: Content, sections: Content, footer: Content): Html {
  return html`<div id="home"><header>${header}</header><div id="sections">${sections}<footer>${footer}</footer></div>
<div id="output" role="log" aria-label="Output"></div>
<form id="prompt" class="scripted"><div class="line"><input id="command" aria-label="Command" placeholder="Type a command" autocomplete="off" autocapitalize="none" spellcheck="false" enterkeyhint="go"><div id="commands"></div></div></form></div>`;
}

export function renderPage(edition: Edition, { path, title, description, body, data }: Page): string {
  const { url, photo, doorman, profile } = edition;
  const root = rootFrom(path);
  const address = addressOf(edition, path);
  const json = data && JSON.stringify({ "@context": "https://schema.org", ...data }).replaceAll("<", "\\u003c");
  return fill(edition.template, {
    TITLE: title,
    DESCRIPTION: description,
    SHARING: [
      url && html`<meta property="og:url" content="${address}"><link rel="canonical" href="${address}">`,
      photo &&
        html`<meta property="og:image" content="${url ? addressOf(edition, photo) : root + photo}"><meta property="og:image:alt" content="${profile.name}">`,
      json && html`<script type="application/ld+json">${new Html(json)}</script>`,
    ],
    STYLE: root + edition.style,
    SCRIPT: root + edition.script,
    NICK: typeof doorman === "object" && doorman.nick,
    HOME: body,
    CHAT: new Html(edition.chat),
  }).source;
}
