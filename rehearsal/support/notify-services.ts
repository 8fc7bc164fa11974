/** Where notifyUrl can point: a real ntfy, and stand-ins for Slack's and Discord's webhooks. All on loopback. */
import { execFileSync } from "node:child_process";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { after } from "node:test";
import { z } from "zod";
import { waitFor } from "../../agent/runtime/time.ts";
import { freePort, listen, Processes } from "../../scripts/processes.ts";
import { scratch } from "./scratch.ts";

export interface Service {
  url: string;
  /** What the owner sees, oldest first. */
  shown(): Promise<string[]>;
}

/** Its one user has the password in `url`, and nobody else may publish. */
export async function serveNtfy(): Promise<Service> {
  const program = execFileSync(join(import.meta.dirname, "../../scripts/setup/ntfy.sh"), { encoding: "utf8" }).trim();
  const [host, folder, password] = [`127.0.0.1:${await freePort()}`, scratch(), "p@ss:Canary"];
  const settings = { "listen-http": host, "auth-file": join(folder, "users.db"), "auth-default-access": "read-only" };
  const config = ["--config", join(scratch({ "server.yml": JSON.stringify(settings) }), "server.yml")];
  const processes = new Processes();
  after(() => processes.stop());
  processes.start(join(folder, "log"), program, ["serve", ...config]);
  await waitFor("ntfy", 60, () => fetch(`http://${host}/v1/health`));
  execFileSync(program, ["user", ...config, "add", "--role=admin", "ada"], {
    env: { NTFY_PASSWORD: password },
    stdio: "pipe",
  });
  return {
    url: `http://ada:${encodeURIComponent(password)}@${host}/topicCanary`,
    async shown() {
      const lines = await (await fetch(`http://${host}/topicCanary/json?poll=1`)).text();
      return (lines.match(/.+/g) ?? [])
        .map((line) => JSON.parse(line))
        .map(({ title, message }) => `${title}\n${message}`);
    },
  };
}

/** Each schema also refuses what the real service would take, but turn into a ping, a preview or a disguised link. */
const WEBHOOKS = {
  Slack: {
    path: "/services/T0001/B0001/slackCanary",
    status: 200,
    shown: z
      .strictObject({
        text: z
          .string()
          .min(1)
          .max(4000)
          .regex(/^([^<>&]|&(amp|lt|gt);)*$/),
        ...{ mrkdwn: z.literal(false), link_names: z.literal(false) },
        ...{ unfurl_links: z.literal(false), unfurl_media: z.literal(false) },
      })
      .transform(({ text }) => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&")),
  },
  Discord: {
    path: "/api/webhooks/1234567890/discord-Canary",
    status: 204,
    shown: z
      .strictObject({
        content: z
          .string()
          .max(2000)
          .regex(/^```\n((?!```)[\s\S])+\n```$/),
        allowed_mentions: z.strictObject({ parse: z.tuple([]) }),
        flags: z.literal(4),
      })
      .transform(({ content }) => content.slice(4, -4).replaceAll("\u200b", "")),
  },
};

/** Statuses put in `failures` are the next answers. */
export async function serveWebhook(name: keyof typeof WEBHOOKS): Promise<Service & { failures: number[] }> {
  const [webhook, shown, failures] = [WEBHOOKS[name], [] as string[], [] as number[]];
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://localhost");
    const { data } = webhook.shown.safeParse(await json(request).catch(() => undefined));
    const isJson = request.headers["content-type"] === "application/json";
    const wrong = request.method !== "POST" || pathname !== webhook.path ? 404 : !data || !isJson ? 400 : undefined;
    const failure = failures.shift() ?? wrong;
    if (data && !failure) shown.push(data);
    response.writeHead(failure ?? (searchParams.get("wait") === "true" ? 200 : webhook.status)).end();
  });
  after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${await listen(server, 0)}${webhook.path}`, shown: async () => shown, failures };
}
