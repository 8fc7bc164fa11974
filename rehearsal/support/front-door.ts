/** The way in as a visitor meets it, on loopback: a proxy in Cloudflare's place, nginx, Ergo and the agents. */
import type { IncomingMessage } from "node:http";
import { createServer, request, type Server } from "node:https";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { after } from "node:test";
import type { BrowserContextOptions, Page } from "playwright-core";
import { getPhoto } from "../../agent/profile/photo.ts";
import { readProfile } from "../../agent/profile/read.ts";
import { assembleSite, type Parts } from "../../infra/services/site/site.ts";
import { AgentSettings } from "../../infra/settings/settings.ts";
import { freePort, listen } from "../../scripts/processes.ts";
import { Authority } from "../machines/internet/authority.ts";
import { relayReply, relaySocket } from "../machines/internet/proxy.ts";
import { launchBrowser } from "./browser.ts";
import { type Nginx, runNginx } from "./nginx.ts";
import { scratch } from "./scratch.ts";
import { type Programs, separatePrograms } from "./separate-programs.ts";
import { shopProfile } from "./shop.ts";

export const HOSTNAME = "ada.test";

export interface FrontDoor extends Programs {
  site: string;
  nginx: Nginx;
  /** Deploys the site again, with other settings or parts. */
  publish(settings?: object, parts?: Partial<Parts>, form?: "live" | "retired"): Promise<void>;
  /** A new browser, from an address of its own, at a path of the site or at a full address. */
  open(path?: string, options?: BrowserContextOptions): Promise<Page>;
  /** Tabs of one browser, which cost far less, each from an address of its own. */
  openCrowd(size: number, path: string): Promise<Page[]>;
  /** Cuts every WebSocket, or only stops passing on what they carry. */
  breakSockets(how: "cut" | "freeze"): void;
}

/** All visitors call from loopback here, so each browser's User-Agent ends with the address that it stands for. */
function proxyTo(port: number, server: Server, ca: string, sockets: Set<Duplex>): Server {
  const forward = ({ method, url, headers }: IncomingMessage) => {
    const address = headers["user-agent"]?.split(" ").at(-1);
    const chain = [headers["x-forwarded-for"], address].filter(Boolean).join(", ");
    const stamped = { ...headers, "cf-connecting-ip": address, "x-forwarded-for": chain };
    return request({
      host: "127.0.0.1",
      port,
      servername: HOSTNAME,
      ca,
      method,
      path: url,
      headers: stamped,
      agent: false,
    });
  };
  server.on("request", (incoming, response) => {
    forward(incoming)
      .on("response", (reply) => relayReply(reply, response))
      .on("error", () => response.destroy())
      .end();
  });
  return server.on("upgrade", (incoming, visitor) => {
    visitor.on("error", () => {});
    forward(incoming)
      .on("upgrade", (reply, origin, head) => {
        sockets.add(visitor.once("close", () => sockets.delete(visitor)));
        relaySocket(visitor, reply, origin, head);
      })
      .on("response", (reply) => visitor.end(`HTTP/1.1 ${reply.resume().statusCode} Refused\r\n\r\n`))
      .on("error", () => visitor.destroy())
      .end();
  });
}

export async function runFrontDoor(given: object = {}, profileFolder: string = shopProfile()): Promise<FrontDoor> {
  const authority = new Authority(scratch(), "Test");
  const [tls, socketPort, sockets] = [authority.issue(HOSTNAME), await freePort(), new Set<Duplex>()];
  const nginx = await runNginx(HOSTNAME, tls, socketPort);
  const proxy = proxyTo(nginx.port, createServer(tls), authority.certificate, sockets);
  const site = `https://${HOSTNAME}:${await listen(proxy, 0)}`;
  after(() => proxy.close().closeAllConnections());

  const listeners = { [`127.0.0.1:${socketPort}`]: { websocket: true } };
  const programs = await separatePrograms(given, { profileFolder, listeners, origins: [site] });
  const { profile, photo: source } = readProfile(profileFolder);
  const photo = await getPhoto(source, scratch(), console.error);
  const publish: FrontDoor["publish"] = async (settings = {}, parts = {}, form = "live") => {
    const all = { profile, photo, url: site, ircAddress: `irc.${HOSTNAME}:6697`, ...parts };
    await nginx.serve(await assembleSite(AgentSettings.parse({ ...given, ...settings }), all), form);
    nginx.writePages(join(programs.folder, "mirrors"));
  };
  await publish();
  for (const name of ["ergo", "secretary", "doorman"] as const) await programs.start(name);

  const browser = await launchBrowser({ onLoopback: true });
  after(() => browser.close());
  const isChromium = browser.browserType().name() === "chromium";
  const usual = { ignoreHTTPSErrors: true, reducedMotion: "reduce" } as const;
  let visitors = 0;
  const nextVisitor = (): string => `Chromium at 198.18.200.${++visitors}`;
  const open: FrontDoor["open"] = async (path = "/", options = {}) => {
    const userAgent = nextVisitor();
    const page = await browser.newPage({ ...usual, userAgent, ...options });
    page.setDefaultTimeout(60_000);
    after(() => page.close());
    await page.goto(new URL(path, site).href);
    return page;
  };
  const openCrowd: FrontDoor["openCrowd"] = async (size, path) => {
    const viewport = { width: 320, height: 480 };
    const context = await browser.newContext({ ...usual, viewport });
    context.setDefaultTimeout(120_000);
    after(() => context.close());
    const pages: Page[] = [];
    while (pages.length < size) {
      if (!isChromium) {
        pages.push(await open(path, { viewport }));
        continue;
      }
      const page = await context.newPage();
      await (await context.newCDPSession(page)).send("Emulation.setUserAgentOverride", { userAgent: nextVisitor() });
      await page.goto(site + path);
      pages.push(page);
    }
    return pages;
  };
  const breakSockets: FrontDoor["breakSockets"] = (how) => {
    for (const socket of sockets) how === "cut" ? socket.destroy() : socket.unpipe().pause();
  };
  return { ...programs, site, nginx, publish, open, openCrowd, breakSockets };
}
