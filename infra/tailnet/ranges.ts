import { BlockList, isIP } from "node:net";

/** The edge's address is not known in advance, so a range of more than 256 tailnet addresses is taken to hold it. */
export function isWideRange(source: string): boolean {
  const [network = "", bits] = source.split("/");
  if (!bits || !isIP(network)) return false;
  const [family, tailnet, tailnetBits, narrow] =
    isIP(network) === 4 ? (["ipv4", "100.64.0.0", 10, 24] as const) : (["ipv6", "fd7a:115c:a1e0::", 48, 120] as const);
  const range = new BlockList();
  range.addSubnet(network, Math.min(Number(bits), tailnetBits), family);
  return Number(bits) < narrow && range.check(tailnet, family);
}
