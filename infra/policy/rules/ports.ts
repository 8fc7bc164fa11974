import type { Role } from "../../keys.ts";
import type { Deployment } from "../deployment.ts";
import { knownOnlyAtUp } from "../later.ts";
import { linesOf, type Payload, payloadOf } from "../payload.ts";
import { type Rule, SERVER, STEP } from "../rule.ts";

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
