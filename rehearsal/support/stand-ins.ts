import { join } from "node:path";
import { listen } from "../../scripts/processes.ts";
import { Authority } from "../machines/internet/authority.ts";
import { Cloudflare, cloudflareApi, ZONE } from "../providers/cloudflare.ts";
import { commandStandIn, type Shell } from "../providers/command.ts";
import { type Hardware, Hetzner } from "../providers/hetzner.ts";
import { hetznerApi } from "../providers/hetzner-api.ts";
import { type StandIn, servePlugin, type Watcher } from "../providers/plugin.ts";
import { Tailscale } from "../providers/tailscale.ts";
import { exampleProfile } from "./scratch.ts";
import { Stack } from "./stack.ts";

export const API_KEY = "sk-ant-rehearsal-anthropicCanary";

export interface StandIns {
  hetzner: Hetzner;
  cloudflare: Cloudflare;
  tailscale: Tailscale;
  /** Every create, update and delete that has reached a stand-in. */
  changes: string[];
  /** Set `losesReply` to interrupt a run. */
  watcher: Watcher;
  /** Tells the engine where they listen, as PULUMI_DEBUG_PROVIDERS. */
  providers: string;
  /** The least that a stack needs to deploy on them. */
  settings: Record<"hostname" | "rootSecret" | "tailscaleApiUrl", string> & Record<string, string>;
  close(): void;
}

/** Without a shell, commands are left to the real provider. */
export async function startStandIns(folder: string, hardware: Hardware, shell: Shell | undefined): Promise<StandIns> {
  const hetzner = new Hetzner(hardware);
  const cloudflare = new Cloudflare(new Authority(join(folder, "origin-ca"), "Rehearsal Origin CA"));
  const tailscale = new Tailscale();
  tailscale.environment = () => Stack.find(providers)?.variables ?? {};
  const apis = { hetzner: hetznerApi(hetzner), cloudflare: cloudflareApi(cloudflare), tailscale: tailscale.api() };
  const urlOf = async (api: keyof typeof apis): Promise<string> => `http://127.0.0.1:${await listen(apis[api], 0)}`;
  const changes: string[] = [];
  const watcher: Watcher = { record: (change) => changes.push(change), losesReply: () => false };
  const all: Record<string, StandIn> = {
    hcloud: hetzner,
    cloudflare,
    tailscale,
    ...(shell && { command: commandStandIn(shell, () => Stack.served(providers)) }),
  };
  const plugins = await Promise.all(
    Object.entries(all).map(async ([name, standIn]) => ({
      name,
      ...(await servePlugin(name, standIn, { ...watcher, losesReply: (change) => watcher.losesReply(change) })),
    })),
  );
  const providers: string = plugins.map(({ name, port }) => `${name}:${port}`).join();
  return {
    hetzner,
    cloudflare,
    tailscale,
    changes,
    watcher,
    providers,
    settings: {
      hostname: `ada.${ZONE.name}`,
      profile: exampleProfile(),
      hetznerToken: hetzner.token,
      cloudflareToken: cloudflare.token,
      tailscaleToken: tailscale.token,
      anthropicKey: API_KEY,
      rootSecret: "rehearsal-rootSecretCanary-0123456789",
      narrowTailnetWildcard: "true",
      watchBackoffice: "true",
      hetznerApiUrl: `${await urlOf("hetzner")}/v1`,
      cloudflareApiUrl: `${await urlOf("cloudflare")}/client/v4`,
      tailscaleApiUrl: await urlOf("tailscale"),
      // Its upstream is not among the stand-ins.
      gamja: "false",
    },
    close() {
      for (const api of Object.values(apis)) api.close().closeAllConnections();
      for (const plugin of plugins) plugin.close();
    },
  };
}
