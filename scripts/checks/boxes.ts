/** The checks that are made inside a box, all from one login. */
import { explain } from "../../agent/runtime/program.ts";
import { PORTS, ufwRules } from "../../infra/boxes/ports.ts";
import type { Login } from "../../infra/boxes/ssh.ts";
import { CloudflareApi } from "../../infra/cloudflare/api.ts";
import type { Role } from "../../infra/settings/keys.ts";
import { ownMachine } from "../../infra/settings/own-machine.ts";
import type { Settings } from "../../infra/settings/settings.ts";
import {
  type Fact,
  type Facts,
  gatherFacts,
  judgeBackup,
  judgeDisk,
  judgeFirewall,
  judgeLeftovers,
  judgeMirrors,
  judgeServices,
  judgeTailnet,
  judgeUpdates,
  Mirrors,
  parsed,
} from "./box-verdicts.ts";
import { failure, judgeCertificate } from "./outside.ts";
import { type Checks, failed, ok, shared, type Verdict } from "./verdict.ts";

const ON_RETIRED_EDGE = ["nginx", "doorman-metadata"];
const ON_LIVE_EDGE = ["ergochat", "doorman", "doorman-mirror.timer", "certbot.timer"];
const ON_OFFICE = ["secretary", "secretary-backup.timer"];
const TAILSCALE = "tailscaled";
const GONE_WHEN_RETIRED = [...ON_LIVE_EDGE, ...ON_OFFICE, TAILSCALE];

class Box {
  readonly role: Role;
  #login: () => Promise<Login>;
  #facts: () => Promise<Facts>;

  constructor(role: Role, login: () => Promise<Login>, wanted: string[]) {
    this.role = role;
    this.#login = login;
    this.#facts = shared(async () => gatherFacts(await login(), wanted));
  }

  async checkLogin(): Promise<Verdict> {
    const { host } = await this.#login();
    return this.#facts().then(
      () => ok(`Logged in to ${host}, which has the pinned host key.`),
      (error) =>
        /host key/i.test(explain(error))
          ? failed(
              `${host} does not have the pinned host key.`,
              "Put back the settings that it was deployed with. If they have not changed, do not trust that machine.",
            )
          : failure(
              `Could not ask ${host}`,
              error,
              "See that the machine is running, in Hetzner's console if it is there.",
            ),
    );
  }

  async fact(name: string): Promise<Fact> {
    const facts = await this.#facts().catch(() => Promise.reject(new Error(`The ${this.role} could not be asked.`)));
    const fact = facts.get(name);
    if (!fact) throw new Error(`The ${this.role} did not report it.`);
    return fact;
  }

  async output(name: string): Promise<string> {
    const { succeeded, output } = await this.fact(name);
    if (!succeeded) throw new Error(output || `The command on the ${this.role} gave no answer.`);
    return output;
  }
}

function basics(box: Box, units: string[]): Checks {
  const { role } = box;
  return {
    [`${role} ssh`]: () => box.checkLogin(),
    [`${role} services`]: async () => judgeServices(await box.output("units"), role, units),
    [`${role} disk`]: async () => judgeDisk(await box.output("disk"), role),
  };
}

function hardening(box: Box, rules: () => Promise<string[]>): Checks {
  const { role } = box;
  return {
    [`${role} firewall`]: async () => judgeFirewall(await box.output("firewall"), role, await rules()),
    [`${role} updates`]: async () => judgeUpdates(await box.output("updates"), role),
  };
}

export function edgeChecks(settings: Settings, login: () => Promise<Login>, retired: boolean): Checks {
  const { hostname, sshPort } = settings;
  const isAlone = settings.office === "edge";
  const units = [...ON_RETIRED_EDGE, ...ON_LIVE_EDGE, ...(isAlone ? ON_OFFICE : [TAILSCALE])];
  const known = [...ON_RETIRED_EDGE, ...GONE_WHEN_RETIRED];
  const always = [`units ${known.join(" ")}`, "disk", "firewall", "updates", `origin ${hostname}`];
  const live = ["mirrors", isAlone ? "backup" : "tailnet"];
  const edge = new Box("edge", login, [...always, ...(retired ? ["leftovers"] : live)]);
  const rules = async (): Promise<string[]> => {
    const all = ufwRules("edge", sshPort, await new CloudflareApi(settings).ranges());
    return all.filter((rule) => !(retired && rule === `allow ${PORTS.ircTls}/tcp`));
  };
  const checks: Checks = {
    ...basics(edge, retired ? ON_RETIRED_EDGE : units),
    ...hardening(edge, rules),
    // Only Cloudflare can reach this one, and only Cloudflare trusts it.
    "origin certificate": async () => {
      const { succeeded, output: pem } = await edge.fact("origin");
      if (!succeeded) return failed(`nginx serves none for ${hostname}.`, "`doorman logs nginx` has the cause.");
      return judgeCertificate({ pem }, hostname, "Run `pulumi up --refresh`.");
    },
  };
  if (retired) {
    const leftovers = async (): Promise<Verdict> =>
      judgeLeftovers(await edge.output("units"), await edge.output("leftovers"), GONE_WHEN_RETIRED);
    return { ...checks, leftovers };
  }
  return {
    ...checks,
    ...(isAlone
      ? { backup: async () => judgeBackup(await edge.output("backup")) }
      : { "edge tailnet": async () => judgeTailnet(await edge.fact("tailnet"), "edge") }),
    mirrors: async () =>
      judgeMirrors(parsed(Mirrors.nullable(), await edge.output("mirrors")), "`doorman logs mirror` has the cause."),
  };
}

/** The firewall and the updates of the owner's own machine are the owner's affair. */
export function officeChecks(settings: Settings, login: Login): Checks {
  const ours = !ownMachine(settings);
  const units = [...ON_OFFICE, TAILSCALE, ...(ours ? ["doorman-metadata"] : [])];
  const wanted = [`units ${units.join(" ")}`, "disk", "tailnet", "backup", ...(ours ? ["firewall", "updates"] : [])];
  const office = new Box("office", async () => login, wanted);
  return {
    ...basics(office, units),
    ...(ours && hardening(office, async () => ufwRules("office", settings.sshPort, []))),
    "office tailnet": async () => judgeTailnet(await office.fact("tailnet"), "office"),
    backup: async () => judgeBackup(await office.output("backup")),
  };
}
