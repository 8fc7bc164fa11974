import { resolve } from "node:path";
import { explain } from "../../agent/contract/log.ts";
import { Mistakes } from "../../agent/profile/mistakes.ts";
import { readProfile } from "../../agent/profile/read.ts";
import { Refused } from "../../infra/api.ts";
import { MailSettings } from "../../infra/mail-settings.ts";
import { OfficeSettings } from "../../infra/office-settings.ts";
import { makePlan, readSettings, withDefaults } from "../../infra/plan.ts";
import type { Settings } from "../../infra/settings.ts";
import { OPENING } from "../owner/place.ts";
import { withProgress } from "../owner/terminal.ts";
import type { StackOptions } from "../stack/options.ts";
import { type Config, readConfig } from "../stack/stack.ts";
import {
  type Checks,
  couldNotCheck,
  failed,
  ok,
  type ReportOptions,
  report,
  shared,
  type Verdict,
} from "../status/checks.ts";
import { checkNames, checkRules, checkZone, findZone } from "./cloudflare.ts";
import { checkCost, judgeInventory, readInventory } from "./hetzner.ts";
import { checkCalendars, checkMail, checkModels, checkOwnMachine, checkRepositories } from "./services.ts";
import { checkTailnet } from "./tailnet.ts";
import { checkTools } from "./tools.ts";

type Key = keyof Settings;

const OFFICE = Object.keys(OfficeSettings.shape) as Key[];
const MAIL = Object.keys(MailSettings.shape) as Key[];

/** Our own refusals and a cloud's are answers. Anything else, such as an outage, means that nothing was learnt. */
function asVerdict(error: unknown): Verdict {
  if (error instanceof Mistakes) return failed(error.list);
  if (!(error instanceof Refused)) throw error;
  return failed(
    error.message,
    "docs/deploying.md says what each token needs. Set a new one with `pulumi config set --secret`.",
  );
}

export function stackChecks({ given, stack }: Config): Checks {
  const sound = readSettings(given, stack, []);
  const settings = withDefaults(sound, stack);
  /** A check runs if the settings that it reads are sound, whatever is wrong with the others. */
  const using = (keys: Key[], check: () => Promise<Verdict>) => async (): Promise<Verdict> => {
    const unsound = keys.filter((key) => !(key in sound));
    return unsound.length > 0 ? couldNotCheck(`It needs ${unsound.join(" and ")}.`) : check().catch(asVerdict);
  };
  /** What an earlier line has already reported is not reported again. */
  const after = <T>(line: string, gather: () => Promise<T>): Promise<T> =>
    gather().catch(() => Promise.reject(new Error(`See the line on ${line}.`)));
  const profile = (): Promise<ReturnType<typeof readProfile>> =>
    after("settings", async () => readProfile(resolve(stack.projectFolder, settings.profile)));
  const zone = shared(() => findZone(settings));
  const inventory = shared(() => readInventory(settings));
  const cloudflare: Key[] = ["cloudflareToken", "cloudflareApiUrl", "hostname", "ircHostname", "name"];
  const hetzner: Key[] = ["hetznerToken", "hetznerApiUrl", "location", "edgeType", "officeType", ...OFFICE];

  return {
    settings: using([], async () => {
      await makePlan(given, stack);
      const warning = "adminSshKeys is empty, so you will have no key of your own on the servers.";
      return ok("The settings and the profile are sound.", ...(settings.adminSshKeys.length > 0 ? [] : [warning]));
    }),
    hetzner: using([...hetzner, "name", "rootSecret", "sshPort", "edgeGeneration"], async () =>
      judgeInventory(await inventory(), settings),
    ),
    zone: using(cloudflare, async () => checkZone(await zone(), settings)),
    names: using(cloudflare, async () => checkNames(await after("zone", zone), settings)),
    rules: using(cloudflare, async () => checkRules(await after("zone", zone), settings)),
    tailnet: using(
      ["tailscaleToken", "tailscaleApiUrl", "name", "sshPort", "narrowTailnetWildcard", "officeTailnetAddress"],
      () => checkTailnet(settings),
    ),
    ...(given.officeSsh !== undefined && { office: using(OFFICE, () => checkOwnMachine(settings)) }),
    models: using(["anthropicKey", "modelUrl", "model", "investigationModel"], () => checkModels(settings)),
    repositories: using(["profile", "githubApiUrl"], async () =>
      checkRepositories(await profile(), settings.githubApiUrl),
    ),
    calendar: using(["profile", "calendars", "daysAhead"], async () =>
      checkCalendars(settings, (await profile()).profile.timeZone ?? "UTC"),
    ),
    mail: using(["profile", ...MAIL], async () => checkMail(settings, (await profile()).profile.contact.email)),
    cost: using([...hetzner, "dailyCap", "monthlyCap"], async () => {
      await after("hetzner", inventory);
      return checkCost(settings);
    }),
  };
}

export async function doctor(options: StackOptions & ReportOptions): Promise<void> {
  const checks = await withProgress(OPENING, readConfig(options)).then(
    stackChecks,
    (error): Checks => ({
      stack: () => failed(explain(error), "If you have no stack yet, `doorman init` makes one."),
    }),
  );
  await report({ tools: checkTools, ...checks }, options);
}
