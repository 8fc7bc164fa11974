/** The four credentials: where each is made, and the least that it needs. docs/deploying.md has the same table. */
export const TOKENS = [
  {
    key: "hetznerToken",
    flag: "--hetzner-token",
    title: "Hetzner API token",
    guide: [
      "At https://console.hetzner.com, open a project, then Security, API tokens.",
      "Permission: Read & Write. It covers the whole project, so a new project is best.",
    ],
  },
  {
    key: "cloudflareToken",
    flag: "--cloudflare-token",
    title: "Cloudflare API token",
    guide: [
      "At https://dash.cloudflare.com/profile/api-tokens, create a custom token for your one zone.",
      "Zone permissions, Edit: DNS, SSL and Certificates, Config Rules, Single Redirect, Zone WAF.",
      "Zone permissions, Read: Zone, Zone Settings.",
    ],
  },
  {
    key: "tailscaleToken",
    flag: "--tailscale-token",
    title: "Tailscale API access token",
    guide: [
      "At https://login.tailscale.com/admin/settings/keys, generate an API access token, not an auth key.",
      "It has no permissions to choose: make it as an Owner or Admin. It lasts at most 90 days.",
    ],
  },
  {
    key: "anthropicKey",
    flag: "--anthropic-key",
    title: "Anthropic API key",
    guide: [
      "At https://console.anthropic.com/settings/keys, create an ordinary key, not an admin key.",
      "Put it in a workspace of its own, whose monthly spend limit backs up the doorman's caps.",
    ],
  },
] as const;

export type Token = (typeof TOKENS)[number]["key"];
