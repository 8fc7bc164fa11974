import * as cloudflare from "@pulumi/cloudflare";
import * as hcloud from "@pulumi/hcloud";
import type * as pulumi from "@pulumi/pulumi";
import type { Settings } from "../settings/settings.ts";

/** The options that a cloud's resources and look-ups take. */
export interface Cloud {
  parent: pulumi.Resource;
  provider: pulumi.ProviderResource;
}

export type Clouds = Record<"hetzner" | "cloudflare", Cloud>;

export function connect(settings: Settings, parent: pulumi.Resource): Clouds {
  const project = { token: settings.hetznerToken, endpoint: settings.hetznerApiUrl };
  const zone = { apiToken: settings.cloudflareToken, baseUrl: `${settings.cloudflareApiUrl}/` };
  return {
    hetzner: { parent, provider: new hcloud.Provider("hetzner", project, { parent }) },
    cloudflare: { parent, provider: new cloudflare.Provider("cloudflare", zone, { parent }) },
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
