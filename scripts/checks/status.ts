import { statSync } from "node:fs";
import { join } from "node:path";
import { catalogFile, readCatalog } from "../../agent/indexer/catalog.ts";
import { explain } from "../../agent/runtime/program.ts";
import { dollars } from "../../agent/secretary/gateway/prices.ts";
import type { Hearing, Replies } from "../../agent/secretary/owner/route.ts";
import { PORTS } from "../../infra/boxes/ports.ts";
import { Unreachable } from "../../infra/boxes/ssh.ts";
import { UNHEARD } from "../../infra/settings/settings.ts";
import type { TargetOptions } from "../commands/options.ts";
import {
  type AskSecretary,
  demoState,
  OPENING,
  placeOfDemo,
  placeOfStack,
  reachSecretary,
  secretaryOn,
} from "../commands/place.ts";
import { type DeployedStack, findStack, retiredEdge, type Stack } from "../commands/stack.ts";
import { withProgress } from "../commands/terminal.ts";
import { judgeMirrors } from "./box-verdicts.ts";
import { edgeChecks, officeChecks } from "./boxes.ts";
import { judgeProject, readProject } from "./hetzner.ts";
import {
  addressesOf,
  checkCertificate,
  checkPage,
  checkQuestion,
  checkWebSocket,
  judgeIrcName,
  judgeSiteName,
} from "./outside.ts";
import { type Checks, couldNotCheck, failed, ok, type ReportOptions, report, shared, type Verdict } from "./verdict.ts";

/** A call reserves its worst case, so calls are refused somewhat before a cap is met. */
const ALL_BUT_SPENT = 0.95;

export function judgeSpend(caps: Replies["standing"]["caps"]): Verdict {
  const when = { day: "today", month: "this month" };
  const finding = `${caps.map(({ period, spent, cap }) => `${dollars(spent)} of ${dollars(cap)} ${when[period]}`).join(", and ")}.`;
  const reached = caps.findLast(({ spent, cap }) => cap > 0 && spent >= ALL_BUT_SPENT * cap);
  if (!reached) return ok(finding);
  const setting = reached.period === "day" ? "dailyCap" : "monthlyCap";
  return failed(
    finding,
    `When it is spent, answers come without the model until the next UTC ${reached.period}. Wait, or raise ${setting}.`,
  );
}

export function judgeDelivery({ ways, stuck }: Hearing): Verdict {
  if (ways.length === 0) return failed(UNHEARD);
  if (stuck === 0) return ok(`They reach you by ${ways.join(" and ")}.`);
  return failed(
    `Mails or notices that could not be sent, and wait: ${stuck}.`,
    "`doorman logs secretary` says why, and `doorman bookings` lists the requests.",
  );
}

export function secretaryChecks(ask: AskSecretary, remedy: string): Checks {
  const standing = shared(() => ask({ command: "standing" }));
  return {
    secretary: () =>
      standing().then(
        ({ doormanInLobby }) =>
          doormanInLobby
            ? ok("It answers, and sees the doorman in #lobby.")
            : failed("It answers, but does not see the doorman in #lobby.", remedy),
        (error) =>
          error instanceof Unreachable
            ? couldNotCheck("The office could not be asked.")
            : failed(`It does not answer: ${explain(error)}`, remedy),
      ),
    requests: () =>
      standing().then(
        // A secretary that has not been upgraded yet does not say.
        ({ hearing }) => (hearing ? judgeDelivery(hearing) : couldNotCheck("Run `pulumi up` first.")),
        () => couldNotCheck("The secretary did not answer."),
      ),
    spend: () =>
      standing().then(
        ({ caps }) => judgeSpend(caps),
        () => couldNotCheck("The secretary, which keeps the ledger, did not answer."),
      ),
  };
}

const AT_CLOUDFLARE = "Cloudflare issues it: look under SSL/TLS, Edge Certificates, in its dashboard.";
const AT_NGINX = "See the edge's lines below, and `doorman logs nginx`.";

function liveChecks(stack: DeployedStack): Checks {
  const { settings, logins, outputs } = stack;
  const { hostname, ircHostname } = settings;
  const place = placeOfStack(stack);
  const renew = "Run `doorman ssh edge sudo certbot renew`, which says what is in the way.";
  return {
    "site dns": async () => judgeSiteName(hostname, await addressesOf(hostname), outputs.edgeAddress),
    "irc dns": async () => judgeIrcName(ircHostname, await addressesOf(ircHostname), outputs.edgeAddress),
    "site certificate": () => checkCertificate(hostname, PORTS.https, AT_CLOUDFLARE),
    "irc certificate": () => checkCertificate(ircHostname, PORTS.ircTls, renew),
    site: () => checkPage(place.site, false, AT_NGINX),
    websocket: () =>
      checkWebSocket(
        place,
        "See the edge's lines below, and that WebSockets are on under Network in Cloudflare's dashboard.",
      ),
    question: () => checkQuestion(place, "See the edge's lines below, and `doorman logs`."),
    hetzner: async () => judgeProject(await readProject(settings), settings, false),
    ...edgeChecks(settings, async () => logins.edge, false),
    ...(settings.office !== "edge" && officeChecks(settings, logins.office)),
    ...secretaryChecks(secretaryOn(logins.office), "See `doorman logs` and `doorman logs secretary`."),
  };
}

async function retiredChecks(stack: Stack): Promise<Checks> {
  const { settings } = stack;
  const { hostname, ircHostname } = settings;
  // The owner may well have revoked Hetzner's token by now. What a visitor meets can be checked without it.
  const found = await withProgress("Looking for the edge…", retiredEdge(stack)).catch((error: Error) => error);
  if (!found)
    return {
      stack: () => failed(`Nothing of the stack ${stack.name} is deployed.`, "Run `doorman doctor`, then `pulumi up`."),
    };
  const edge = found instanceof Error ? undefined : found;
  const outside: Checks = {
    "site dns": async () => judgeSiteName(hostname, await addressesOf(hostname), edge?.host, true),
    "site certificate": () => checkCertificate(hostname, PORTS.https, AT_CLOUDFLARE),
    site: () => checkPage(`https://${hostname}`, true, AT_NGINX),
  };
  if (!edge) return { ...outside, edge: () => couldNotCheck(explain(found)) };
  return {
    ...outside,
    "irc dns": async () =>
      (await addressesOf(ircHostname)).includes(edge.host)
        ? failed(`${ircHostname} still leads to the edge.`, "Delete that record in Cloudflare's dashboard.")
        : ok(`${ircHostname} no longer leads to the edge.`),
    hetzner: async () => judgeProject(await readProject(settings), settings, true),
    ...edgeChecks(settings, async () => edge, true),
  };
}

async function demoChecks(state: string): Promise<Checks> {
  const place = placeOfDemo(state);
  const remedy = "Start the demo with `npm start`. If it is running, see `doorman logs --demo`.";
  const mirrors = join(state, "mirrors");
  return {
    site: () => checkPage(place.site, false, remedy),
    websocket: () => checkWebSocket(place, remedy),
    question: () => checkQuestion(place, remedy),
    mirrors: () => {
      const { mirrors: copies, problems, remarks } = readCatalog(mirrors);
      const age = (Date.now() - statSync(catalogFile(mirrors)).mtimeMs) / 1000;
      return judgeMirrors({ age, names: copies.map(({ name }) => name), problems, remarks }, remedy);
    },
    ...secretaryChecks(await reachSecretary({ state }), remedy),
  };
}

async function checksOf(options: TargetOptions): Promise<Checks> {
  const state = demoState(options);
  if (state) return demoChecks(state);
  const stack = await withProgress(OPENING, findStack(options));
  return "logins" in stack ? liveChecks(stack) : retiredChecks(stack);
}

export async function status(options: TargetOptions & ReportOptions): Promise<void> {
  // Whatever reads the JSON or the exit code must also learn that nothing could be checked.
  const checks = await checksOf(options).catch((error): Checks => ({ stack: () => couldNotCheck(explain(error)) }));
  await report(checks, options);
}
