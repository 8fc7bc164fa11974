import { type IncomingMessage, request as overHttp } from "node:http";
import { request as overHttps } from "node:https";

/** Follows no redirect. The built-in fetch would cost each agent about 14 MB, most of it for its WebAssembly parser. */
export function post(
  url: string,
  headers: Record<string, string>,
  body: string,
  signal?: AbortSignal,
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const options = { method: "POST", headers: { "content-type": "application/json", ...headers }, signal };
    (url.startsWith("https:") ? overHttps : overHttp)(url, options, resolve).on("error", reject).end(body);
  });
}
