import { createHash, timingSafeEqual } from "node:crypto";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import type * as z from "zod/mini";
import type { Refusal } from "../protocol/gateway.ts";
import { explain, log } from "../runtime/program.ts";

export type Route = (request: IncomingMessage, response: ServerResponse) => Promise<void> | void;

const MAX_BODY_BYTES = 512 * 1024;
const MAX_DEPTH = 32;

/** An error that the edge may see. Any other is logged, and reaches it only as a 500. */
export class HttpError extends Error {
  readonly status: number;
  readonly refusal: Refusal | undefined;

  constructor(status: number, message: string, refusal?: Refusal) {
    super(message);
    this.status = status;
    this.refusal = refusal;
  }
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { "content-type": "application/json", "x-should-retry": "false" });
  response.end(JSON.stringify(body));
}

function isDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeperThan(depth - 1, inner));
}

export async function readText(request: IncomingMessage, maxBytes: number): Promise<string> {
  const length = Number(request.headers["content-length"]);
  if (Number.isNaN(length)) throw new HttpError(411, "The request must state its length.");
  if (length > maxBytes) throw new HttpError(413, `The request is larger than ${maxBytes} bytes.`);
  return text(request);
}

export async function readJson<T>(request: IncomingMessage, schema: z.ZodMiniType<T>): Promise<T> {
  const body = await readText(request, MAX_BODY_BYTES);
  let json: unknown;
  try {
    json = JSON.parse(body);
  } catch {
    throw new HttpError(400, "That is not JSON.");
  }
  if (isDeeperThan(MAX_DEPTH, json)) throw new HttpError(400, `That JSON is nested more than ${MAX_DEPTH} deep.`);
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  const places = error.issues.flatMap((issue) =>
    issue.code === "unrecognized_keys" ? issue.keys.map((key) => [...issue.path, key].join(".")) : issue.path.join("."),
  );
  throw new HttpError(400, `Missing, or not allowed in that form: ${places.slice(0, 5).join(", ")}`);
}

function presents(request: IncomingMessage, token: string): boolean {
  const digest = (value: string): Buffer => createHash("sha256").update(value).digest();
  const given = request.headers.authorization?.replace(/^Bearer /i, "") ?? String(request.headers["x-api-key"]);
  return timingSafeEqual(digest(given), digest(token));
}

/** The same routes, for callers who hold the token. */
export function guarded(token: string, routes: Record<string, Route>): Record<string, Route> {
  const guard =
    (route: Route): Route =>
    (request, response) => {
      if (!presents(request, token)) throw new HttpError(401, "That is not the right token.");
      return route(request, response);
    };
  return Object.fromEntries(Object.entries(routes).map(([key, route]) => [key, guard(route)]));
}

/** Serves routes, keyed like "POST /path". Errors take the Messages API's shape. */
export function serve(routes: Record<string, Route>): Server {
  return createServer(async (request, response) => {
    try {
      const route = routes[`${request.method} ${request.url}`];
      if (!route) throw new HttpError(404, "There is no such route.");
      await route(request, response);
    } catch (thrown) {
      if (!(thrown instanceof HttpError)) log(`${request.url}: ${explain(thrown)}`);
      if (response.headersSent) return void response.destroy();
      const { status, message, refusal } =
        thrown instanceof HttpError ? thrown : new HttpError(500, "See the office's log.");
      const type = status === 402 ? "billing_error" : status < 500 ? "invalid_request_error" : "api_error";
      sendJson(response, status, {
        type: "error",
        error: { type, message, details: refusal && { error_code: refusal } },
      });
    }
  });
}
