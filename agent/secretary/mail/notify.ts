/** One notice to ntfy, Slack or Discord. A visitor's words are in it, so it is sent as plain text that pings nobody. */
import { clip } from "../../runtime/text.ts";

type Service = "ntfy" | "Slack" | "Discord";

const PATHS: [Service, RegExp][] = [
  ["Discord", /^\/api(\/v\d+)?\/webhooks\/\d+\/[\w-]+$/],
  ["Slack", /^\/services\/\w+\/\w+\/\w+$/],
  ["ntfy", /^\/[\w-]{1,64}$/],
];
const DEADLINE_MS = 20_000;
const SUPPRESS_EMBEDS = 4;

/** By its path, since ntfy can be on any host. */
export function serviceOf(address: string): Service | undefined {
  return URL.canParse(address) ? PATHS.find(([, path]) => path.test(new URL(address).pathname))?.[0] : undefined;
}

/** As much of the text as is within `most` bytes once it is encoded. */
function fitted(text: string, most: number, encode: (text: string) => string = String): string {
  for (let length = most; ; ) {
    const encoded = encode(clip(text, length));
    if (Buffer.byteLength(encoded) <= most) return encoded;
    length = Math.min(length, text.length) - Math.ceil((Buffer.byteLength(encoded) - most) / 5);
  }
}

const FORMATS: Record<Service, (subject: string, text: string) => { query?: object; body: string | object }> = {
  // From 4,096 bytes on, ntfy takes a body for a file.
  ntfy: (subject, text) => ({ query: { title: fitted(subject, 250) }, body: fitted(text, 4000) }),
  Slack: (subject, text) => ({
    body: {
      text: fitted(`${subject}\n${text}`, 4000, (all) =>
        all.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;"),
      ),
      ...{ mrkdwn: false, link_names: false, unfurl_links: false, unfurl_media: false },
    },
  }),
  // Only a code block turns Discord's Markdown off. Without `wait`, it reports no failure to save a message.
  Discord: (subject, text) => ({
    query: { wait: "true" },
    body: {
      content: fitted(`${subject}\n${text}`, 2000, (all) => `\`\`\`\n${all.replace(/`(?=`)/g, "`\u200b")}\n\`\`\``),
      allowed_mentions: { parse: [] },
      flags: SUPPRESS_EMBEDS,
    },
  }),
};

/** An error never holds the address, which is a secret. It has the `status`, if there was an answer. */
export async function notify(address: string, subject: string, text: string): Promise<void> {
  const service = serviceOf(address);
  if (!service) throw new Error("notifyUrl is not an address of ntfy, Slack or Discord.");
  const { query = {}, body } = FORMATS[service](subject, text);
  const url = new URL(address);
  const login = [url.username, url.password].map(decodeURIComponent).join(":");
  Object.assign(url, { username: "", password: "" });
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  const response = await fetch(url, {
    method: "POST",
    headers: {
      "content-type": typeof body === "string" ? "text/plain; charset=utf-8" : "application/json",
      ...(login !== ":" && { authorization: `Basic ${Buffer.from(login).toString("base64")}` }),
    },
    body: typeof body === "string" ? body : JSON.stringify(body),
    redirect: "manual",
    signal: AbortSignal.timeout(DEADLINE_MS),
  }).catch((error) => {
    throw new Error(`${service} cannot be reached (${error.cause?.code ?? error.name}).`);
  });
  await response.body?.cancel();
  const { ok, status } = response;
  if (!ok) throw Object.assign(new Error(`${service} answered ${status}.`), { status });
}
