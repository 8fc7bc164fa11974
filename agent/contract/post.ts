import { type IncomingMessage, request as overHttp } from "node:http";
import { request as overHttps } from "node:https";

/**
 * Follows no redirect. `until` is a signal, or the milliseconds that the whole exchange may take. The built-in fetch
 * would cost each agent about 14 MB, and AbortSignal.timeout holds on to a finished call until its time is up.
 */
export function post(
  url: string,
  headers: Record<string, string>,
  body: string,
  until: number | AbortSignal | undefined,
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const signal = typeof until === "number" ? undefined : until;
    const options = { method: "POST", headers: { "content-type": "application/json", ...headers }, signal };
    const request = (url.startsWith("https:") ? overHttps : overHttp)(url, options, resolve);
    if (typeof until === "number") {
      const deadline = setTimeout(() => request.destroy(new Error("It took too long.")), until);
      request.once("close", () => clearTimeout(deadline));
    }
    request.on("error", reject).end(body);
  });
}
