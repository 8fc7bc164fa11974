/** The front door's settings, which the demo shares with a deployment. */
import { z } from "zod";
import { OWN_SITE_POLICY } from "../web/headers.ts";
import { flag, json, text } from "./setting-types.ts";

const GAMJA_RELEASE = "https://codeberg.org/emersion/gamja/archive/v1.0.0-beta.11.tar.gz";
/** As Alpine Linux's package of this release pins it. */
const GAMJA_SHA512 =
  "dcaf02b4fec9c116ec67374a7c1be1fff046402258169f0e07e6e6963a3fb822ee380e8a2b7ed227c6f408ced317ceb2cc4f92dd9c41ebf7de23c04b7908d6b9";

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
    .describe("The digest that the archive must have."),
});

export type SiteSettings = z.output<typeof SiteSettings>;
