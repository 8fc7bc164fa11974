/** Which sources of a tailnet rule take in the edge. */
import { BlockList, isIP } from "node:net";

const TAILNET = {
  ipv4: { network: "100.64.0.0", bits: 10, narrowBits: 24 },
  ipv6: { network: "fd7a:115c:a1e0::", bits: 48, narrowBits: 120 },
};

function inSubnet(address: string, network: string, bits: number, family: keyof typeof TAILNET): boolean {
  const subnet = new BlockList();
  subnet.addSubnet(network, bits, family);
  return subnet.check(address, family);
}

/**
 * Reads `FIRST/BITS` and `FIRST-LAST`. The edge's address is not known in advance, so a range that meets the tailnet is
 * taken to hold it, unless it lies within one block of 256 addresses.
 */
function isWideRange(source: string): boolean {
  const [, first = "", prefix, last = ""] = /^([^/-]+)(?:\/(\d+)|-(.+))$/.exec(source.replaceAll(" ", "")) ?? [];
  if (!isIP(first)) return false;
  const family = isIP(first) === 4 ? "ipv4" : "ipv6";
  const { network, bits, narrowBits } = TAILNET[family];
  if (prefix) return Number(prefix) < narrowBits && inSubnet(network, first, Math.min(Number(prefix), bits), family);
  if (isIP(last) !== isIP(first) || inSubnet(last, first, narrowBits, family)) return false;
  const range = new BlockList();
  range.addRange(first, last, family);
  return range.check(network, family) || inSubnet(first, network, bits, family);
}

/** `definitions` are the policy's `hosts` and `ipsets`. Their names are followed, in any case. */
export function coversEdge(sources: string[], edge: string, definitions: Record<string, string | string[]>): boolean {
  const bare = (source: string): string => source.toLowerCase().replace(/^(add +)?(host:)?/, "");
  // A set's loop also visits what is added on the way, and each name only once.
  const reached = new Set(sources.map(bare));
  for (const source of reached) {
    if (["*", "autogroup:tagged", "autogroup:danger-all", edge].includes(source) || isWideRange(source)) return true;
    const meanings = Object.entries(definitions).flatMap(([name, meaning]) => (bare(name) === source ? meaning : []));
    for (const meaning of meanings) reached.add(bare(meaning));
  }
  return false;
}
