/** The rules on what can be reached from where. */
import { isDeepStrictEqual } from "node:util";
import { type ParseError, parse } from "jsonc-parser";
import { z } from "zod";
import type { Role } from "../settings/keys.ts";
import { isTailnetAddress } from "../settings/own-machine.ts";
import { coversEdge } from "../tailnet/policy.ts";
import { linesOf, type Payload, payloadOf } from "./payload.ts";
import { type Check, type Deployment, knownOnlyAtUp, type Rule, SERVER, STEP, Unreadable } from "./rule.ts";

interface Opening {
  protocol: string;
  port: string;
  sources: string[];
}

/** No range of Cloudflare's is anywhere near as wide as a /8. */
function isEveryone(source: string): boolean {
  return source === "any" || /\/[0-8]$/.test(source);
}

function judge(where: string, role: Role, { protocol, port, sources }: Opening, { settings }: Deployment): string[] {
  const allowed = [settings.sshPort, ...(role === "edge" ? [80, 443, 6697] : [])].map(String);
  if (protocol !== "tcp" || !allowed.includes(port)) {
    const opened = /^[\d:,-]+$/.test(port) ? `${port}/${protocol}` : "more than one numbered port";
    return [`${where} opens ${opened} on the ${role}, which may open only TCP ${allowed.join(", ")}.`];
  }
  return port === "443" && sources.some(isEveryone) ? [`${where} opens 443 to more than Cloudflare.`] : [];
}

/** Reads `allow 22/tcp` and `allow from RANGE to any port 22 proto tcp`. Any other form opens an unnumbered port. */
function ufwOpening(rule: string): Opening {
  const after = (word: string): string | undefined => new RegExp(`\\b${word} (\\S+)`).exec(rule)?.[1];
  const [, port, protocol] = /^(?:in )?([\d:,]+)(?:\/(\w+))?$/.exec(rule) ?? [];
  return {
    port: port ?? after("to \\S+ port") ?? "any",
    protocol: protocol ?? after("proto") ?? "any",
    sources: [after("from") ?? "any"],
  };
}

function judgeUfw(payload: Payload, role: Role, deployment: Deployment): string[] {
  const values = new Map([...(payload["values.sh"] ?? "").matchAll(/^(\w+)='(.*)'$/gm)].map(([, k, v]) => [k, v]));
  return linesOf(payload, /ufw-rules$/).flatMap(({ path, line }) => {
    const command = `${path.endsWith("ufw-rules") ? "ufw " : ""}${line}`
      .replace(/\$\{?(\w+)\}?/g, (variable, name) => values.get(name) ?? variable)
      .replace(/["']/g, "")
      .replace(/\s+/g, " ");
    if (/\bufw (--\S+ )*(disable|default allow(?! outgoing))/.test(command)) return [`${path} switches UFW off.`];
    const rules = command.matchAll(/\bufw (?:--\S+ |insert \d+ |prepend |route )*(?:allow|limit) (?!out )([^;&|>]*)/g);
    return [...rules].flatMap(([, rule = ""]) =>
      judge(path, role, ufwOpening(rule.replace(/ comment .*/, "").trim()), deployment),
    );
  });
}

export const ports: Rule = {
  name: "no-other-port",
  description: "The edge opens SSH, 80, 6697 and, to Cloudflare, 443. The office opens SSH.",
  checks: {
    "hcloud:index/firewall:Firewall"({ props }, deployment) {
      const targets: { labelSelector?: string }[] = props.applyTos ?? [];
      const forEdge = targets.every(({ labelSelector }) => labelSelector?.split(",").includes("doorman-role=edge"));
      const role = targets.length > 0 && forEdge ? "edge" : "office";
      const rules: { direction: string; protocol: string; port?: string; sourceIps?: string[] }[] = props.rules ?? [];
      return rules
        .filter(({ direction }) => direction !== "out")
        .flatMap(({ protocol, port = "any", sourceIps = [] }) =>
          judge("The firewall", role, { protocol, port, sources: sourceIps }, deployment),
        );
    },
    [SERVER](server, deployment) {
      return judgeUfw(payloadOf(server), server.props.labels?.["doorman-role"] ?? "office", deployment);
    },
    [STEP](step, deployment) {
      if (knownOnlyAtUp(step).includes("connection")) return [];
      const onEdge = step.props.connection.hostKey === deployment.keys.ssh.edge.host.publicKey;
      return judgeUfw(payloadOf(step), onEdge ? "edge" : "office", deployment);
    },
  },
};

export const secretaryPlace: Rule = {
  name: "secretary-is-private",
  description: "The secretary listens on the tailnet, or on loopback if the owner has put it on the edge.",
  checks: {
    [STEP](step, { settings, keys }) {
      const config = knownOnlyAtUp(step).length === 0 && payloadOf(step)["secretary.json"];
      if (!config) return [];
      const host = String(JSON.parse(config).listen?.host);
      if (step.props.connection.hostKey !== keys.ssh.edge.host.publicKey)
        return isTailnetAddress(host) ? [] : ["The secretary must listen on its tailnet address alone."];
      if (settings.office !== "edge") return ["This step puts the secretary's keys on the edge."];
      return host === "127.0.0.1" ? [] : ["On the edge, the secretary must listen on 127.0.0.1 alone."];
    },
  },
};

const proxied: Check = ({ props }, { settings }) => {
  if (!["A", "AAAA", "CNAME"].includes(props.type.toUpperCase()) || props.name === settings.ircHostname) return [];
  return props.proxied === true ? [] : ["This record is not proxied. Only the IRC name may go around Cloudflare."];
};

export const proxy: Rule = {
  name: "site-is-proxied",
  description: "Visitors reach the site through Cloudflare.",
  checks: { "cloudflare:index/dnsRecord:DnsRecord": proxied, "cloudflare:index/record:Record": proxied },
};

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
