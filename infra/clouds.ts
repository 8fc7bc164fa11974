import * as cloudflare from "@pulumi/cloudflare";
import * as hcloud from "@pulumi/hcloud";
import type * as pulumi from "@pulumi/pulumi";
import * as tailscale from "@pulumi/tailscale";
import type { Settings } from "./settings.ts";

/** For each cloud, the options that its resources and look-ups take. */
export type Clouds = Record<
  "hetzner" | "cloudflare" | "tailscale",
  { parent: pulumi.Resource; provider: pulumi.ProviderResource }
>;

export function connect(settings: Settings, parent: pulumi.Resource): Clouds {
  const tailnet = { apiKey: settings.tailscaleToken, baseUrl: settings.tailscaleApiUrl };
  return {
    hetzner: { parent, provider: new hcloud.Provider("hetzner", { token: settings.hetznerToken }, { parent }) },
    cloudflare: {
      parent,
      provider: new cloudflare.Provider("cloudflare", { apiToken: settings.cloudflareToken }, { parent }),
    },
    tailscale: { parent, provider: new tailscale.Provider("tailscale", tailnet, { parent }) },
  };
}

/** Options for what outlives a destroy. Given the id of one that already did, the stack takes it back. */
export function retained(id: string | undefined): pulumi.CustomResourceOptions {
  return { retainOnDelete: true, ...(id && { import: id }) };
}
