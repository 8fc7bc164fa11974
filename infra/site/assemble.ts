import type { Profile } from "../../agent/profile/profile.ts";
import { type Policies, policiesFor } from "../../web/headers.ts";
import { renderSite } from "../../web/site.ts";
import { type Files, under } from "../files.ts";
import type { SiteSettings } from "../site-settings.ts";
import type { Gamja } from "./gamja.ts";

export interface Parts {
  profile: Profile;
  url: string;
  ircAddress: string;
  ownSite?: Files | undefined;
  gamja?: Gamja | undefined;
}

export interface Site {
  live: Files;
  retired: Files;
  policies: Policies;
  /** Whether the home page is ours, and so has the projects to include. */
  includes: boolean;
}

/** All that is served, for the edge and the demo alike. */
export async function assembleSite(
  { nick, embedOrigins, sitePolicy }: SiteSettings & { nick: string },
  { profile, url, ircAddress, ownSite, gamja }: Parts,
): Promise<Site> {
  const live = await renderSite(profile, { url, live: { nick, ircAddress, gamjaSource: gamja?.source } });
  return {
    live: { ...live, ...under("chat", gamja?.files ?? {}), ...ownSite },
    retired: { ...(await renderSite(profile, { url })), ...ownSite },
    policies: policiesFor(embedOrigins, ownSite && sitePolicy),
    includes: !ownSite,
  };
}
