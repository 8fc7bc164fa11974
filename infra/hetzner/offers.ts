/** What Hetzner sells, and for how much. */
import { type HetznerAccess, HetznerApi } from "./api.ts";

export interface ServerType {
  name: string;
  architecture: string;
  disk: number;
  locations: { name: string; available: boolean; recommended?: boolean }[];
}

type Prices = { location: string; price_monthly: { net: string; gross: string } }[];

interface Pricing {
  currency: string;
  server_types: { name: string; prices: Prices }[];
  primary_ips: { type: string; prices: Prices }[];
}

/** A month of one server with its IPv4 address, before VAT and with it. IPv6 is free. */
export interface Price {
  net: number;
  gross: number;
  currency: string;
}

export interface Offer extends Price {
  type: string;
  location: string;
  isArm: boolean;
}

export async function readPrices(
  access: HetznerAccess,
): Promise<(type: string, location: string) => Price | undefined> {
  const { pricing } = await new HetznerApi(access).get<{ pricing: Pricing }>("pricing");
  return (type, location) => {
    const [server, address] = [
      pricing.server_types.find(({ name }) => name === type),
      pricing.primary_ips.find(({ type }) => type === "ipv4"),
    ].map((item) => item?.prices.find((price) => price.location === location)?.price_monthly);
    if (!server || !address) return undefined;
    const sum = (kind: "net" | "gross"): number => Number(server[kind]) + Number(address[kind]);
    return { net: sum("net"), gross: sum("gross"), currency: pricing.currency };
  };
}

/** All that is listed as available now. The cheapest comes first, and at one price the place that Hetzner recommends. */
export async function readOffers(access: HetznerAccess): Promise<Offer[]> {
  const [types, priceOf] = await Promise.all([
    new HetznerApi(access).all<ServerType>("server_types"),
    readPrices(access),
  ]);
  return types
    .flatMap(({ name: type, architecture, locations }) =>
      locations.flatMap(({ name: location, available, recommended = false }) => {
        const price = available && priceOf(type, location);
        return price ? [{ ...price, type, location, isArm: architecture === "arm", recommended }] : [];
      }),
    )
    .sort((a, b) => a.net - b.net || Number(b.recommended) - Number(a.recommended));
}

export function monthly({ net, currency }: Price, servers = 1): string {
  return `${(servers * net).toFixed(2)} ${currency} a month`;
}

export function describeOffer(offer: Offer): string {
  return `${offer.type}${offer.isArm ? " (Arm)" : ""} in ${offer.location} at ${monthly(offer)}`;
}
