import type { Photo } from "../../../agent/profile/photo.ts";
import type { Profile } from "../../../agent/profile/profile.ts";
import { SOCKET_PATH } from "../../../agent/protocol/chat.ts";
import { type Policies, policiesFor, SITE_HEADERS } from "../../../web/headers.ts";
import { type Editions, NO_WORK, renderPages } from "../../../web/pages/pages.ts";
import { prepareSite } from "../../../web/site.ts";
import { digest, type Files, shipped, under } from "../../boxes/files.ts";
import { PORTS } from "../../boxes/ports.ts";
import type { SiteSettings } from "../../settings/settings.ts";
import { bundle } from "../bundle.ts";
import type { Gamja } from "./gamja.ts";

export interface Parts {
  profile: Profile;
  url: string;
  ircAddress: string;
  photo?: Photo | undefined;
  ownSite?: Files | undefined;
  gamja?: Gamja | undefined;
}

export interface Site {
  /** The files that only a deployment changes. They win over the pages that are made from the editions. */
  live: Files;
  retired: Files;
  editions: Editions;
  policies: Policies;
}

/** All that is served, for the edge and the demo alike. */
export async function assembleSite(
  { nick, embedOrigins, sitePolicy }: SiteSettings & { nick: string },
  { profile, url, ircAddress, photo, ownSite, gamja }: Parts,
): Promise<Site> {
  const live = await prepareSite(profile, { url, photo, doorman: { nick, ircAddress, gamjaSource: gamja?.source } });
  const retired = await prepareSite(profile, { url, photo, doorman: "retired" });
  return {
    live: { ...live.files, ...under("chat", gamja?.files ?? {}), ...ownSite },
    retired: { ...retired.files, ...ownSite },
    editions: { id: digest(JSON.stringify(live.edition)), live: live.edition, retired: retired.edition },
    policies: policiesFor(embedOrigins, ownSite && sitePolicy),
  };
}

/** Where doorman-pages.service writes. */
export const PAGES = "/var/lib/doorman-site";

/** nginx's files by name. `proxies` are the address ranges that are believed about who a visitor is. */
export function renderNginx(
  site: Site,
  hostname: string,
  proxies: string[],
): Record<"site.conf" | "chat.conf", string> {
  const headers = Object.entries(SITE_HEADERS).map(([name, value]) => `add_header ${name} "${value}" always;`);
  return {
    "site.conf": shipped("infra/services/site/nginx/site.conf", {
      SITE_NAME: hostname,
      CLOUDFLARE: proxies.map((range) => `set_real_ip_from ${range};`).join("\n  "),
      HEADERS: headers.join("\n  "),
      EMBED_POLICY: site.policies.embed,
      CHAT_POLICY: site.policies.chat,
      HOME_POLICY: site.policies.home,
      PAGES,
      EDITION: site.editions.id,
    }),
    "chat.conf": shipped("infra/services/site/nginx/chat.conf", { SOCKET_PATH, SOCKET_PORT: PORTS.socket }),
  };
}

/**
 * The site as steps/site.sh unpacks it: each content once, by number, and a list of where each belongs.
 * So an owner's site travels once for its two forms, and no path meets the 100 bytes that our tar allows a name.
 */
export async function packSite({ live, retired, editions }: Site): Promise<Files> {
  const pages = {
    "pages.cjs": await bundle("web/pages/main.ts"),
    "editions.json": JSON.stringify(editions),
    ...under("live", renderPages(editions.live, NO_WORK)),
    ...under("retired", renderPages(editions.retired, NO_WORK)),
  };
  const numbers = new Map<Files[string], number>();
  let places = "";
  for (const [form, files] of Object.entries({ live, retired, pages })) {
    for (const [path, content] of Object.entries(files)) {
      if (!numbers.has(content)) numbers.set(content, numbers.size);
      places += `${numbers.get(content)}\0${form}/${path}\0`;
    }
  }
  return { places, ...Object.fromEntries([...numbers].map(([content, number]) => [`contents/${number}`, content])) };
}
