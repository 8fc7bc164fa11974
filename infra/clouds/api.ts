import { setTimeout as sleep } from "node:timers/promises";

/** Too many calls, or a gateway that failed. */
const PASSING_STATUSES = [429, 502, 503, 504];
/** Hetzner's word for an object that changed during the call. */
const CONFLICT = /"code":\s*"conflict"/;
const PAUSES_MS = [250, 1000, 2000, 5000];

/** A cloud's HTTP API, for the little that no Pulumi resource can do. Each of our calls can safely be made twice. */
export class Api {
  #tokenSetting: string;
  #url: string;
  #token: () => string | Promise<string>;

  constructor(tokenSetting: string, url: string, token: string | (() => Promise<string>)) {
    this.#tokenSetting = tokenSetting;
    this.#url = url;
    this.#token = typeof token === "string" ? () => token : token;
  }

  /** Throws unless the status is a success, or the one that is allowed. A passing fault is waited out. */
  async call(method: string, path: string, { body, headers, allow }: Call = {}): Promise<Response> {
    const token = await this.#token();
    for (const pauses = [...PAUSES_MS]; ; await sleep(pauses.shift())) {
      const response = await fetch(`${this.#url}/${path}`, {
        method,
        headers: { ...(token && { authorization: `Bearer ${token}` }), "content-type": "application/json", ...headers },
        signal: AbortSignal.timeout(60_000),
        ...(body && { body: typeof body === "string" ? body : JSON.stringify(body) }),
      }).catch((cause) => {
        throw new Error(`Could not reach ${this.#url}`, { cause });
      });
      const { ok, status } = response;
      if (ok || status === allow) return response;
      const said = await response.text();
      if (pauses.length > 0 && (PASSING_STATUSES.includes(status) || CONFLICT.test(said))) continue;
      const answer = `${method} ${path} was answered ${status}: ${said.slice(0, 300)}`;
      throw status === 401 || status === 403
        ? new Refused(`${this.#tokenSetting} is wrong, has expired or lacks a permission. ${answer}`)
        : new Error(answer);
    }
  }

  async get<T>(path: string): Promise<T> {
    return (await (await this.call("GET", path)).json()) as T;
  }

  /** What is already gone counts as deleted. */
  async delete(path: string): Promise<void> {
    await this.call("DELETE", path, { allow: 404 });
  }
}

export class Refused extends Error {}

interface Call {
  body?: string | object;
  headers?: Record<string, string>;
  allow?: number;
}
