/** Hetzner's firewalls stand before UFW, and its servers are what the owner pays for. */
import { PORTS } from "../../infra/boxes/ports.ts";
import { HetznerApi, type Labelled } from "../../infra/hetzner/api.ts";
import { serversOf } from "../../infra/settings/plan.ts";
import type { Settings } from "../../infra/settings/settings.ts";
import { failed, ok, type Verdict } from "./verdict.ts";

type Firewall = Labelled & {
  rules?: { direction: string; protocol: string; port?: string | null; source_ips?: string[] }[];
};

export interface Project {
  servers: Labelled[];
  firewalls: Firewall[];
}

export async function readProject(settings: Settings): Promise<Project> {
  const ours = (collection: "servers" | "firewalls") =>
    new HetznerApi(settings).labelled(collection, `doorman=${settings.name}`);
  const [servers, firewalls] = await Promise.all([ours("servers"), ours("firewalls")]);
  return { servers, firewalls };
}

function faultsOf({ name, rules = [], applied_to = [] }: Firewall, ports: number[]): string[] {
  const inbound = rules.filter(({ direction }) => direction === "in");
  const admitted = inbound.map(({ protocol, port }) => (port ? `${port}/${protocol}` : protocol));
  const wanted = ports.map((port) => `${port}/tcp`);
  const bypass = inbound.some(
    ({ port, source_ips }) => port === `${PORTS.https}` && source_ips?.some((range) => range.endsWith("/0")),
  );
  return [
    ...(applied_to.length === 0 ? ["is applied to nothing"] : []),
    ...(bypass ? ["admits others than Cloudflare to the site"] : []),
    ...admitted.filter((port) => !wanted.includes(port)).map((port) => `also admits ${port}`),
    ...wanted.filter((port) => !admitted.includes(port)).map((port) => `does not admit ${port}`),
  ].map((fault) => `The firewall ${name} ${fault}.`);
}

export function judgeProject({ servers, firewalls }: Project, settings: Settings, retired: boolean): Verdict {
  const named = (suffix: string): string => `${settings.name}-${suffix}`;
  const hasOffice = !retired && serversOf(settings).includes("office");
  const wantedServers = [named("edge"), ...(hasOffice ? [named("office")] : [])];
  const ports = new Map([[named("base"), [settings.sshPort, PORTS.https]]]);
  if (!retired) ports.set(named("live"), [PORTS.ircTls, PORTS.acme]);
  if (hasOffice) ports.set(named("office"), [settings.sshPort]);

  const compare = (kind: string, found: Labelled[], wanted: string[]): string[] => [
    ...wanted
      .filter((name) => !found.some((one) => one.name === name))
      .map((name) => `The ${kind} ${name} is missing.`),
    ...found.filter(({ name }) => !wanted.includes(name)).map(({ name }) => `The ${kind} ${name} is still there.`),
  ];
  const findings = [
    ...compare("server", servers, wantedServers),
    ...compare("firewall", firewalls, [...ports.keys()]),
    ...firewalls.flatMap((firewall) => {
      const wanted = ports.get(firewall.name);
      return wanted ? faultsOf(firewall, wanted) : [];
    }),
  ];
  if (findings.length === 0)
    return ok(
      retired ? "Only the edge is left, behind its base firewall." : "Its servers and firewalls are as deployed.",
    );
  return failed(
    findings,
    retired
      ? "Run `pulumi up` to finish deploying, or `pulumi destroy` to finish retiring."
      : "Run `pulumi up --refresh`.",
  );
}
