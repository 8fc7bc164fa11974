/** A cloud's HTTP API, for the little that no Pulumi resource can do. */
export class Api {
  #tokenSetting: string;
  #url: string;
  #token: string;

  constructor(tokenSetting: string, url: string, token: string) {
    this.#tokenSetting = tokenSetting;
    this.#url = url;
    this.#token = token;
  }

  /** Throws unless the status is a success, or the one that is allowed. */
  async call(method: string, path: string, { body, headers, allow }: Call = {}): Promise<Response> {
    const response = await fetch(`${this.#url}/${path}`, {
      method,
      headers: { authorization: `Bearer ${this.#token}`, "content-type": "application/json", ...headers },
      signal: AbortSignal.timeout(60_000),
      ...(body && { body: typeof body === "string" ? body : JSON.stringify(body) }),
    }).catch((cause) => {
      throw new Error(`Could not reach ${this.#url}`, { cause });
    });
    if (response.ok || response.status === allow) return response;
    const answer = `${method} ${path} was answered ${response.status}: ${(await response.text()).slice(0, 300)}`;
    const refused = response.status === 401 || response.status === 403;
    throw refused
      ? new Refused(`${this.#tokenSetting} has expired or lacks a permission. ${answer}`)
      : new Error(answer);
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
