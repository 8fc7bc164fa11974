import { createServer, type Server } from "node:http";
import { connect } from "node:net";
import { extname } from "node:path";
import { unescape as decode } from "node:querystring";
import { pipeline } from "node:stream";
import { SOCKET_PATH } from "../../agent/contract/chat.ts";
import type { Site } from "../../infra/site/assemble.ts";
import { SITE_HEADERS } from "../../web/headers.ts";

const TYPES: Record<string, string> = {
  "": "text/plain; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".mjs": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".pdf": "application/pdf",
};
const INCLUDE = /<!--# block .*<!--# include .*?-->/s;

/** Does for the demo what nginx does on the edge: serves the site with its projects, once it is told what that is. */
export function serveSite(server: Server, { live, policies, includes }: Site, projects: () => string): void {
  server.on("request", (request, response) => {
    const path = decode(request.url?.split("?")[0] ?? "/");
    const name = path.replace(/\/$/, "/index.html").slice(1);
    const policy = policies[(["embed", "chat"] as const).find((part) => name.startsWith(`${part}/`)) ?? "home"];
    const headers = { ...SITE_HEADERS, "Content-Security-Policy": policy };
    if (Object.hasOwn(live, `${name}/index.html`)) {
      response.writeHead(301, { ...headers, Location: encodeURI(`${path}/`) }).end();
    } else if (Object.hasOwn(live, name)) {
      const content = includes && name === "index.html" ? `${live[name]}`.replace(INCLUDE, projects) : live[name];
      response.writeHead(200, { ...headers, "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" });
      response.end(content);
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
