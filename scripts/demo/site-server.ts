import { createServer, type Server } from "node:http";
import { connect } from "node:net";
import { extname } from "node:path";
import { pipeline } from "node:stream";
import { SOCKET_PATH } from "../../agent/contract/chat.ts";
import { SITE_HEADERS } from "../../web/headers.ts";

const TYPES: Record<string, string> = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };

/** Does for the demo what nginx does on the edge: serves the site, and hands its WebSocket to Ergo. */
export function siteServer(files: Record<string, string>, socketPort: number): Server {
  const server = createServer((request, response) => {
    const name = request.url?.split("?")[0]?.slice(1) || "index.html";
    if (!Object.hasOwn(files, name)) return void response.writeHead(404, SITE_HEADERS).end("Not found");
    response
      .writeHead(200, { ...SITE_HEADERS, "Content-Type": `${TYPES[extname(name)]}; charset=utf-8` })
      .end(files[name]);
  });
  return server.on("upgrade", (request, visitor) => {
    if (request.url !== SOCKET_PATH) return void visitor.destroy();
    const headers = Object.entries({ ...request.headers, "x-forwarded-for": request.socket.remoteAddress });
    const ergo = connect({ port: socketPort, host: "127.0.0.1", noDelay: true });
    ergo.write(`GET / HTTP/1.1\r\n${headers.map(([name, value]) => `${name}: ${value}\r\n`).join("")}\r\n`);
    pipeline(visitor, ergo, visitor, () => {});
  });
}
