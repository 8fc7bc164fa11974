import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import type { Profile } from "../agent/profile/profile.ts";

const INVITATION = `Type <button type="button" id="irc">irc</button> to ask my doorman about my code.`;
const RETIRED = "The doorman has retired. Please use the contact details above.";

function asText(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function link(text: string, url: string | undefined): string {
  return url ? `<a href="${asText(url)}">${asText(text)}</a>` : asText(text);
}

/** Named by content, because Cloudflare caches scripts and styles. */
async function asset(entry: string, extension: string): Promise<[name: string, text: string]> {
  const entryPoints = [join(import.meta.dirname, entry)];
  const { outputFiles } = await build({ entryPoints, bundle: true, minify: true, format: "esm", write: false });
  const text = outputFiles[0]?.text ?? "";
  return [`${createHash("sha256").update(text).digest("hex").slice(0, 12)}.${extension}`, text];
}

/** The site's files by name. Without a doorman's nick, it is the site in its retired form. */
export async function renderSite(profile: Profile, nick: string | undefined): Promise<Record<string, string>> {
  const [style, script] = await Promise.all([asset("site.css", "css"), asset("browser/terminal.ts", "js")]);
  const { email, phone, links } = profile.contact;
  const contact = [
    email && link(email, `mailto:${email}`),
    phone && asText(phone),
    ...links.map((url) => link(url, url)),
  ];
  const projects = profile.projects.map(({ name, summary, url }) => `<b>${link(name, url)}</b> ${asText(summary)}`);
  const items = (list: (string | undefined)[]): string => list.map((item) => (item ? `<li>${item}</li>` : "")).join("");
  const slots: Record<string, string> = {
    NAME: asText(profile.name),
    HEADLINE: asText(profile.headline),
    PROJECTS: items(projects),
    CONTACT: items(contact),
    INVITATION: nick ? INVITATION : RETIRED,
    NICK: asText(nick ?? ""),
    STYLE: style[0],
    SCRIPT: script[0],
  };
  const template = readFileSync(join(import.meta.dirname, "page.html"), "utf8");
  const page = template.replace(/@([A-Z]+)@/g, (_, slot: string) => slots[slot] as string);
  return Object.fromEntries([["index.html", page], style, script]);
}
