import { request as httpRequest, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { request as httpsRequest } from "node:https";
import { type Duplex, pipeline } from "node:stream";
import { text } from "node:stream/consumers";
import type { Cloudflare } from "../../providers/cloudflare.ts";
import { evaluate, fieldsOf } from "../../providers/cloudflare-expression.ts";
import type { Phase, Rule } from "../../providers/cloudflare-inputs.ts";
import { ADDRESSES } from "./addresses.ts";

type Passage = { origin: string; mode: string; analytics: boolean };
type Verdict = { status: number; headers?: Record<string, string> } | Passage;

const CHALLENGE = { status: 403, headers: { "cf-mitigated": "challenge" } };
/** What Web Analytics adds to every page. */
export const BEACON = '<script defer src="https://beacon.invalid/beacon.min.js"></script>';

const ORIGIN_DEADLINE_MS = 100_000;

/** Hands the origin's reply on. The visitor may have left by now, and a pipeline to a closed stream throws. */
export function relayReply(reply: IncomingMessage, response: ServerResponse): void {
  if (response.destroyed) reply.destroy();
  else pipeline(reply, response.writeHead(reply.statusCode ?? 520, reply.headers), () => {});
}

function headerLines(headers: object): string {
  return Object.entries(headers)
    .map(([name, value]) => `${name}: ${value}\r\n`)
    .join("");
}

/** Hands the origin's acceptance of a WebSocket on to the visitor, and then all that either sends. */
export function relaySocket(visitor: Duplex, { headers }: IncomingMessage, origin: Duplex, head: Buffer): void {
  if (visitor.destroyed) return void origin.destroy();
  visitor.write(`HTTP/1.1 101 Switching Protocols\r\n${headerLines(headers)}\r\n`);
  visitor.write(head);
  // As both ends of a pipeline, a TLS socket has more listeners than Node expects.
  pipeline(visitor.setMaxListeners(20), origin.setMaxListeners(20), visitor, () => {});
}

/** Takes Cloudflare's place in front of the edge, and does what the zone's records and rules say. */
export class CloudflareProxy {
  #cloudflare: Cloudflare;
  #recent = new Map<string, number[]>();

  constructor(cloudflare: Cloudflare) {
    this.#cloudflare = cloudflare;
  }

  attach<T extends Server>(server: T, ssl: boolean): T {
    server.on("request", (request, response) => this.#request(request, response, ssl));
    return server.on("upgrade", (request, socket) => this.#upgrade(request, socket, ssl));
  }

  #judge({ headers, url = "/", socket }: IncomingMessage, ssl: boolean): Verdict {
    const record = this.#cloudflare.records.all.find(
      ({ name, type, proxied }) => name === headers.host && type === "A" && proxied,
    );
    if (!record) return { status: 530 };
    const [path = "", query] = url.split(/(?=\?)/);
    const fields = fieldsOf(record.name, path, headers["user-agent"] ?? "", ssl);
    const match = (phase: Phase): Rule | undefined =>
      this.#cloudflare.rules(phase).find((rule) => evaluate(rule.expression, fields));

    const redirect = match("http_request_dynamic_redirect")?.actionParameters?.fromValue;
    if (redirect) {
      const kept = (redirect.preserveQueryString && query) || "";
      const location = evaluate(redirect.targetUrl.expression, fields) + kept;
      return { status: redirect.statusCode, headers: { location } };
    }
    if (match("http_request_firewall_custom")) return CHALLENGE;
    if (this.#cloudflare.fightMode && !headers["user-agent"]?.startsWith("Mozilla/")) return CHALLENGE;
    const limit = match("http_ratelimit")?.ratelimit;
    if (limit) {
      const earlier = this.#recent.get(`${socket.remoteAddress}`) ?? [];
      const times = [...earlier.filter((time) => time > Date.now() - limit.period * 1000), Date.now()];
      this.#recent.set(`${socket.remoteAddress}`, times);
      if (times.length > limit.requestsPerPeriod) return { status: 429 };
    }
    const { ssl: mode = this.#cloudflare.tlsMode, disableRum } = match("http_config_settings")?.actionParameters ?? {};
    return { origin: record.content, mode: ssl ? mode : "off", analytics: !disableRum };
  }

  #callOrigin({ method, url, headers, socket }: IncomingMessage, { origin, mode, analytics }: Passage) {
    const options = {
      host: origin,
      localAddress: ADDRESSES.cloudflare,
      method,
      path: url,
      headers: { ...headers, "cf-connecting-ip": socket.remoteAddress, ...(analytics && { "accept-encoding": "" }) },
      agent: false,
    };
    if (mode === "off" || mode === "flexible") return httpRequest(options);
    const ca = this.#cloudflare.originCa.certificate;
    return httpsRequest({ ...options, servername: headers.host, ca, rejectUnauthorized: mode === "strict" });
  }

  #request(request: IncomingMessage, response: ServerResponse, ssl: boolean): void {
    const verdict = this.#judge(request, ssl);
    if ("status" in verdict) return void response.writeHead(verdict.status, verdict.headers).end();
    const call = this.#callOrigin(request, verdict);
    call.on("response", async (reply) => {
      if (!verdict.analytics || !reply.headers["content-type"]?.startsWith("text/html"))
        return relayReply(reply, response);
      const { "content-length": _, ...headers } = reply.headers;
      response.writeHead(reply.statusCode ?? 520, headers).end((await text(reply).catch(String)) + BEACON);
    });
    call.on("error", (error) =>
      response.headersSent ? response.destroy() : response.writeHead(522).end(error.message),
    );
    request.pipe(call);
  }

  #upgrade(request: IncomingMessage, visitor: Duplex, ssl: boolean): void {
    const refuse = (status = 520, headers = {}): void =>
      void visitor.end(`HTTP/1.1 ${status} Refused\r\n${headerLines(headers)}\r\n`);
    visitor.on("error", () => {});
    const verdict = this.#judge(request, ssl);
    if ("status" in verdict) return void refuse(verdict.status, verdict.headers);
    const call = this.#callOrigin(request, verdict);
    call.on("response", (reply) => refuse(reply.resume().statusCode)).on("error", () => refuse(522));
    call.on("upgrade", (reply, origin, head) => {
      // Cloudflare drops a connection that has been idle for about this long.
      origin.setTimeout(ORIGIN_DEADLINE_MS, () => origin.destroy());
      relaySocket(visitor, reply, origin, head);
    });
    call.end();
  }
}
