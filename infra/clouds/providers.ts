import * as cloudflare from "@pulumi/cloudflare";
import * as hcloud from "@pulumi/hcloud";
import type * as pulumi from "@pulumi/pulumi";
import * as tailscale from "@pulumi/tailscale";
import type { Settings } from "../settings/settings.ts";

/** For each cloud, the options that its resources and look-ups take. */
export type Clouds = Record<
  "hetzner" | "cloudflare" | "tailscale",
  { parent: pulumi.Resource; provider: pulumi.ProviderResource }
>;

export function connect(settings: Settings, parent: pulumi.Resource): Clouds {
  const project = { token: settings.hetznerToken, endpoint: settings.hetznerApiUrl };
  const zone = { apiToken: settings.cloudflareToken, baseUrl: `${settings.cloudflareApiUrl}/` };
  const tailnet = { apiKey: settings.tailscaleToken, baseUrl: settings.tailscaleApiUrl };
  return {
    hetzner: { parent, provider: new hcloud.Provider("hetzner", project, { parent }) },
    cloudflare: {
      parent,
      provider: new cloudflare.Provider("cloudflare", zone, { parent }),
    },
    tailscale: { parent, provider: new tailscale.Provider("tailscale", tailnet, { parent }) },
  };
}

/** Given the id of something that exists already, the stack takes it in place of making another. */
export function adopted(id: string | undefined): pulumi.CustomResourceOptions {
  return id ? { import: id } : {};
}

/** Options for what outlives a destroy. Given the id of one that already did, the stack takes it back. */
export function retained(id: string | undefined): pulumi.CustomResourceOptions {
  return { retainOnDelete: true, ...adopted(id) };
}
