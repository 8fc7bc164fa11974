import { HetznerApi } from "../../infra/hetzner/api.ts";
import { type Inventory, obstaclesIn, rolesOf, type ServerType } from "../../infra/hetzner/obstacles.ts";
import { deriveKeys } from "../../infra/keys.ts";
import type { Settings } from "../../infra/settings.ts";
import { failed, ok, type Verdict } from "../status/checks.ts";

interface Placed {
  name: string;
  labels: Record<string, string>;
  location: { name: string };
}

type Prices = { location: string; price_monthly: { net: string; gross: string } }[];

interface Pricing {
  currency: string;
  server_types: { name: string; prices: Prices }[];
  primary_ips: { type: string; prices: Prices }[];
}

export async function readInventory(settings: Settings): Promise<Inventory> {
  const api = new HetznerApi(settings);
  const [servers, primaryIps, firewalls, serverTypes] = await Promise.all([
    api.all<Placed & { server_type: { name: string }; primary_disk_size: number }>("servers"),
    api.all<Placed>("primary_ips"),
    api.all<Omit<Placed, "location">>("firewalls"),
    api.all<ServerType>("server_types"),
  ]);
  const placed = ({ name, labels, location }: Placed) => ({ name, labels, location: location.name });
  return {
    servers: servers.map((server) => ({
      ...placed(server),
      serverType: server.server_type.name,
      primaryDiskSize: server.primary_disk_size,
    })),
    primaryIps: primaryIps.map(placed),
    firewalls,
    serverTypes,
  };
}

export function judgeInventory(inventory: Inventory, settings: Settings): Verdict {
  const obstacles = obstaclesIn(inventory, settings, deriveKeys(settings.rootSecret, settings.edgeGeneration));
  if (obstacles.length > 0) return failed(obstacles);
  const types = [...new Set(rolesOf(settings).map((role) => settings[`${role}Type`]))].join(" and ");
  return ok(`The token can read the project, no name is taken, and ${types} can be had in ${settings.location}.`);
}

const LONGEST_MONTH = 31;

/** Each server has one IPv4 address, and IPv6 is free. */
function judgeCost({ currency, server_types, primary_ips }: Pricing, settings: Settings): Verdict {
  const monthly = (what: string, kind: "net" | "gross", prices: Prices = []): number => {
    const price = prices.find(({ location }) => location === settings.location)?.price_monthly[kind];
    if (price === undefined) throw new Error(`Hetzner has no price for ${what} in ${settings.location}.`);
    return Number(price);
  };
  const sum = (types: string[], kind: "net" | "gross"): string => {
    const address = monthly("an IPv4 address", kind, primary_ips.find(({ type }) => type === "ipv4")?.prices);
    const each = types.map(
      (type) => address + monthly(type, kind, server_types.find(({ name }) => name === type)?.prices),
    );
    return `${each.reduce((a, b) => a + b).toFixed(2)} ${currency}`;
  };
  const types = rolesOf(settings).map((role) => settings[`${role}Type`]);
  const model = Math.min(settings.monthlyCap, LONGEST_MONTH * settings.dailyCap);
  return ok(
    `Hetzner: ${sum(types, "net")} a month for ${types.join(" and ")} with IPv4, or ${sum(types, "gross")} with your VAT.`,
    `The model: at most $${model.toFixed(2)} a month. Cloudflare's and Tailscale's free plans are enough.`,
    `Once retired: ${sum([settings.edgeType], "net")} a month, before VAT.`,
  );
}

export async function checkCost(settings: Settings): Promise<Verdict> {
  return judgeCost((await new HetznerApi(settings).get<{ pricing: Pricing }>("pricing")).pricing, settings);
}
