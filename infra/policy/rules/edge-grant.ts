/** Reads the tailnet's policy afresh. With the code that wrote it, it shares only what a source means. */

import { isDeepStrictEqual } from "node:util";
import { type ParseError, parse } from "jsonc-parser";
import { z } from "zod";
import { coversEdge } from "../../tailnet/sources.ts";
import { type Rule, Unreadable } from "../rule.ts";

/** Tailscale reads keys in any case. */
function anyCase<T extends z.ZodType>(schema: T) {
  const lowered = (object: object): object =>
    Object.fromEntries(Object.entries(object).map(([key, value]) => [key.toLowerCase(), value]));
  return z.looseObject({}).transform(lowered).pipe(z.any()).pipe(schema);
}

const names = z.array(z.string());
const entries = z.array(anyCase(z.looseObject({ src: names.optional(), users: names.optional() }))).optional();
const Policy = anyCase(
  z.object({
    acls: entries,
    grants: entries,
    hosts: z.record(z.string(), z.string()).default({}),
    ipsets: z.record(z.string(), names).default({}),
  }),
);
type Policy = z.infer<typeof Policy>;

function readPolicy(text: string): Policy {
  const errors: ParseError[] = [];
  const { data } = Policy.safeParse(parse(text, errors, { allowTrailingComma: true }));
  if (!data || errors.length > 0) throw new Unreadable("the tailnet's policy is not a policy in HuJSON");
  return data;
}

export const edgeGrant: Rule = {
  name: "edge-reaches-only-the-secretary",
  description: "On the tailnet, the edge may reach TCP 8787 on the office and nothing else.",
  checks: {
    "tailscale:index/acl:Acl"({ props }, { settings }) {
      const policy = readPolicy(props.acl);
      if (!policy.acls && !policy.grants) return ["The tailnet's policy has no rules, which allows everything."];
      const edge = `tag:${settings.name}-edge`;
      const office = settings.officeTailnetAddress ?? `tag:${settings.name}-office`;
      const allowed = { src: [edge], dst: [office], ip: ["tcp:8787"] };
      const definitions = { ...policy.hosts, ...policy.ipsets };
      return (["acls", "grants"] as const).flatMap((section) =>
        (policy[section] ?? []).flatMap((entry, index) =>
          coversEdge(entry.src ?? entry.users ?? [], edge, definitions) && !isDeepStrictEqual(entry, allowed)
            ? [`Entry ${index + 1} under "${section}" lets the edge reach more than the secretary's port.`]
            : [],
        ),
      );
    },
    // A device gets the grants of all its tags, and one without a tag gets its owner's.
    "tailscale:index/tailnetKey:TailnetKey"({ name, props }, { settings }) {
      const tag = `tag:${settings.name}-${name.includes("office") ? "office" : "edge"}`;
      return isDeepStrictEqual([...(props.tags ?? [])], [tag]) ? [] : [`This key must carry ${tag} and no other tag.`];
    },
  },
};
