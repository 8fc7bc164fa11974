/** Reads a tailnet policy as the hosted service does, for tags and ports. It shares no code with what writes ours. */
import { type ParseError, parse } from "jsonc-parser";
import { z } from "zod";

const names = z.array(z.string());
const Policy = z.object({
  tagOwners: z.record(z.string().regex(/^tag:[a-z][a-z\d-]*$/i), names).default({}),
  acls: z.array(z.object({ action: z.literal("accept"), src: names, dst: names })).optional(),
  grants: z.array(z.object({ src: names, dst: names, ip: names })).optional(),
  tests: z.array(z.strictObject({ src: z.string(), accept: names.default([]), deny: names.default([]) })).default([]),
});

export interface Access {
  src: string[];
  dst: string[];
  protocol: string | undefined;
  first: number;
  last: number;
}

export interface Rules {
  tags: string[];
  access: Access[];
}

/** A device without tags is a member's. */
export function covers(selectors: string[], tags: string[]): boolean {
  const own = tags.length > 0 ? [...tags, "autogroup:tagged"] : ["autogroup:member", "autogroup:members"];
  return selectors.some((selector) => selector === "*" || own.includes(selector));
}

function access(src: string[], dst: string[], ports: string): Access {
  const [, protocol, from, to = from] = /^(?:(tcp|udp):)?(\*|\d+)(?:-(\d+))?$/.exec(ports) ?? [];
  if (!from) throw new Error(`invalid port range ${ports} (400)`);
  return { src, dst, protocol, first: from === "*" ? 0 : Number(from), last: from === "*" ? 65535 : Number(to) };
}

function splitPort(destination: string): [host: string, port: string] {
  const colon = destination.lastIndexOf(":");
  return [destination.slice(0, colon), destination.slice(colon + 1)];
}

export function allows({ access }: Rules, from: string[], to: string[], port: number): boolean {
  return access.some(
    (rule) =>
      covers(rule.src, from) &&
      covers(rule.dst, to) &&
      rule.protocol !== "udp" &&
      rule.first <= port &&
      port <= rule.last,
  );
}

/**
 * Throws if the service would refuse the policy: bad syntax, an undefined tag or a failing test. Given the tags that
 * have devices, it also refuses a test that names another, as Headscale does.
 */
export function compilePolicy(text: string, tagsInUse?: string[]): Rules {
  const errors: ParseError[] = [];
  const json = parse(text, errors, { allowTrailingComma: true });
  if (errors.length > 0) throw new Error(`invalid HuJSON at offset ${errors[0]?.offset} (400)`);
  if (new Set(JSON.stringify(json).match(/autogroup:members?\b/g)).size > 1)
    throw new Error("ACLs contain a mix of old-style autogroup:members and new-style autogroup:member (400)");
  const { tagOwners, acls, grants, tests } = Policy.parse(json);
  const rules: Rules = {
    tags: Object.keys(tagOwners),
    access: [
      ...(acls || grants ? [] : [access(["*"], ["*"], "*")]),
      ...(acls ?? []).flatMap(({ src, dst }) => dst.map(splitPort).map(([host, ports]) => access(src, [host], ports))),
      ...(grants ?? []).flatMap(({ src, dst, ip }) => ip.map((ports) => access(src, dst, ports))),
    ],
  };
  for (const selector of rules.access.flatMap(({ src, dst }) => [...src, ...dst])) {
    if (selector.startsWith("tag:") && !rules.tags.includes(selector))
      throw new Error(`tag not found: ${selector} (400)`);
  }
  for (const { src, accept, deny } of tests) {
    for (const destination of [...accept, ...deny]) {
      const [host, port] = splitPort(destination);
      const unused = [src, host].find((tag) => tag.startsWith("tag:") && tagsInUse && !tagsInUse.includes(tag));
      if (unused) throw new Error(`test(s) failed: ${unused} resolved to no IP addresses (400)`);
      if (allows(rules, [src], [host], Number(port)) === accept.includes(destination)) continue;
      const outcome = accept.includes(destination) ? "want: Accept, got: Drop" : "want: Drop, got: Accept";
      throw new Error(`test(s) failed: ${src} to ${destination}: ${outcome} (400)`);
    }
  }
  return rules;
}
