/** What a visitor meets, tried from the owner's machine. */
import { X509Certificate } from "node:crypto";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { connect } from "node:tls";
import { explain } from "../../agent/runtime/program.ts";
import { visit } from "../../infra/services/ergo/session.ts";
import { chatSocket, doormanAnswers, isChallenge } from "../../infra/services/readiness.ts";
import { ircSocket, type Place } from "../commands/place.ts";
import { couldNotCheck, failed, ok, type Verdict } from "./verdict.ts";

const DEADLINE_MS = 30_000;
const DAY_MS = 86_400_000;
/** certbot renews with a third of the lifetime left, which is 15 days at the least. */
const CLOSE_TO_EXPIRY_DAYS = 10;

/** A machine that is itself offline has learnt nothing about the site. */
export function failure(what: string, error: unknown, remedy: string): Verdict {
  const cause = explain(error);
  return /EAI_AGAIN|ENETDOWN/.test(cause) || (/ENETUNREACH/.test(cause) && !/ECONN|ETIMEDOUT/.test(cause))
    ? couldNotCheck(`This machine seems to be offline: ${cause}`)
    : failed(`${what}: ${cause}`, remedy);
}

export async function addressesOf(name: string): Promise<string[]> {
  try {
    return (await lookup(name, { all: true, family: 4 })).map(({ address }) => address);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOTFOUND") return [];
    throw error;
  }
}

const REFRESH = "Run `pulumi up --refresh`, and see that the domain uses Cloudflare's name servers.";

export function judgeSiteName(name: string, addresses: string[], edge: string | undefined, retired = false): Verdict {
  const remedy = retired ? "Put its proxied A record back in Cloudflare's dashboard." : REFRESH;
  if (addresses.length === 0) return failed(`${name} has no address.`, remedy);
  if (edge && addresses.includes(edge))
    return failed(`${name} leads straight to the edge, which admits only Cloudflare.`, remedy);
  return ok(`${name} leads to ${addresses.join(", ")}.`);
}

export function judgeIrcName(name: string, addresses: string[], edge: string): Verdict {
  if (addresses.length === 0) return failed(`${name} has no address.`, REFRESH);
  if (addresses.some((address) => address !== edge))
    return failed(`${name} leads to ${addresses.join(", ")}, but the edge is ${edge}.`, REFRESH);
  return ok(`${name} leads to the edge, ${edge}.`);
}

export interface Served {
  pem: string;
  /** Why this machine does not trust it. */
  distrust?: string | undefined;
}

/** The handshake is let through so that a bad certificate can be described. Nothing is sent after it. */
export async function servedCertificate(host: string, port: number, name = host): Promise<Served> {
  const socket = connect({ host, port, servername: name, rejectUnauthorized: false, timeout: DEADLINE_MS });
  socket.on("timeout", () => socket.destroy(new Error("It timed out.")));
  try {
    await once(socket, "secureConnect");
    const distrust = socket.authorized ? undefined : String(socket.authorizationError);
    return { pem: String(socket.getPeerX509Certificate()), distrust };
  } finally {
    socket.destroy();
  }
}

export function judgeCertificate({ pem, distrust }: Served, name: string, remedy: string, now = Date.now()): Verdict {
  const certificate = new X509Certificate(pem);
  const end = new Date(certificate.validTo);
  const [days, date] = [Math.floor((end.getTime() - now) / DAY_MS), end.toISOString().slice(0, 10)];
  if (!certificate.checkHost(name)) return failed(`It is for ${certificate.subjectAltName}, not for ${name}.`, remedy);
  if (days < 0) return failed(`It expired on ${date}.`, remedy);
  if (distrust) return failed(`It is not trusted: ${distrust}.`, remedy);
  if (days < CLOSE_TO_EXPIRY_DAYS) return failed(`It expires on ${date}, and has not been renewed.`, remedy);
  return ok(`Valid for ${name} until ${date}, ${days} more days.`);
}

export function checkCertificate(host: string, port: number, remedy: string): Promise<Verdict> {
  return servedCertificate(host, port).then(
    (served) => judgeCertificate(served, host, remedy),
    (error) => failure(`${host}:${port} served no certificate`, error, "See the lines on DNS, services and firewalls."),
  );
}

export interface Page {
  status: number;
  challenged: boolean;
  html: string;
}

const CHALLENGED = "Cloudflare challenges this program, as Bot Fight Mode does. Look in a browser.";

export function judgePage({ status, challenged, html }: Page, site: string, retired: boolean, remedy: string): Verdict {
  if (challenged) return couldNotCheck(CHALLENGED);
  if (status !== 200 || !html.includes("data-doorman"))
    return failed(`${site} answered ${status}, without our page.`, remedy);
  const saysRetired = html.includes("The doorman has retired");
  if (saysRetired === retired) return ok(`${site} is served${retired ? ", in its retired form" : ""}.`);
  return retired
    ? failed(`${site} still offers its chat.`, "Run `pulumi up`, then `pulumi destroy` to its end.")
    : failed(`${site} says that the doorman has retired.`, "Run `pulumi up`.");
}

export async function checkPage(site: string, retired: boolean, remedy: string): Promise<Verdict> {
  try {
    const signal = AbortSignal.timeout(DEADLINE_MS);
    const get = (path: string): Promise<Response> =>
      fetch(site + path, { headers: { "user-agent": "doorman-check" }, signal });
    const home = await get("/");
    await home.body?.cancel();
    // The home page may be the owner's own, but this one is always ours.
    const response = home.ok ? await get("/embed/") : home;
    const html = home.ok ? await response.text() : "";
    const challenged = response.headers.get("cf-mitigated") === "challenge";
    return judgePage({ status: response.status, challenged, html }, site, retired, remedy);
  } catch (error) {
    return failure(`${site} did not answer`, error, remedy);
  }
}

export function checkWebSocket({ site }: Place, remedy: string): Promise<Verdict> {
  return visit(chatSocket(site), async () => ok("The browser's chat reaches IRC.")).catch((error) =>
    isChallenge(error) ? couldNotCheck(CHALLENGED) : failure("The browser's chat does not reach IRC", error, remedy),
  );
}

/** Over plain IRC, so that it says something that the WebSocket's line does not. */
export function checkQuestion(place: Place, remedy: string): Promise<Verdict> {
  return doormanAnswers(ircSocket(place), place.nick).then(
    () => ok(`${place.nick} is in #lobby, and answered a question on IRC without the model.`),
    (error) => failure("A question got no answer", error, remedy),
  );
}
