/** The files that do not depend on the repositories, and what the others are made from. */
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import type { Photo } from "../agent/profile/photo.ts";
import type { Profile } from "../agent/profile/profile.ts";
import { fill, html } from "./html.ts";
import { type Edition, renderPage } from "./pages/edition.ts";
import { renderContact } from "./pages/entries.ts";

type Files = Record<string, string | Uint8Array>;

export interface Front extends Pick<Edition, "url" | "doorman"> {
  photo?: Photo | undefined;
}

function template(name: string): string {
  return readFileSync(join(import.meta.dirname, "templates", name), "utf8").replace(/^ +/gm, "");
}

/** Named by content, because Cloudflare caches scripts, styles and pictures. */
function nameOf(content: string | Uint8Array, extension: string): string {
  return `doorman/${createHash("sha256").update(content).digest("hex").slice(0, 12)}.${extension}`;
}

/** Not a module, which a browser would refuse in a folder that is opened without a server. */
async function bundled(entry: string): Promise<string> {
  const entryPoints = [join(import.meta.dirname, entry)];
  const options = { entryPoints, bundle: true, minify: true, format: "iife", target: "es2022", write: false } as const;
  return (await build(options)).outputFiles[0]?.text ?? "";
}

function renderChat(profile: Profile, live: boolean): string {
  const { name } = profile;
  return fill(template("chat.html"), {
    NAME: name,
    CONTACT: renderContact(profile),
    AWAY_HIDDEN: live && "hidden",
    AWAY: live
      ? html`<b>The doorman is away.</b> The chat will reconnect by itself. Meanwhile, you can reach ${name} here:`
      : html`<b>The doorman has retired.</b> You can reach ${name} here:`,
  }).source;
}

export async function prepareSite(
  profile: Profile,
  { url, doorman, photo }: Front,
): Promise<{ edition: Edition; files: Files }> {
  const [style, script] = await Promise.all([bundled("styles/site.css"), bundled("browser/main.ts")]);
  const edition: Edition = {
    profile,
    url,
    doorman,
    template: template("page.html"),
    chat: doorman === "none" ? "" : renderChat(profile, doorman !== "retired"),
    style: nameOf(style, "css"),
    script: nameOf(script, "js"),
    photo: photo && nameOf(photo.content, photo.extension),
  };
  const files: Files = { [edition.style]: style, [edition.script]: script };
  if (edition.photo && photo) files[edition.photo] = photo.content;
  if (url) files["robots.txt"] = `User-agent: *\nAllow: /\nSitemap: ${url}/sitemap.xml\n`;
  if (doorman !== "none") {
    const alone = renderPage(edition, {
      path: "chat/",
      title: `${profile.name}’s doorman`,
      description: profile.headline,
    });
    Object.assign(files, { "chat/index.html": alone, "embed/index.html": alone });
  }
  return { edition, files };
}
