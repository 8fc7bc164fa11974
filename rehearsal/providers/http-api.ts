import { createServer, type Server } from "node:http";
import { text } from "node:stream/consumers";
import { explain } from "../../agent/runtime/program.ts";

/** Takes the groups of its pattern. It throws to refuse, and a code such as "(not_found)" sets the status. */
export type Route = (groups: string[], query: URLSearchParams, body: unknown) => unknown;

const STATUSES = { not_found: 404, token_readonly: 403, invalid_input: 422 };
const HICCUPS = { conflict: 409, rate_limit_exceeded: 429, bad_gateway: 502, timeout: 504 };
export type Hiccup = keyof typeof HICCUPS;

/** Routes are patterns such as "GET /v1/servers/(\\d+)". Any other call is a mistake, and must not pass for a 404. */
export function httpApi(token: string, routes: Record<string, Route>, hiccups: Hiccup[] = []): Server {
  return createServer(async (request, response) => {
    const answer = (status: number, body: unknown): void => void response.writeHead(status).end(JSON.stringify(body));
    if (request.headers.authorization !== `Bearer ${token}`) return answer(401, { error: "unable to authenticate" });
    const code = hiccups.shift();
    if (code) return answer(HICCUPS[code], { error: { code, message: "Try again." } });
    const { pathname, searchParams } = new URL(request.url ?? "", "http://api");
    for (const [pattern, route] of Object.entries(routes)) {
      const groups = new RegExp(`^${pattern}$`).exec(`${request.method} ${pathname}`)?.slice(1);
      if (!groups) continue;
      try {
        return answer(200, (await route(groups, searchParams, JSON.parse((await text(request)) || "null"))) ?? {});
      } catch (error) {
        const status = Object.entries(STATUSES).find(([code]) => explain(error).includes(`(${code})`))?.[1];
        return answer(status ?? 409, { error: explain(error) });
      }
    }
    answer(501, { error: `There is no stand-in for ${request.method} ${pathname}.` });
  });
}
