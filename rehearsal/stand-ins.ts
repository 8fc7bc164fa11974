import { join } from "node:path";
import { listen } from "../scripts/demo/listening.ts";
import { Authority } from "./internet/authority.ts";
import { Cloudflare, ZONE } from "./providers/cloudflare.ts";
import { commandStandIn, type Shell } from "./providers/command.ts";
import { type Hardware, Hetzner } from "./providers/hetzner.ts";
import { type StandIn, servePlugin } from "./providers/plugin.ts";
import { Tailscale } from "./providers/tailscale.ts";

export const API_KEY = "sk-ant-rehearsal-anthropicCanary";

export interface StandIns {
  hetzner: Hetzner;
  cloudflare: Cloudflare;
  tailscale: Tailscale;
  /** Every create, update and delete that has reached a stand-in. */
  changes: string[];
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
  const api = tailscale.api();
  const changes: string[] = [];
  const all: Record<string, StandIn> = {
    hcloud: hetzner,
    cloudflare,
    tailscale,
    ...(shell && { command: commandStandIn(shell, folder) }),
  };
  const plugins = await Promise.all(
    Object.entries(all).map(async ([name, standIn]) => ({
      name,
      ...(await servePlugin(name, standIn, (change) => changes.push(change))),
    })),
  );
  return {
    hetzner,
    cloudflare,
    tailscale,
    changes,
    providers: plugins.map(({ name, port }) => `${name}:${port}`).join(),
    settings: {
      hostname: `ada.${ZONE.name}`,
      profile: join(import.meta.dirname, "../profile"),
      hetznerToken: hetzner.token,
      cloudflareToken: cloudflare.token,
      tailscaleToken: tailscale.token,
      anthropicKey: API_KEY,
      rootSecret: "rehearsal-rootSecretCanary-0123456789",
      narrowTailnetWildcard: "true",
      // Its upstream is not among the stand-ins.
      gamja: "false",
      tailscaleApiUrl: `http://127.0.0.1:${await listen(api, 0)}`,
    },
    close() {
      api.close().closeAllConnections();
      for (const plugin of plugins) plugin.close();
    },
  };
}
