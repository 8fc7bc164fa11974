import { createServer, type Server } from "node:http";
import { connect } from "node:net";
import { extname, join } from "node:path";
import { unescape as decode } from "node:querystring";
import { pipeline } from "node:stream";
import { getPhoto } from "../../agent/profile/photo.ts";
import type { Portfolio } from "../../agent/profile/read.ts";
import { SOCKET_PATH } from "../../agent/protocol/chat.ts";
import { Mistakes } from "../../agent/runtime/program.ts";
import { getGamja } from "../../infra/services/site/gamja.ts";
import { readOwnSite } from "../../infra/services/site/own-site.ts";
import { assembleSite, type Parts, type Site } from "../../infra/services/site/site.ts";
import type { AgentSettings } from "../../infra/settings/settings.ts";
import { SITE_HEADERS } from "../../web/headers.ts";
import { renderPages } from "../../web/pages/pages.ts";
import type { Work } from "../../web/pages/projects.ts";

/** The site as a deployment with these settings would have it. Paths start at the working folder. */
export async function frontOf(
  settings: AgentSettings,
  state: string,
  parts: Omit<Parts, "profile">,
): Promise<(portfolio: Portfolio) => Promise<Site>> {
  const mistakes: string[] = [];
  const ownSite = readOwnSite(settings.site, ".", mistakes);
  if (mistakes.length > 0) throw new Mistakes("Put this right:", mistakes);
  if (!settings.gamja) console.log("Going without gamja, so /chat/ is our own chat. --set gamja=true fetches it.");
  const gamja = await getGamja(settings, ".", join(state, "gamja"), console.error);
  return async ({ profile, photo: source }) => {
    const photo = await getPhoto(source, join(state, "photo"), console.error);
    return assembleSite(settings, { ...parts, profile, photo, ownSite, gamja });
  };
}

const TYPES: Record<string, string> = {
  "": "text/plain; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".mjs": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".xml": "text/xml; charset=utf-8",
  ".jpg": "image/jpeg",
  ".png": "image/png",
  ".webp": "image/webp",
  ".svg": "image/svg+xml",
  ".pdf": "application/pdf",
};

/** Does for the demo what nginx and the job that writes the pages do on the edge. */
export function serveSite(server: Server, site: () => Site, work: () => Work): void {
  server.on("request", (request, response) => {
    const { live: fixed, editions, policies } = site();
    const path = decode(request.url?.split("?")[0] ?? "/");
    const name = path.replace(/\/$/, "/index.html").slice(1);
    const isFixed = Object.hasOwn(fixed, name);
    const live = isFixed ? fixed : { ...renderPages(editions.live, work()), ...fixed };
    const part = (["embed", "chat"] as const).find((part) => name.startsWith(`${part}/`));
    const policy = policies[part ?? (isFixed ? "home" : "chat")];
    const headers = { ...SITE_HEADERS, "Content-Security-Policy": policy };
    if (Object.hasOwn(live, `${name}/index.html`)) {
      response.writeHead(301, { ...headers, Location: encodeURI(`${path}/`) }).end();
    } else if (Object.hasOwn(live, name)) {
      response.writeHead(200, { ...headers, "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" });
      response.end(live[name]);
    } else {
      response.writeHead(404, headers).end("Not found");
    }
  });
}

/** Hands the chat's WebSocket to Ergo. */
export function siteServer(socketPort: number): Server {
  return createServer().on("upgrade", (request, visitor) => {
    if (request.url !== SOCKET_PATH) return void visitor.destroy();
    const headers = Object.entries({ ...request.headers, "x-forwarded-for": request.socket.remoteAddress });
    const ergo = connect({ port: socketPort, host: "127.0.0.1", noDelay: true });
    ergo.write(`GET / HTTP/1.1\r\n${headers.map(([name, value]) => `${name}: ${value}\r\n`).join("")}\r\n`);
    pipeline(visitor, ergo, visitor, () => {});
  });
}
