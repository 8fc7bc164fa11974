/** The credentials: where each is made, the least that it needs, and how it is tried as it is pasted. */
import { explain, Mistakes } from "../../agent/runtime/program.ts";
import { CloudflareApi } from "../../infra/cloudflare/api.ts";
import { findZone, surveyNames, surveyRules } from "../../infra/cloudflare/survey.ts";
import { Refused } from "../../infra/clouds/api.ts";
import { HetznerApi } from "../../infra/hetzner/api.ts";
import type { Settings } from "../../infra/settings/settings.ts";
import { TailscaleApi } from "../../infra/tailnet/api.ts";
import { checkZone } from "../checks/clouds.ts";
import { countTokens } from "../checks/services.ts";
import type { Conversation } from "./conversation.ts";
import type { StackConfig } from "./stack.ts";
import { setting } from "./values.ts";

/** By the keys that Cloudflare's links take. docs/deploying.md has the same list. */
const CLOUDFLARE_PERMISSIONS = {
  edit: {
    dns: "DNS",
    ssl_and_certificates: "SSL and Certificates",
    config_settings: "Config Rules",
    dynamic_redirect: "Single Redirect",
    zone_waf: "Zone WAF",
  },
  read: { zone: "Zone", zone_settings: "Zone Settings" },
};

const CLOUDFLARE_FORM = new URLSearchParams({
  permissionGroupKeys: JSON.stringify(
    Object.entries(CLOUDFLARE_PERMISSIONS).flatMap(([type, groups]) =>
      Object.keys(groups).map((key) => ({ key, type })),
    ),
  ),
  accountId: "*",
  zoneId: "all",
  name: "doorman",
});

export const TOKENS = {
  cloudflareToken: {
    flag: "--cloudflare-token",
    title: "Cloudflare API token",
    guide: [
      `Open https://dash.cloudflare.com/profile/api-tokens?${CLOUDFLARE_FORM}`,
      "Under Zone Resources, choose your one zone. See that the form has these, and add any that it lacks:",
      `Zone permissions, Edit: ${Object.values(CLOUDFLARE_PERMISSIONS.edit).join(", ")}.`,
      `Zone permissions, Read: ${Object.values(CLOUDFLARE_PERMISSIONS.read).join(", ")}.`,
    ],
    /** Reads through each permission. What it finds there is left to `doctor`. */
    async check(settings: Settings) {
      const api = new CloudflareApi(settings);
      const zone = await findZone(api, settings);
      await Promise.all([
        checkZone(zone, settings),
        surveyNames(api, zone.id, settings),
        surveyRules(api, zone.id, settings),
      ]);
    },
  },
  hetznerToken: {
    flag: "--hetzner-token",
    title: "Hetzner API token",
    guide: [
      "Open https://console.hetzner.com/projects, then a project, Security, API tokens.",
      "Permission: Read & Write. It covers the whole project, so a new project is best.",
    ],
    async check(settings: Settings) {
      const api = new HetznerApi(settings);
      await api.get("servers?per_page=1");
      await api.confirmMayWrite();
    },
  },
  tailscaleToken: {
    flag: "--tailscale-token",
    title: "Tailscale OAuth client secret, or API access token",
    guide: [
      "Open https://login.tailscale.com/admin/settings/trust-credentials, and add an OAuth client.",
      "Scopes: All, read and write. Its secret is enough, and does not expire.",
      "An API access token from https://login.tailscale.com/admin/settings/keys also works, for at most 90 days.",
    ],
    check: (settings: Settings) => new TailscaleApi(settings).readPolicy(),
  },
  anthropicKey: {
    flag: "--anthropic-key",
    title: "Anthropic API key, or press Enter to go live without the model for now",
    guide: [
      "Open https://console.anthropic.com/settings/keys, and create an ordinary key, not an admin key.",
      "Put it in a workspace of its own, whose monthly spend limit backs up the doorman's caps.",
    ],
    check: (settings: Settings) =>
      countTokens(settings, { model: settings.model, messages: [{ role: "user", content: "Hello" }] }),
  },
};

export type Token = keyof typeof TOKENS;

const SHAPES: Record<Token, RegExp> = {
  cloudflareToken: /^cf[au]t_/,
  hetznerToken: /^[a-z\d]{64}$/i,
  tailscaleToken: /^tskey-/,
  anthropicKey: /^sk-ant-/,
};

export async function askForHostname(config: StackConfig, talk: Conversation): Promise<void> {
  const question = "The site's name, in a zone of yours on Cloudflare (chat.example.com)";
  await config.set("hostname", await talk.line(question, setting("hostname"), config.values.hostname));
}

/** Gives the service's objection. An outage is none. */
async function objectionTo(key: Token, settings: Settings, talk: Conversation): Promise<Error | undefined> {
  try {
    await TOKENS[key].check(settings);
    talk.say("It works.");
  } catch (error) {
    if (error instanceof Refused || error instanceof Mistakes) return error;
    talk.warn(`It could not be tried, and is kept: ${explain(error)}`);
  }
  return undefined;
}

export async function askForToken(key: Token, config: StackConfig, talk: Conversation): Promise<void> {
  if (key in config.values) return;
  const { title, guide } = TOKENS[key];
  const parse = (typed: string): string => {
    if (key === "anthropicKey" && !typed.trim()) return "";
    const token = setting(key)(typed);
    // Trying it would hand one service's secret to another.
    const [other] =
      Object.entries(SHAPES).find(
        ([other, shape]) => other !== key && (shape.test(token) || config.values[other] === token),
      ) ?? [];
    if (other) throw new Error(`That looks like ${other}, so it was sent nowhere.`);
    return token;
  };
  talk.say(guide.join("\n"));
  for (let token = ""; ; ) {
    token ||= await talk.secret(`Paste the ${title}`, parse);
    if (!token) return;
    const objection = await objectionTo(key, config.settings({ [key]: token }), talk);
    if (!objection) return config.set(key, token);
    talk.warn(objection instanceof Mistakes ? objection.list.join("\n") : objection.message);
    const next = await talk.choose("What now?", {
      another: "Paste another",
      ...(objection instanceof Mistakes && { rename: "Correct the site's name" }),
      retry: "Try this one again: I have changed something in the account",
      keep: "Keep it all the same",
    });
    if (next === "keep") return config.set(key, token);
    if (next === "rename") await askForHostname(config, talk);
    if (next === "another") token = "";
  }
}
