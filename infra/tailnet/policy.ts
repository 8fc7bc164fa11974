/** Merges our entries into the owner's tailnet policy by editing its text, so that their comments and layout stay. */
import { BlockList, isIPv4 } from "node:net";
import { isDeepStrictEqual } from "node:util";
import { getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { Mistakes } from "../../agent/profile/mistakes.ts";
import type { Role } from "../keys.ts";
import { PORTS } from "../ports.ts";

const MEMBERS = "autogroup:member";

export function tagOf(name: string, role: Role): string {
  return `tag:${name}-${role}`;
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

function ensureEntry(policy: string, section: string, entry: object): string {
  const same = (node: Node): boolean => isDeepStrictEqual({ ...getNodeValue(node) }, entry);
  return ensure(policy, section, "[]", JSON.stringify(entry), ({ children = [] }) => children.some(same));
}

function coversEveryDevice(source: string): boolean {
  const [network = "", bits] = source.split("/");
  if (!bits || !isIPv4(network)) return ["*", "autogroup:tagged", "autogroup:danger-all"].includes(source);
  const range = new BlockList();
  range.addSubnet(network, Number(bits));
  return range.check("100.64.0.1") && range.check("100.127.255.254");
}

/** Rules only ever add access, so one whose source covers the edge would let it in wherever that rule leads. */
function closeToEdge(policy: string, mayNarrow: boolean): string {
  const root = parse(policy);
  const sections = [member(root, "acls"), member(root, "grants")];
  const consent = `Set narrowTailnetWildcard to true to have it narrowed to ${MEMBERS}, which leaves out your tagged devices.`;
  if (sections.every((section) => !section)) {
    if (mayNarrow) return ensureEntry(policy, "grants", { src: [MEMBERS], dst: ["*"], ip: ["*"] });
    throw new Mistakes("Tailscale", [`The tailnet's policy has no rules, which allows everything. ${consent}`]);
  }
  const sources = sections
    .flatMap((section) => section?.children ?? [])
    .flatMap((rule) => (member(rule, "src") ?? member(rule, "users"))?.children ?? [])
    .filter(({ value }) => coversEveryDevice(value));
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
    .reduce((text, { offset, length }) => `${text.slice(0, offset)}"${MEMBERS}"${text.slice(offset + length)}`, policy);
}

/** The edge may reach the secretary's port, and the office Ergo's. The tests make Tailscale refuse more. */
export function mergePolicy(original: string, name: string, mayNarrow: boolean): string {
  const [edge, office] = [tagOf(name, "edge"), tagOf(name, "office")];
  let policy = closeToEdge(original, mayNarrow);
  for (const [from, to, port] of [
    [office, edge, PORTS.irc],
    [edge, office, PORTS.secretary],
  ] as const) {
    policy = ensureEntry(policy, "tests", { src: from, accept: [`${to}:${port}`], deny: [`${to}:22`, `${to}:443`] });
    policy = ensureEntry(policy, "grants", { src: [from], dst: [to], ip: [`tcp:${port}`] });
    policy = ensure(policy, "tagOwners", "{}", `"${from}": ["autogroup:admin"]`, (owners) =>
      Boolean(member(owners, from)),
    );
  }
  return policy;
}
