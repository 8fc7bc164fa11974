/** Merges our entries into the owner's tailnet policy by editing its text, so that their comments and layout stay. */
import { BlockList, isIP } from "node:net";
import { isDeepStrictEqual } from "node:util";
import { createScanner, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { Mistakes } from "../../agent/runtime/program.ts";
import { PORTS } from "../boxes/ports.ts";
import type { Role } from "../settings/keys.ts";
import type { Settings } from "../settings/settings.ts";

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

/** Older tailnets have the plural, and no policy may hold both forms. */
function membersIn(root: Node): string {
  return /"autogroup:members[":]/.test(JSON.stringify(getNodeValue(root))) ? "autogroup:members" : "autogroup:member";
}

export function tagOf(name: string, role: Role): string {
  return `tag:${name}-${role}`;
}

/** A machine of the owner's gets no tag. */
export function tagsOf({ name, officeTailnetAddress }: PolicySettings): string[] {
  return [...(officeTailnetAddress ? [] : [tagOf(name, "office")]), tagOf(name, "edge")];
}

function parse(policy: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(policy, errors, { allowTrailingComma: true });
  if (root?.type !== "object" || errors.length > 0)
    throw new Mistakes("Tailscale", ["The tailnet's policy is not HuJSON."]);
  return root;
}

/** Tailscale reads keys in any case. */
function member(object: Node | undefined, key: string): Node | undefined {
  const property = object?.children?.find(({ children }) => children?.[0]?.value.toLowerCase() === key.toLowerCase());
  return property?.children?.[1];
}

/** Adds a first item. HuJSON allows a comma after every item, so nothing around it has to change. */
function prepend(policy: string, container: Node, item: string, indent: string): string {
  const opened = container.offset + 1;
  const at = opened + (/^[ \t]*(\/\/.*)?(?=\r?\n)/.exec(policy.slice(opened))?.[0].length ?? 0);
  const rest = policy.slice(at);
  if (container.children?.length && !/^\r?\n/.test(rest)) return `${policy.slice(0, at)}${item},${rest}`;
  return `${policy.slice(0, at)}\n${indent}${item},${/^\r?\n/.test(rest) ? "" : `\n${indent.slice(1)}`}${rest}`;
}

function ensure(
  policy: string,
  section: string,
  empty: string,
  item: string,
  present: (section: Node) => boolean,
): string {
  const root = parse(policy);
  const node = member(root, section);
  if (!node) return ensure(prepend(policy, root, `"${section}": ${empty}`, "\t"), section, empty, item, present);
  return present(node) ? policy : prepend(policy, node, item, "\t\t");
}

function holds(node: Node, entry: object): boolean {
  return isDeepStrictEqual({ ...getNodeValue(node) }, entry);
}

function ensureEntry(policy: string, section: string, entry: object): string {
  const same = (node: Node): boolean => holds(node, entry);
  return ensure(policy, section, "[]", JSON.stringify(entry), ({ children = [] }) => children.some(same));
}

function definitionsIn(root: Node): Record<string, string | string[]> {
  const sections = [member(root, "hosts"), member(root, "ipsets")];
  return Object.assign({}, ...sections.map((section) => section && getNodeValue(section)));
}

/** Rules only ever add access, so one whose source covers the edge would let it in wherever that rule leads. */
function closeToEdge(policy: string, name: string, mayNarrow: boolean): string {
  const root = parse(policy);
  const sections = [member(root, "acls"), member(root, "grants")];
  const members = membersIn(root);
  const consent = `Set narrowTailnetWildcard to true to have it narrowed to ${members}, which leaves out your tagged devices.`;
  if (sections.every((section) => !section)) {
    if (mayNarrow) return ensureEntry(policy, "grants", { src: [members], dst: ["*"], ip: ["*"] });
    throw new Mistakes("Tailscale", [`The tailnet's policy has no rules, which allows everything. ${consent}`]);
  }
  const sources = sections
    .flatMap((section) => section?.children ?? [])
    .filter((rule) => !isOurs(rule, name, "grants"))
    .flatMap((rule) => (member(rule, "src") ?? member(rule, "users"))?.children ?? [])
    .filter(({ value }) => coversEdge([value], tagOf(name, "edge"), definitionsIn(root)));
  const obstacles = sources
    .filter(({ value }) => !(mayNarrow && value === "*"))
    .map(({ offset, value }) => {
      const line = policy.slice(0, offset).split("\n").length;
      const wayOut = value === "*" ? consent : "Narrow that source to the devices that need it.";
      return `Line ${line} of the tailnet's policy would let the edge reach your devices: ${policy.split("\n")[line - 1]?.trim()} ${wayOut}`;
    });
  if (obstacles.length > 0) throw new Mistakes("Tailscale", obstacles);
  return sources
    .sort((a, b) => b.offset - a.offset)
    .reduce((text, { offset, length }) => `${text.slice(0, offset)}"${members}"${text.slice(offset + length)}`, policy);
}

export type PolicySettings = Pick<Settings, "name" | "sshPort" | "narrowTailnetWildcard" | "officeTailnetAddress">;
type Entries = Record<"grants" | "tests", object[]>;

function grant(from: string, to: string, port: number): object {
  return { src: [from], dst: [to], ip: [`tcp:${port}`] };
}

function test(from: string, to: string, port: number, sshPort: number): object {
  return { src: from, accept: [`${to}:${port}`], deny: [`${to}:${sshPort}`, `${to}:443`] };
}

/** The edge may reach the secretary's port, and the office Ergo's. The tests make Tailscale refuse a later wildcard. */
function ourEntries(name: string, sshPort: number, ownOffice: string | undefined): Entries {
  const [edge, office] = [tagOf(name, "edge"), ownOffice ?? tagOf(name, "office")];
  return {
    grants: [grant(office, edge, PORTS.irc), grant(edge, office, PORTS.secretary)],
    // What a machine of the owner's may reach is the owner's affair.
    tests: [
      ...(ownOffice ? [] : [test(office, edge, PORTS.irc, sshPort)]),
      test(edge, office, PORTS.secretary, sshPort),
    ],
  };
}

/** Whether we would write this entry, with some SSH port and some office. */
function isOurs(entry: Node, name: string, section: keyof Entries): boolean {
  const text = JSON.stringify(getNodeValue(entry));
  const sshPort = Number(/"deny":\["[^"]*:(\d+)"/.exec(text)?.[1]);
  const ownOffice = /"(100\.[\d.]+)[":]/.exec(text)?.[1];
  return ourEntries(name, sshPort, ownOffice)[section].some((ours) => holds(entry, ours));
}

/** Takes out an item with its comma, and its line if nothing else is on it. */
function cut(policy: string, { offset, length }: Node): string {
  const [before, after] = [policy.slice(0, offset), policy.slice(offset + length)];
  const next = createScanner(after, true);
  next.scan();
  const at = next.getTokenOffset();
  const rest = after[at] === "," ? after.slice(0, at) + after.slice(at + 1) : after;
  return (/^\r?\n/.test(rest) ? before.replace(/\n[ \t]*$/, "") : before) + rest;
}

/** Takes out our entries that are not wanted, in the sections that are named. */
function cutEntries(original: string, name: string, wanted: Partial<Entries>): string {
  let policy = original;
  for (const section of Object.keys(wanted) as (keyof Entries)[]) {
    const unwanted = (member(parse(policy), section)?.children ?? []).filter(
      (entry) => isOurs(entry, name, section) && !wanted[section]?.some((kept) => holds(entry, kept)),
    );
    policy = unwanted.reduceRight(cut, policy);
  }
  return policy;
}

export function mergePolicy(original: string, settings: PolicySettings): string {
  const { name, sshPort, narrowTailnetWildcard, officeTailnetAddress } = settings;
  const entries = ourEntries(name, sshPort, officeTailnetAddress);
  let policy = cutEntries(closeToEdge(original, name, narrowTailnetWildcard), name, entries);
  for (const section of ["tests", "grants"] as const) {
    for (const entry of entries[section]) policy = ensureEntry(policy, section, entry);
  }
  for (const tag of tagsOf(settings)) {
    policy = ensure(policy, "tagOwners", "{}", `"${tag}": ["autogroup:admin"]`, (owners) =>
      Boolean(member(owners, tag)),
    );
  }
  return policy;
}

export function withoutOurTests(policy: string, name: string): string {
  return cutEntries(policy, name, { tests: [] });
}

/** A tag stays defined while a rule of the owner's names it, because Tailscale would refuse the policy otherwise. */
export function withoutOurEntries(original: string, name: string): string {
  let policy = cutEntries(original, name, { grants: [], tests: [] });
  for (const tag of [tagOf(name, "edge"), tagOf(name, "office")]) {
    const root = parse(policy);
    const definition = member(member(root, "tagOwners"), tag)?.parent;
    const mentions = JSON.stringify(getNodeValue(root)).match(new RegExp(`"${tag}[":]`, "g"));
    if (definition && mentions?.length === 1) policy = cut(policy, definition);
  }
  // A policy with no section of rules at all allows everything.
  for (const section of ["tagOwners", "tests", ...(member(parse(policy), "acls") ? ["grants"] : [])]) {
    const property = member(parse(policy), section)?.parent;
    const asWeMadeIt =
      property && /^"\w+": [[{]\n\t[\]}]$/.test(policy.slice(property.offset, property.offset + property.length));
    if (asWeMadeIt) policy = cut(policy, property);
  }
  return policy;
}
