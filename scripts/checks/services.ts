/** What the agents will call, tried from here with the agents' own code. Nothing is billed, written or sent. */
import { assembleDossier } from "../../agent/doorman/dossier.ts";
import { requestFor } from "../../agent/doorman/model.ts";
import { LIMITS, remoteHead } from "../../agent/indexer/clone.ts";
import { historyRemark } from "../../agent/indexer/history/refresh.ts";
import { couldNotMirror, hasMoved, Problem, problemOf } from "../../agent/indexer/problems.ts";
import { findSources, type Source } from "../../agent/indexer/sources.ts";
import type { Profile } from "../../agent/profile/profile.ts";
import type { readProfile } from "../../agent/profile/read.ts";
import { explain } from "../../agent/runtime/program.ts";
import { DAY, dayOf } from "../../agent/runtime/time.ts";
import { Calendars } from "../../agent/secretary/calendar/calendars.ts";
import { API_VERSION } from "../../agent/secretary/gateway/upstream.ts";
import type { Server } from "../../agent/secretary/mail/email.ts";
import { imapClient } from "../../agent/secretary/mail/inbox.ts";
import { serviceOf } from "../../agent/secretary/mail/notify.ts";
import { smtpTransport } from "../../agent/secretary/mail/send.ts";
import { runOn } from "../../infra/boxes/ssh.ts";
import { Api } from "../../infra/clouds/api.ts";
import { type MailSettings, mailAccess } from "../../infra/settings/mail.ts";
import { ownMachine } from "../../infra/settings/own-machine.ts";
import { isHeard, NO_MODEL, type Settings, UNHEARD } from "../../infra/settings/settings.ts";
import { failure } from "./outside.ts";
import { couldNotCheck, failed, ok, type Verdict } from "./verdict.ts";

/** Counting tokens is free, and needs a good key, a known model and a request that the model takes. */
export function countTokens(
  { modelUrl, anthropicKey = "" }: Settings,
  body: object,
  allow?: number,
): Promise<Response> {
  const call = { body, headers: { "anthropic-version": API_VERSION }, ...(allow && { allow }) };
  return new Api("anthropicKey", modelUrl, anthropicKey).call("POST", "v1/messages/count_tokens", call);
}

export async function checkModels(settings: Settings, profile: Profile): Promise<Verdict> {
  if (!settings.anthropicKey) return ok(NO_MODEL);
  const dossier = assembleDossier(profile, { mirrors: [], contributions: [] }, dayOf(Date.now()));
  const jobs = { model: ["answer", "check"], investigationModel: ["investigate"] } as const;
  const unknown = new Set<string>();
  for (const key of ["model", "investigationModel"] as const) {
    for (const job of jobs[key]) {
      const body = requestFor(job, settings[key], dossier, [{ role: "user", content: "Hello" }]);
      const response = await countTokens(settings, body, 404);
      if (!response.ok) unknown.add(`The model's API does not know ${settings[key]}. Set ${key} to a current model.`);
    }
  }
  return unknown.size > 0
    ? failed([...unknown])
    : ok(`The key works with ${settings.model} and ${settings.investigationModel}.`);
}

/** Without the owner's git credentials, because the edge has none. */
export async function checkRepositories(
  { repositories, github, identities }: ReturnType<typeof readProfile>,
  apiUrl: string,
): Promise<Verdict> {
  const { sources, problems, outage } = await findSources(repositories, { apiUrl, user: github }, undefined);
  const passing = outage ? [outage] : [];
  const lasting = problems.filter((problem) => problem !== outage);
  const heads = await Promise.all(sources.map((source) => remoteHead(source, LIMITS).catch(problemOf)));
  for (const [at, source] of sources.entries()) {
    const head = heads[at];
    const movedTo = head instanceof Problem || source.discovered ? undefined : (head?.movedTo ?? source.movedTo);
    if (movedTo) lasting.push(hasMoved(source, movedTo));
    if (!(head instanceof Problem)) continue;
    if (head.mayPass) passing.push(`Could not ask for ${source.name} at ${source.location}: ${head.message}.`);
    else lasting.push(couldNotMirror(source, head, undefined));
  }
  const remarkOn = (source: Source, at: number): Promise<string | undefined> | undefined => {
    const head = heads[at];
    return !head || head instanceof Problem ? undefined : historyRemark(source, head.commit, identities);
  };
  const remarks = (await Promise.all(sources.map(remarkOn))).filter((remark) => remark !== undefined);
  if (lasting.length > 0) return failed([...lasting, ...passing, ...remarks]);
  if (passing.length > 0) return couldNotCheck([...passing, ...remarks].join(" "));
  const names = sources.map(({ name }) => name).join(", ");
  return ok(
    names ? `Each can be read: ${names}.` : "The profile lists none, so the doorman knows only the profile.",
    ...remarks,
  );
}

export async function checkCalendars(settings: Settings, zone: string, profileEmail?: string): Promise<Verdict> {
  const { calendars: sources, daysAhead, ownerEmail } = settings;
  if (sources.length === 0)
    return ok("None is set, so all your office hours count as free. docs/booking.md says how to add one.");
  const calendars = new Calendars(sources, zone, [ownerEmail, profileEmail]);
  const start = Date.now();
  return calendars.busy({ start, end: start + daysAhead * DAY }).then(
    ({ length }) =>
      ok(
        `Read, with ${length} busy ${length === 1 ? "time" : "times"} in the next ${daysAhead} days. Calls ${calendars.canWrite ? "will" : "will not"} be written to it.`,
        ...calendars.remarks,
      ),
    (error) => failure("Calls cannot be offered", error, "Correct its address, user name or password in calendars."),
  );
}

async function logInToSmtp(server: Server): Promise<void> {
  await (await smtpTransport(server)).verify();
}

async function logInToImap(server: Server): Promise<void> {
  const client = await imapClient(server);
  try {
    await client.connect();
    await client.mailboxOpen("INBOX", { readOnly: true });
    await client.logout();
  } finally {
    client.close();
  }
}

export async function checkMail(settings: MailSettings, profileEmail: string | undefined): Promise<Verdict> {
  if (!settings.smtpServer) return ok("Mail is off. docs/booking.md says how to turn it on.");
  const access = mailAccess(settings, profileEmail);
  if (!access || "folder" in access) return couldNotCheck("See the line on settings.");
  const servers = [
    { setting: "smtpServer", server: access.smtp, logIn: logInToSmtp },
    ...(access.imap ? [{ setting: "imapServer", server: access.imap, logIn: logInToImap }] : []),
  ];
  const refusals: string[] = [];
  for (const { setting, server, logIn } of servers) {
    await logIn(server).catch((error) => refusals.push(`${setting}: ${error.responseText ?? explain(error)}`));
  }
  if (refusals.length > 0)
    return failure(
      "Could not log in",
      refusals.join("; "),
      "Check the server's name and port, mailUser and mailPassword. Most providers need an app password.",
    );
  return ok(
    `Logged in to ${servers.map(({ setting }) => setting).join(" and ")}, and sent nothing. Mail will go to ${access.owner}.`,
  );
}

export function judgeHearing(settings: Settings): Verdict {
  if (!isHeard(settings)) return failed(UNHEARD);
  const { smtpServer, notifyUrl } = settings;
  const ways = [smtpServer && "by mail", notifyUrl && `on ${serviceOf(notifyUrl)}`, "in #backoffice"].filter(Boolean);
  return ok(`You will hear of them ${ways.join(", and ")}.${notifyUrl ? " This check sends nothing there." : ""}`);
}

export function judgeOwnMachine(printed: string, tailnetAddress: string | undefined): Verdict {
  const lines = printed.split("\n");
  const findings = [
    !lines.includes("VERSION_CODENAME=trixie") && "The office needs Debian 13, and that machine runs something else.",
    !lines.includes("uid=0") && "That user cannot sudo without a password. Allow it, or name another in officeSsh.",
    !lines.includes(`${tailnetAddress}`) &&
      `That machine is not ${tailnetAddress}. Set officeTailnetAddress to what \`tailscale ip -4\` prints there.`,
  ].filter((finding) => finding !== false);
  return findings.length > 0
    ? failed(findings)
    : ok("Your machine runs Debian 13, allows sudo, and is on the tailnet.");
}

export async function checkOwnMachine(settings: Settings): Promise<Verdict> {
  const login = ownMachine(settings);
  if (!login) return couldNotCheck("See the line on settings.");
  return runOn(login, 'cat /etc/os-release; echo "uid=$(sudo -n id -u)"; tailscale ip -4; true').then(
    (printed) => judgeOwnMachine(String(printed), settings.officeTailnetAddress),
    (error) => failure("Your machine could not be asked", error, "Check officeSsh, officeSshKey and officeHostKey."),
  );
}
