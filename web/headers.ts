/** Sent with every file of the site, by nginx and by the demo alike. */
export const SITE_HEADERS: Record<string, string> = {
  // Without includeSubDomains: the names below ours are the owner's.
  "Strict-Transport-Security": "max-age=31536000",
  "X-Content-Type-Options": "nosniff",
  "Referrer-Policy": "no-referrer",
  "Permissions-Policy": "camera=(), microphone=(), geolocation=(), payment=()",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cache-Control": "no-cache",
};

const STRICT =
  "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; manifest-src 'self'; base-uri 'none'; form-action 'none'";

/** Lets an owner's own site be styled and illustrated as such sites are. Its scripts must still be its own files. */
export const OWN_SITE_POLICY =
  "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: https:; object-src 'none'; base-uri 'none'; frame-ancestors 'none'";

/** The Content-Security-Policy under /embed/, under /chat/ and everywhere else. */
export type Policies = Record<"embed" | "chat" | "home", string>;

export function policiesFor(embedOrigins: string[], ownSitePolicy: string | undefined): Policies {
  const unframed = `${STRICT}; frame-ancestors 'none'`;
  return {
    embed: `${STRICT}; frame-ancestors ${["'self'", ...embedOrigins].join(" ")}`,
    chat: unframed,
    home: ownSitePolicy ?? unframed,
  };
}
