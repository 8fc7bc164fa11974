import type { Rule } from "../providers/hetzner-inputs.ts";

export function tapOf(serverId: string): string {
  return `tap${serverId}`;
}

/** Hetzner's firewalls as nftables on the way to each machine: stateful, and closed to all that no rule admits. */
export function firewallScript(firewalls: Map<string, Rule[]>): string {
  const rules = [...firewalls].flatMap(([id, admitted]) => [
    ...admitted.flatMap(({ protocol, port, sourceIps }) =>
      sourceIps.map(
        (source) =>
          `oifname ${tapOf(id)} ${source.includes(":") ? "ip6" : "ip"} saddr ${source} ${protocol} dport ${port} accept`,
      ),
    ),
    `oifname ${tapOf(id)} drop`,
  ]);
  const always = [
    "ct state established,related accept",
    "icmpv6 type { nd-neighbor-solicit, nd-neighbor-advert } accept",
  ];
  const chains = ["output", "forward"].map(
    (hook) => `chain ${hook} {\ntype filter hook ${hook} priority filter\n${[...always, ...rules].join("\n")}\n}`,
  );
  return `table inet hetzner\ndelete table inet hetzner\ntable inet hetzner {\n${chains.join("\n")}\n}\n`;
}
