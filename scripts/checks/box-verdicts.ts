/** What a box says about itself. The edge may have been broken into, so all of it is bounded and parsed. */
import type { Readable } from "node:stream";
import { z } from "zod";
import { shellQuoted, shipped } from "../../infra/boxes/files.ts";
import { type Login, streamFrom } from "../../infra/boxes/ssh.ts";
import type { Role } from "../../infra/settings/keys.ts";
import { failed, ok, type Verdict } from "./verdict.ts";

export interface Fact {
  succeeded: boolean;
  output: string;
}

export type Facts = Map<string, Fact>;

const MAX_CHARACTERS = 1_000_000;
const DEADLINE_MS = 300_000;

function parseFacts(printed: string): Facts {
  const facts: Facts = new Map();
  for (const [, name = "", status, output = ""] of printed.matchAll(/^(\w+) (\d+) ([\w+/=]*)$/gm)) {
    facts.set(name, { succeeded: status === "0", output: Buffer.from(output, "base64").toString() });
  }
  return facts;
}

async function boundedText(stream: Readable | null): Promise<string> {
  let text = "";
  for await (const piece of stream?.setEncoding("utf8") ?? []) {
    text += piece;
    if (text.length > MAX_CHARACTERS) throw new Error("It printed far more than its facts.");
  }
  return text;
}

/** Each wanted fact is the name of a function in facts.sh, followed by its arguments. */
export async function gatherFacts(login: Login, wanted: string[]): Promise<Facts> {
  let [printed, complaint] = ["", ""];
  const command = `sudo -n bash -s -- ${wanted.map(shellQuoted).join(" ")}`;
  const status = await streamFrom(login, command, { timeout: DEADLINE_MS }, async ({ stdin, stdout, stderr }) => {
    stdin?.on("error", () => {}).end(shipped("scripts/checks/facts.sh"));
    [printed, complaint] = await Promise.all([boundedText(stdout), boundedText(stderr)]);
  });
  if (status !== 0 && !printed) throw new Error(complaint.trim() || "It did not answer in time.");
  return parseFacts(printed);
}

const HOUR = 3600;
const DAY = 24 * HOUR;
const FULL_PERCENT = 90;

/** Seconds, or null if there is no such file. */
const Age = z.number().nullable();
const Updates = z.object({
  periodic: z.string(),
  timer: z.string(),
  box: z.number(),
  lists: Age,
  upgrade: Age,
  reboot: Age,
});
export const Mirrors = z.object({
  age: z.number(),
  names: z.array(z.string()),
  problems: z.array(z.string()),
  remarks: z.array(z.string()).optional(),
});

function notUnderstood(output: string): never {
  throw new Error(`The box's answer was not understood: ${output.slice(0, 100)}`);
}

export function parsed<T>(schema: z.ZodType<T>, output: string): T {
  try {
    return schema.parse(JSON.parse(output));
  } catch {
    return notUnderstood(output);
  }
}

function ago(seconds: number): string {
  if (seconds < HOUR) return "within the hour";
  const hours = Math.floor(seconds / HOUR);
  return seconds < 2 * DAY ? `${hours} hour${hours > 1 ? "s" : ""} ago` : `${Math.floor(seconds / DAY)} days ago`;
}

function statesIn(output: string): (unit: string) => string {
  const states = new Map(output.split("\n").map((line) => line.split(" ") as [string, string]));
  return (unit) => states.get(unit) || notUnderstood(output);
}

export function judgeServices(output: string, role: Role, units: string[]): Verdict {
  const stateOf = statesIn(output);
  const down = units.filter((unit) => stateOf(unit) !== "active");
  if (down.length === 0) return ok(`Running: ${units.join(", ")}.`);
  return failed(
    down.map((unit) => `${unit} is ${stateOf(unit)}.`),
    `Run \`doorman ssh ${role} sudo systemctl restart ${down.join(" ")}\`. If it stops again, \`doorman logs\` has the cause.`,
  );
}

export function judgeLeftovers(unitsOutput: string, paths: string, retiredUnits: string[]): Verdict {
  const stateOf = statesIn(unitsOutput);
  const left = [
    ...retiredUnits.filter((unit) => !["inactive", "failed"].includes(stateOf(unit))).map((unit) => `${unit} runs.`),
    ...(paths.match(/.+/g) ?? []).map((path) => `${path} is still there.`),
  ];
  if (left.length === 0) return ok("Ergo, the agents, Tailscale and their credentials are gone from the edge.");
  return failed(left, "Run `pulumi up`, then `pulumi destroy` to its end.");
}

export function judgeTailnet({ succeeded, output }: Fact, role: Role): Verdict {
  const other = role === "edge" ? "office" : "edge";
  if (succeeded) return ok(`The ${role} reaches the ${other}.`);
  return failed(
    `The ${role} cannot reach the ${other}: ${output.trim().split("\n").at(-1)}`,
    `Look at \`doorman ssh ${role} tailscale status\`, and at both devices in Tailscale's admin console. \`doorman doctor\` checks the policy.`,
  );
}

/** `wanted` is in the words of `ufw show added`. */
export function judgeFirewall(output: string, role: Role, wanted: string[]): Verdict {
  const ufw = `doorman ssh ${role} sudo ufw`;
  if (/^Status: inactive/m.test(output)) return failed("UFW is off.", `Run \`${ufw} enable\`.`);
  if (!/^Status: active/m.test(output)) notUnderstood(output);
  if (!/^Default: (deny|reject) \(incoming\)/m.test(output))
    return failed("UFW admits everything by default.", `Run \`${ufw} default deny incoming\`.`);
  const rules = [...output.matchAll(/^ufw (.+?)(?: comment .*)?$/gm)].map(([, rule = ""]) => rule);
  const opens = (rule: string): boolean => !/^(deny|reject) /.test(rule);
  const findings = [
    ...rules
      .filter((rule) => opens(rule) && !wanted.includes(rule))
      .map((rule) => `UFW has a rule that is not ours: ${rule}`),
    ...wanted.filter((rule) => !rules.includes(rule)).map((rule) => `UFW lacks the rule: ${rule}`),
  ];
  if (findings.length === 0) return ok("UFW is on, and admits only what it should.");
  return failed(
    findings,
    `Add a rule with \`${ufw} RULE\`, or remove one with \`${ufw} delete RULE\`. If Cloudflare's addresses have changed, run \`pulumi up\`.`,
  );
}

export function judgeUpdates(output: string, role: Role): Verdict {
  const { periodic, timer, box, lists, upgrade, reboot } = parsed(Updates, output);
  const sudo = `doorman ssh ${role} -- sudo`;
  if (periodic === "0")
    return failed(
      "Unattended upgrades are off.",
      "Remove what sets APT::Periodic::Unattended-Upgrade to 0 in /etc/apt/apt.conf.d.",
    );
  if (timer !== "active")
    return failed(
      `The timer for upgrades is ${timer}.`,
      `Run \`${sudo} systemctl enable --now apt-daily-upgrade.timer\`.`,
    );
  // An image may come with stamps from the day when it was built.
  const since = (age: number | null): number => Math.min(age ?? box, box);
  if (since(lists) > 3 * DAY)
    return failed(
      `The package lists were last fetched ${ago(since(lists))}.`,
      `Run \`${sudo} apt-get update\` to see why.`,
    );
  if (since(upgrade) > 3 * DAY)
    return failed(
      `Upgrades last succeeded ${ago(since(upgrade))}.`,
      `Run \`${sudo} unattended-upgrade -v\` to see why.`,
    );
  if (reboot !== null && reboot > 2 * DAY)
    return failed(`An upgrade asked for a reboot ${ago(reboot)}.`, `Run \`${sudo} reboot\`.`);
  const last = since(upgrade) < box ? `last ran ${ago(since(upgrade))}` : "have their first run to come";
  return ok(`Unattended upgrades are on, and ${last}.${reboot === null ? "" : " A reboot is due."}`);
}

export function judgeDisk(output: string, role: Role): Verdict {
  // Some file systems have no count of inodes.
  const [, space, inodes, free] = /^\s*(\d+)% +(?:(\d+)%|-) +(\d+)$/.exec(output) ?? notUnderstood(output);
  const remedy = `Find what fills it with \`doorman ssh ${role} -- sudo du -xh -d 3 /var\`, or choose a larger ${role}Type.`;
  const finding = `The disk is ${space}% full, with ${(Number(free) / 1e9).toFixed(1)} GB free.`;
  if (Number(space) >= FULL_PERCENT) return failed(finding, remedy);
  return Number(inodes) >= FULL_PERCENT ? failed(`${inodes}% of the disk's inodes are in use.`, remedy) : ok(finding);
}

/** The timer runs every six hours, so this allows for one run that was missed. */
export function judgeMirrors(mirrors: z.infer<typeof Mirrors> | null, remedy: string): Verdict {
  if (!mirrors) return failed("The repositories have never been mirrored.", remedy);
  const { age, names, problems, remarks = [] } = mirrors;
  if (age > 13 * HOUR) return failed(`The mirrors were last refreshed ${ago(age)}.`, remedy);
  if (problems.some((problem) => !remarks.includes(problem))) return failed(problems);
  return ok(
    names.length > 0 ? `Refreshed ${ago(age)}: ${names.join(", ")}.` : "The profile lists no repository.",
    ...problems,
  );
}

export function judgeBackup(output: string): Verdict {
  const age = parsed(Age, output);
  const remedy = "`doorman logs backup` has the cause. Meanwhile, `doorman backup` saves a copy here.";
  if (age === null) return failed("The office has no daily backup.", remedy);
  const finding = `The office made its last daily backup ${ago(age)}.`;
  return age > 26 * HOUR ? failed(finding, remedy) : ok(finding);
}
