/** What the agents will call, tried from here with the agents' own code. Nothing is billed, written or sent. */
import { explain } from "../../agent/contract/log.ts";
import { remoteHead } from "../../agent/doorman/repositories/clone.ts";
import { LIMITS } from "../../agent/doorman/repositories/limits.ts";
import { couldNotMirror, hasMoved } from "../../agent/doorman/repositories/problems.ts";
import { findSources, type Source } from "../../agent/doorman/repositories/sources.ts";
import { troubleOf } from "../../agent/doorman/repositories/trouble.ts";
import type { readProfile } from "../../agent/profile/read.ts";
import { Calendars } from "../../agent/secretary/calendar/calendars.ts";
import { DAY } from "../../agent/secretary/calendar/clock.ts";
import { API_VERSION } from "../../agent/secretary/gateway/gateway.ts";
import type { Server } from "../../agent/secretary/mail/account.ts";
import { imapClient } from "../../agent/secretary/mail/inbox.ts";
import { smtpTransport } from "../../agent/secretary/mail/send.ts";
import { Api } from "../../infra/api.ts";
import { mailAccess } from "../../infra/mail-settings.ts";
import { ownMachine } from "../../infra/office-settings.ts";
import type { Settings } from "../../infra/settings.ts";
import { runOn } from "../stack/ssh.ts";
import { couldNotCheck, failed, ok, type Verdict } from "../status/checks.ts";
import { failure } from "../status/outside.ts";

/** Counting tokens is free, and needs both a good key and a known model. */
export async function checkModels(settings: Settings): Promise<Verdict> {
  const api = new Api("anthropicKey", settings.modelUrl, settings.anthropicKey);
  const unknown: string[] = [];
  for (const key of ["model", "investigationModel"] as const) {
    const body = { model: settings[key], messages: [{ role: "user", content: "Hello" }] };
    const headers = { "anthropic-version": API_VERSION };
    const response = await api.call("POST", "v1/messages/count_tokens", { body, headers, allow: 404 });
    if (!response.ok) unknown.push(`The model's API does not know ${settings[key]}. Set ${key} to a current model.`);
  }
  return unknown.length > 0
    ? failed(unknown)
    : ok(`The key works with ${settings.model} and ${settings.investigationModel}.`);
}

/** What the mirror job says of a fault that may pass. */
const PASSING = /\s*The next refresh tries again.*/;

async function problemsWith(source: Source): Promise<string[]> {
  try {
    const movedTo = (await remoteHead(source, LIMITS)).movedTo ?? source.movedTo;
    return movedTo && !source.discovered ? [hasMoved(source, movedTo)] : [];
  } catch (error) {
    return [couldNotMirror(source, troubleOf(error), undefined)];
  }
}

/** Without the owner's git credentials, because the edge has none. */
export async function checkRepositories(
  { repositories, github }: ReturnType<typeof readProfile>,
  apiUrl: string,
): Promise<Verdict> {
  const { sources, problems } = await findSources(repositories, { apiUrl, user: github }, undefined);
  problems.push(...(await Promise.all(sources.map(problemsWith))).flat());
  const findings = problems.map((problem) => problem.replace(PASSING, ""));
  if (problems.some((problem) => !PASSING.test(problem))) return failed(findings);
  if (problems.length > 0) return couldNotCheck(findings.join(" "));
  const names = sources.map(({ name }) => name).join(", ");
  return ok(names ? `Each can be read: ${names}.` : "The profile lists none, so the doorman knows only the profile.");
}

export async function checkCalendars({ calendars: sources, daysAhead }: Settings, zone: string): Promise<Verdict> {
  if (sources.length === 0)
    return ok("None is set, so all your office hours count as free. docs/calendar.md says how to add one.");
  const calendars = new Calendars(sources, zone);
  const start = Date.now();
  return calendars.busy({ start, end: start + daysAhead * DAY }).then(
    ({ length }) =>
      ok(
        `Read, with ${length} busy ${length === 1 ? "time" : "times"} in the next ${daysAhead} days. Calls ${calendars.canWrite ? "will" : "will not"} be written to it.`,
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

export async function checkMail(settings: Settings, profileEmail: string | undefined): Promise<Verdict> {
  if (!settings.smtpServer) return ok("Mail is off. docs/mail.md says how to turn it on.");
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
    `Logged in to ${servers.map(({ setting }) => setting).join(" and ")}, and sent nothing. Letters will go to ${access.owner}.`,
  );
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
