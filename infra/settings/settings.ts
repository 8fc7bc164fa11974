/** Every setting, described once. Stack config gives all values as text, so each also takes that form. */
import { domainToASCII } from "node:url";
import { z } from "zod";
import { SECRETARY_NICK, STEWARD_NICK } from "../../agent/protocol/chat.ts";
import { isLoopback } from "../../agent/secretary/mail/email.ts";
import { serviceOf } from "../../agent/secretary/mail/notify.ts";
import { OWN_SITE_POLICY } from "../../web/headers.ts";
import { PORTS } from "../boxes/ports.ts";
import { CalendarSettings } from "./calendar.ts";
import { MailSettings } from "./mail.ts";
import { OwnMachineSettings } from "./own-machine.ts";
import { flag, json, number, text, url, whole } from "./values.ts";

const GAMJA_RELEASE = "https://codeberg.org/emersion/gamja/archive/v1.0.0-beta.11.tar.gz";
/** Of the files in that release, which is commit caf6e9978b8db4e4c45b0380f65e7ce825d65e67. */
const GAMJA_SHA512 =
  "e92dcf9aef1c19e28cbc8a8dde8892878209f1eed1e24b74307df94576397fff0c9f618f3b2dc9ff08414bd42718777f68ed0da619fd7655cb9c93ce24445a85";

/** A page's address, or a bare host name, gives its origin. */
const origin = text
  .transform((given) => (given.includes("://") ? given : `https://${given}`))
  .transform((address) => (URL.canParse(address) ? new URL(address).origin : ""))
  .pipe(z.string().regex(/^https?:\/\/[a-z\d][a-z\d.-]*(:\d+)?$/, "must be an origin, such as https://ada.example"));
const origins = z
  .union([text.transform((list) => list.split(/[\s,]+/).filter(Boolean)), z.array(text)], "must be a list of origins")
  .pipe(z.array(origin));

export const SiteSettings = z.strictObject({
  site: text
    .min(1, "is empty")
    .optional()
    .describe("A folder with your own static site, served in place of our home page."),
  sitePolicy: text
    .transform((policy) => policy.replace(/\s+/g, " "))
    .pipe(z.string().regex(/^[\w '*+,./:;=?%~-]+$/, "must be a Content-Security-Policy, with no double quotes or $"))
    .default(OWN_SITE_POLICY)
    .describe("The Content-Security-Policy of your own site. The chat keeps its own."),
  embedOrigins: json(origins).default([]).describe("The origins whose pages may put /embed/ in an iframe."),
  lobby: text
    .toLowerCase()
    .pipe(z.enum(["open", "quiet"], "must be open or quiet"))
    .default("open")
    .describe("`quiet` hides the visitors in #lobby from each other, and the doorman answers them in private."),
  gamja: flag.default(true).describe("Serves the gamja IRC client at /chat/. Without it, /chat/ is our own chat."),
  gamjaSource: text
    .min(1, "is empty")
    .default(GAMJA_RELEASE)
    .describe("The URL of gamja's source archive, or a local folder."),
  gamjaSha512: text
    .toLowerCase()
    .regex(/^[\da-f]{128}$/, "must be a SHA-512 digest of 128 hex digits")
    .default(GAMJA_SHA512)
    .describe(
      "The digest of the files in the archive, or of the archive itself. `up` prints the first if neither fits.",
    ),
});

export type SiteSettings = z.output<typeof SiteSettings>;

const nick = text.regex(/^[a-z][\w-]{0,19}$/i, "must be a letter, then up to 19 letters, digits, - or _");
const slug = text.toLowerCase().regex(/^[a-z][a-z\d]*$/, "must be a Hetzner name, such as cx23 or fsn1");

const hostname = text
  .transform((given) => domainToASCII(given.replace(/^https?:\/\/|[/?#].*$/gi, "").replace(/\.$/, "")))
  .refine(
    (name) => name.length <= 64 && /^([a-z\d]([a-z\d-]*[a-z\d])?\.)+[a-z][a-z\d-]+$/.test(name),
    "must be a host name of at most 64 characters, such as chat.example.com",
  );

const dollars = number(/^\$?\d{1,6}(\.\d{1,4})?$/, "must be an amount of dollars, such as 2 or 0.50");
const price = dollars.refine((amount) => amount >= 0.001, "must be at least 0.001");
const sshKeys = z
  .union([text.transform((lines) => lines.split(/\s*\n\s*/)), z.array(text)], "must be a list of public keys")
  .pipe(
    z.array(z.string().regex(/^(ssh|ecdsa|sk)-[\w@.-]+ AAAA[\w+/=]+( \P{Cc}*)?$/u, "must be the line in a .pub file")),
  );

const notifyUrl = text
  .transform((given) => (given.includes("://") ? given : `https://${given}`).replace(/\/+$/, ""))
  .refine((given) => serviceOf(given) !== undefined, {
    error: "must be an ntfy topic, such as https://ntfy.sh/TOPIC, or the address of a Slack or Discord webhook",
    abort: true,
  })
  .refine((given) => {
    const { protocol, hostname } = new URL(given);
    return protocol === "https:" || (protocol === "http:" && isLoopback(hostname));
  }, "must start with https://")
  .refine((given) => !/%(?![\da-f]{2})/i.test(given), "must have %25 for each % in a password");

const meetingLink = text.regex(
  /^(?=.{6,500}$)(https?:\/\/[^\s\p{Cc}]+|(tel:)?[+(\d][\d ()./,;#*-]+)$/iu,
  "must be an address that starts with https://, or a phone number",
);

/** The settings that the demo shares with a deployment. */
export const AgentSettings = z.strictObject({
  nick: nick.default("doorman").describe("The doorman's IRC nick."),
  ownerNick: nick.default("owner").describe("The owner's IRC account."),
  model: text.default("claude-haiku-5-5").describe("The model that answers visitors."),
  investigationModel: text.default("claude-sonnet-4-6").describe("The model that takes over when files must be read."),
  modelTimeoutSeconds: whole(1, 40)
    .default(20)
    .describe("How long a model may be silent. An investigation gets three times this."),
  actionsPerHour: whole(0, 10_000).default(10).describe("Investigations and hand-offs in an hour, for one address."),
  siteActionsPerHour: whole(0, 10_000)
    .default(60)
    .describe("For all visitors together: so many investigations, and so many hand-offs."),
  maxConversations: whole(1, 5000).default(2000).describe("How many visitors the doorman keeps in mind at once."),
  keepDays: whole(1, 3650).default(90).describe("How long transcripts and the audit trail are kept."),
  prices: json(z.record(z.string(), z.strictObject({ input: price, output: price })))
    .default({})
    .describe(
      "Dollars per million tokens, as `{model: {input, output}}`. Haiku 4.5 and 5.5, and Sonnet 4.6, 5.5 and 5.6 are built in.",
    ),
  dailyCap: dollars.default(2).describe("The most to spend on the model in a UTC day, in dollars. 0 means no calls."),
  monthlyCap: dollars.default(30).describe("The same for a calendar month."),
  modelUrl: url.default("https://api.anthropic.com").describe("The Messages API that the secretary calls."),
  ...CalendarSettings.shape,
  holdHours: whole(1, 336).default(48).describe("How long a request holds its slot for the owner's answer."),
  bookingUrl: url.optional().describe("Your own booking page, which the doorman hands over in place of booking calls."),
  meetingLink: meetingLink
    .optional()
    .describe("Where calls take place: an address or a phone number, for the invitation."),
  privateNotes: text
    .max(4000, "must be at most 4000 characters")
    .default("")
    .describe('What the secretary should know when it chooses times, such as "no calls on Fridays".'),
  ...MailSettings.shape,
  notifyUrl: notifyUrl
    .optional()
    .describe("An ntfy topic, or a Slack or Discord webhook, that is told of requests and alerts."),
  watchBackoffice: flag
    .default(false)
    .describe("You read #backoffice, so requests are taken even without mail or `notifyUrl`."),
  replyCheckSeconds: whole(1, 3600).default(30).describe("How often the mailbox is read while a request is open."),
  githubApiUrl: url.default("https://api.github.com").describe("GitHub's API, which lists a user's repositories."),
  ...SiteSettings.shape,
});

export const Settings = z.strictObject({
  hostname: hostname.describe("The site's name: the apex of a Cloudflare zone, or one label below it."),
  profile: text.min(1, "is empty").describe("The folder that holds profile.yaml, from the project's folder."),
  hetznerToken: text.regex(/^[a-z\d]{64}$/i, "must be 64 letters and digits").describe("A Hetzner Cloud API token."),
  cloudflareToken: text
    .regex(/^[\w-]{40,80}$/, "must be an API token of 40 to 80 characters, not the global key")
    .describe("A Cloudflare API token for the zone."),
  tailscaleToken: text
    .regex(
      /^tskey-(api|client-\w+)-[\w-]+$/,
      "must be an access token, which starts with tskey-api-, or an OAuth client's secret, which starts with tskey-client-",
    )
    .optional()
    .describe("A Tailscale OAuth client's secret, or an API access token. Required unless `office` is `edge`."),
  anthropicKey: text
    .regex(/^[!-~]{20,}$/, "must be an API key, with no spaces")
    .optional()
    .describe("The model's API key. Without one, the doorman quotes your profile and computed facts."),
  rootSecret: text
    .min(32, "must be at least 32 characters; make one with: openssl rand -hex 32")
    .describe("Yields every other key and password. Keep a copy."),
  adminSshKeys: json(sshKeys)
    .default([])
    .describe("The owner's SSH public keys, for the user `deploy` on the servers."),
  narrowTailnetWildcard: flag
    .default(false)
    .describe("Allows a tailnet rule whose source is `*` to be narrowed to `autogroup:member`."),
  ircHostname: hostname.optional().describe("The unproxied name for IRC clients. By default `irc.` and the host name."),
  name: text
    .regex(/^[a-z]([a-z\d-]{0,30}[a-z\d])?$/, "must be up to 32 small letters, digits and hyphens")
    .optional()
    .describe("Names and labels all that we make. By default `doorman-` and the stack's name. Never change it."),
  office: text
    .toLowerCase()
    .pipe(z.enum(["separate", "edge"], "must be separate or edge"))
    .default("separate")
    .describe("`edge` runs the secretary on the edge: one server and no tailnet, but root there gains all its keys."),
  location: slug.default("fsn1").describe("The Hetzner location of the servers."),
  edgeType: slug.default("cx23").describe("The edge's server type."),
  officeType: slug.default("cx23").describe("The office's server type."),
  ...OwnMachineSettings.shape,
  sshPort: number(/^\d+$/, "must be a port number")
    .refine((port) => port >= 1024 && port <= 32767, "must be from 1024 to 32767")
    .refine((port) => !Object.values<number>(PORTS).includes(port), "is a port that doorman itself uses")
    .default(2222)
    .describe("The SSH port of the servers. It cannot change once the edge exists."),
  edgeGeneration: number(/^[1-9]\d{0,5}$/, "must be a whole number from 1")
    .default(1)
    .describe("Goes into every key that the edge knows. `doorman rebuild-edge` raises it."),
  botFightMode: flag.default(false).describe("Turns on Cloudflare's Bot Fight Mode, for the whole zone and for good."),
  ...AgentSettings.shape,
  acmeDirectory: url.default("https://acme-v02.api.letsencrypt.org/directory").describe("Issues the IRC certificate."),
  hetznerApiUrl: url.default("https://api.hetzner.cloud/v1").describe("Hetzner's API."),
  cloudflareApiUrl: url.default("https://api.cloudflare.com/client/v4").describe("Cloudflare's API."),
  tailscaleApiUrl: url.default("https://api.tailscale.com").describe("Tailscale's API."),
  tailscaleLoginUrl: url.default("https://controlplane.tailscale.com").describe("Tailscale's coordination server."),
  tailscalePackagesUrl: url.default("https://pkgs.tailscale.com/stable/debian").describe("Tailscale's apt repository."),
});

export const UNHEARD =
  "Nothing would tell you of a request, so the doorman takes no calls or messages, and gives your contact details. Set up mail or notifyUrl, as `doorman init` does, or set watchBackoffice to true.";

export function isHeard(settings: Partial<AgentSettings>): boolean {
  return Boolean(settings.smtpServer || settings.notifyUrl || settings.watchBackoffice);
}

export const NO_MODEL =
  "anthropicKey is not set, so the doorman quotes your profile and computed facts. To add the model, run `pulumi config set --secret anthropicKey` and `pulumi up`.";
export const NO_ADMIN_KEY =
  "adminSshKeys is empty, so the root secret is your only way into the servers. To add a key: pulumi config set adminSshKeys < ~/.ssh/id_ed25519.pub";

export function warningsAbout(settings: Settings): string[] {
  return [
    !isHeard(settings) && UNHEARD,
    !settings.anthropicKey && NO_MODEL,
    settings.adminSshKeys.length === 0 && NO_ADMIN_KEY,
  ].filter((warning) => warning !== false);
}

export const SECRET_SETTINGS = [
  "hetznerToken",
  "cloudflareToken",
  "tailscaleToken",
  "anthropicKey",
  "rootSecret",
  "officeSshKey",
  "calendars",
  "privateNotes",
  "mailPassword",
  "meetingLink",
  "notifyUrl",
];
export const RESERVED_NICKS = [SECRETARY_NICK, STEWARD_NICK, "nickserv", "chanserv", "hostserv", "histserv"];

export type AgentSettings = z.output<typeof AgentSettings>;
export type DoormanArgs = z.input<typeof Settings>;
export type Settings = z.output<typeof Settings> & { name: string; ircHostname: string };
