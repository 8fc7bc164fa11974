/** Our rules, one for each phase. All fit the Free plan, and none touches the owner's other host names. */
import type { types } from "@pulumi/cloudflare";
import { SOCKET_PATH } from "../../agent/protocol/chat.ts";
import type { Settings } from "../settings/settings.ts";

export type Rule = types.input.RulesetRule & { ref: string; description: string; expression: string };

export type TheirRule = Pick<types.output.GetRulesetRule, "ref" | "enabled" | "expression" | "action"> & {
  action_parameters?: { ssl?: string } | undefined;
};

export const TLS_PHASE = "http_config_settings";

const SCANNERS = ["masscan", "zgrab", "nuclei"];
/** Scrapers are built on these, but so are recruiters' tools, which may read the CV. */
const LIBRARIES = ["python-requests", "scrapy", "go-http-client", "libwww-perl"];
const CV_FILES = ["/", "/resume.json", "/llms.txt", "/sitemap.xml", "/robots.txt"];
/** The second holds the photo. */
const CV_FOLDERS = ["/projects/", "/doorman/"];

export function ourRules({ name, hostname }: Settings): Record<string, Rule> {
  const onOurHost = `http.host eq "${hostname}"`;
  const onSocket = `http.request.uri.path eq "${SOCKET_PATH}"`;
  const calls = (words: string[]): string =>
    words.map((word) => `lower(http.user_agent) contains "${word}"`).join(" or ");
  const onCv = [
    ...CV_FILES.map((path) => `http.request.uri.path eq "${path}"`),
    ...CV_FOLDERS.map((path) => `starts_with(http.request.uri.path, "${path}")`),
  ].join(" or ");
  const scraper = `${calls(SCANNERS)} or ((http.user_agent eq "" or ${calls(LIBRARIES)}) and not (${onCv}))`;
  const named = (ref: string, purpose: string) => ({
    ref: `${name}_${ref}`.replaceAll("-", "_"),
    description: `${name}: ${purpose}`,
    enabled: true,
  });
  return {
    [TLS_PHASE]: {
      ...named("tls", "strict TLS to the origin"),
      expression: onOurHost,
      action: "set_config",
      // The last three rewrite the page and inject scripts, which our Content-Security-Policy would block.
      actionParameters: { ssl: "strict", emailObfuscation: false, rocketLoader: false, disableRum: true },
    },
    http_request_dynamic_redirect: {
      ...named("https", "redirect to HTTPS, since the origin has no port 80"),
      expression: `${onOurHost} and not ssl`,
      action: "redirect",
      actionParameters: {
        fromValue: {
          statusCode: 301,
          preserveQueryString: true,
          targetUrl: { expression: `concat("https://${hostname}", http.request.uri.path)` },
        },
      },
    },
    http_ratelimit: {
      ...named("rate", "block an address that opens 20 chats in 10 seconds"),
      // The Free plan cannot match a host name here.
      expression: onSocket,
      action: "block",
      ratelimit: {
        characteristics: ["cf.colo.id", "ip.src"],
        period: 10,
        requestsPerPeriod: 20,
        mitigationTimeout: 10,
      },
    },
    http_request_firewall_custom: {
      ...named("bots", "challenge scrapers"),
      // A WebSocket handshake cannot solve a challenge.
      expression: `${onOurHost} and not ${onSocket} and not cf.client.bot and (${scraper})`,
      action: "managed_challenge",
    },
  };
}

/** Whether the owner has added our rule themselves. The dashboard puts an expression in brackets. */
export function doesTheWorkOf(ours: Rule, theirs: TheirRule): boolean {
  return (
    theirs.enabled &&
    [ours.expression, `(${ours.expression})`].includes(theirs.expression.trim()) &&
    theirs.action === ours.action &&
    (ours.action !== "set_config" || theirs.action_parameters?.ssl === "strict")
  );
}

/** As Cloudflare's API takes it. */
export function inApiForm(rule: Rule): string {
  return JSON.stringify(rule).replace(/"\w+":/g, (key) =>
    key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
  );
}
