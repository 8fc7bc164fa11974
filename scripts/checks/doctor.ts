import { resolve } from "node:path";
import { readProfile } from "../../agent/profile/read.ts";
import { explain, Mistakes } from "../../agent/runtime/program.ts";
import { CloudflareApi } from "../../infra/cloudflare/api.ts";
import { findZone } from "../../infra/cloudflare/survey.ts";
import { Refused } from "../../infra/clouds/api.ts";
import { MailSettings } from "../../infra/settings/mail.ts";
import { OwnMachineSettings } from "../../infra/settings/own-machine.ts";
import { makePlan, readSettings, withDefaults } from "../../infra/settings/plan.ts";
import { NO_ADMIN_KEY, type Settings } from "../../infra/settings/settings.ts";
import type { StackOptions } from "../commands/options.ts";
import { OPENING } from "../commands/place.ts";
import { type Config, readConfig } from "../commands/stack.ts";
import { withProgress } from "../commands/terminal.ts";
import { checkCost, checkNames, checkProject, checkRules, checkTailnet, checkZone } from "./clouds.ts";
import {
  checkCalendars,
  checkMail,
  checkModels,
  checkOwnMachine,
  checkRepositories,
  judgeHearing,
} from "./services.ts";
import { checkTools } from "./tools.ts";
import { type Checks, couldNotCheck, failed, ok, type ReportOptions, report, shared, type Verdict } from "./verdict.ts";

type Key = keyof Settings;

const OFFICE = Object.keys(OwnMachineSettings.shape) as Key[];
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
  const zone = shared(() => findZone(new CloudflareApi(settings), settings));
  const project = shared(() => checkProject(settings));
  const cloudflare: Key[] = ["cloudflareToken", "cloudflareApiUrl", "hostname", "ircHostname", "name"];
  const hetzner: Key[] = ["hetznerToken", "hetznerApiUrl", "office", "location", "edgeType", "officeType", ...OFFICE];

  return {
    settings: using([], async () => {
      await makePlan(given, stack);
      return ok("The settings and the profile are sound.", ...(settings.adminSshKeys.length > 0 ? [] : [NO_ADMIN_KEY]));
    }),
    hetzner: using([...hetzner, "name", "rootSecret", "sshPort", "edgeGeneration"], project),
    zone: using(cloudflare, async () => checkZone(await zone(), settings)),
    names: using(cloudflare, async () => checkNames(await after("zone", zone), settings)),
    rules: using(cloudflare, async () => checkRules(await after("zone", zone), settings)),
    ...(settings.office !== "edge" && {
      tailnet: using(
        ["tailscaleToken", "tailscaleApiUrl", "name", "sshPort", "narrowTailnetWildcard", "officeTailnetAddress"],
        () => checkTailnet(settings),
      ),
    }),
    ...(given.officeSsh !== undefined && { office: using(OFFICE, () => checkOwnMachine(settings)) }),
    models: using(["anthropicKey", "modelUrl", "model", "investigationModel", "profile"], async () =>
      checkModels(settings, (await profile()).profile),
    ),
    repositories: using(["profile", "githubApiUrl"], async () =>
      checkRepositories(await profile(), settings.githubApiUrl),
    ),
    calendar: using(["profile", "calendars", "daysAhead"], async () =>
      checkCalendars(settings, (await profile()).profile.timeZone ?? "UTC", (await profile()).profile.contact.email),
    ),
    mail: using(["profile", ...MAIL], async () => checkMail(settings, (await profile()).profile.contact.email)),
    requests: using(["smtpServer", "notifyUrl", "watchBackoffice"], async () => judgeHearing(settings)),
    cost: using([...hetzner, "dailyCap", "monthlyCap"], async () => {
      // What stands in the way of a deployment does not change its price.
      await after("hetzner", () => project().catch((error) => error instanceof Mistakes || Promise.reject(error)));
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
