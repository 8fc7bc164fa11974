import { join } from "node:path";
import { Mistakes } from "../../agent/profile/mistakes.ts";
import type { AgentSettings } from "../../infra/settings.ts";
import { assembleSite, type Parts, type Site } from "../../infra/site/assemble.ts";
import { getGamja } from "../../infra/site/gamja.ts";
import { readOwnSite } from "../../infra/site/own-site.ts";

/** The site as a deployment with these settings would have it. Paths start at the working folder. */
export async function frontOf(settings: AgentSettings, state: string, parts: Parts): Promise<Site> {
  const mistakes: string[] = [];
  const ownSite = readOwnSite(settings.site, ".", mistakes);
  if (mistakes.length > 0) throw new Mistakes("Put this right:", mistakes);
  if (!settings.gamja) console.log("Going without gamja, so /chat/ is our own chat. --set gamja=true fetches it.");
  const gamja = await getGamja(settings, ".", join(state, "gamja"), console.error);
  return assembleSite(settings, { ...parts, ownSite, gamja });
}
