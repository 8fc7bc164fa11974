/** GitHub on loopback, as someone without a token sees it: the repository API, and git over HTTP by real git. */
import { spawn } from "node:child_process";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { join } from "node:path";
import { createGunzip } from "node:zlib";
import { listen } from "../../scripts/processes.ts";

export interface Hosted {
  /** A working tree. One without is listed, and cannot be cloned. */
  folder?: string;
  pushedAt?: string;
  description?: string;
  stars?: number;
  fork?: boolean;
  private?: boolean;
  /** An earlier `owner/name`, which redirects here. */
  was?: string;
  /** What git is answered with instead, such as 451. */
  status?: number;
}

export interface PullRequest {
  /** As `owner/name`. */
  repository: string;
  author: string;
  title: string;
  mergedAt?: string;
}

const HOURLY_ALLOWANCE = 60;
const SEARCHES_A_MINUTE = 10;

export class GitHubStandIn {
  url = "";
  /** By `owner/name`. */
  readonly repositories = new Map<string, Hosted>();
  /** What users say of themselves, by login. */
  readonly users = new Map<string, { name?: string; bio?: string; blog?: string; email?: string }>();
  /** Oldest first. */
  readonly pullRequests: PullRequest[] = [];
  remaining = HOURLY_ALLOWANCE;
  searchesRemaining = SEARCHES_A_MINUTE;
  /** A search that takes GitHub too long gives what it has so far, here nothing. */
  searchTimesOut = false;
  state: "up" | "failing" | "silent" = "up";
  /** How many times git has asked for objects. */
  downloads = 0;
  bytesSent = 0;
  #server = createServer((request, response) => this.#answer(request, response));

  async start(): Promise<this> {
    this.url = `http://127.0.0.1:${await listen(this.#server, 0)}`;
    return this;
  }

  stop(): void {
    this.#server.close().closeAllConnections();
  }

  #answer(request: IncomingMessage, response: ServerResponse): void {
    if (this.state === "silent") return;
    const url = new URL(request.url ?? "", this.url);
    const [, name, service] = /^\/(.+?)(?:\.git)?(\/info\/refs|\/git-upload-pack)$/.exec(url.pathname) ?? [];
    if (this.state === "failing") response.writeHead(503).end("<h1>Unicorn!</h1>");
    else if (name && service) this.#git(name, service, url, request, response);
    else {
      const [status, body, headers] = this.#api(url, request);
      const limit = { "x-ratelimit-limit": HOURLY_ALLOWANCE, "x-ratelimit-remaining": this.remaining };
      response
        .writeHead(status, { "content-type": "application/json", ...limit, ...headers })
        .end(JSON.stringify(body));
    }
  }

  #find(name: string): [string, Hosted] | undefined {
    const visible = [...this.repositories].filter(([, hosted]) => !hosted.private);
    return (
      visible.find(([own]) => own.toLowerCase() === name.toLowerCase()) ?? visible.find(([, { was }]) => was === name)
    );
  }

  #shown([fullName, hosted]: [string, Hosted]) {
    return {
      name: fullName.split("/")[1],
      full_name: fullName,
      html_url: `${this.url}/${fullName}`,
      clone_url: `${this.url}/${fullName}.git`,
      description: hosted.description ?? null,
      stargazers_count: hosted.stars ?? 0,
      fork: hosted.fork ?? false,
      pushed_at: hosted.pushedAt ?? "2020-01-01T00:00:00Z",
    };
  }

  #api(url: URL, { headers, method }: IncomingMessage): [number, unknown, Record<string, string>?] {
    if (!headers["user-agent"]) return [403, { message: "Please make sure your request has a User-Agent header" }];
    if (headers.authorization) return [401, { message: "Bad credentials" }];
    if (method === "GET" && url.pathname === "/search/issues") return this.#search(url.searchParams);
    if (this.remaining === 0) return [403, { message: "API rate limit exceeded for 127.0.0.1." }];
    this.remaining--;
    const login = /^\/users\/([^/]+)$/.exec(url.pathname)?.[1]?.toLowerCase() ?? "";
    // What a user has left out is null, but for the blog.
    const blank = { login, html_url: `${this.url}/${login}`, name: null, bio: null, blog: "", email: null };
    if (method === "GET" && this.users.has(login)) return [200, { ...blank, ...this.users.get(login) }];
    const user = /^\/users\/([^/]+)\/repos$/.exec(url.pathname)?.[1]?.toLowerCase();
    const owned = [...this.repositories].filter(([name]) => name.toLowerCase().startsWith(`${user}/`));
    if (method === "GET" && user && (owned.length > 0 || this.users.has(user))) return this.#page(owned, url);
    const name = /^\/repos\/(.+)$/.exec(url.pathname)?.[1] ?? "";
    const found = this.#find(name);
    if (method !== "GET" || !found) return [404, { message: "Not Found" }];
    if (found[1].was !== name) return [200, this.#shown(found)];
    return [301, { message: "Moved Permanently" }, { location: `${this.url}/repos/${found[0]}` }];
  }

  #search(query: URLSearchParams): [number, unknown, Record<string, string>] {
    const refused = this.searchesRemaining === 0;
    if (!refused) this.searchesRemaining--;
    const limit = { "x-ratelimit-limit": `${SEARCHES_A_MINUTE}`, "x-ratelimit-remaining": `${this.searchesRemaining}` };
    if (refused) return [403, { message: "API rate limit exceeded for 127.0.0.1." }, limit];
    const terms = (query.get("q") ?? "").toLowerCase().split(" ");
    const termAfter = (prefix: string): string =>
      terms.find((term) => term.startsWith(prefix))?.slice(prefix.length) ?? "";
    const [author, notOwner] = [termAfter("author:"), termAfter("-user:")];
    const logins = [...this.users.keys(), ...[...this.repositories.keys()].map((name) => name.split("/")[0])];
    if (!terms.includes("is:pr"))
      return [422, { message: "Query must include 'is:issue' or 'is:pull-request'" }, limit];
    if (!logins.some((login) => login?.toLowerCase() === author)) return [422, { message: "Validation Failed" }, limit];
    const items = this.pullRequests.flatMap(({ repository, title, mergedAt = null, ...pull }, at) => {
      const isShown =
        !this.repositories.get(repository)?.private && !repository.toLowerCase().startsWith(`${notOwner}/`);
      if (!isShown || pull.author.toLowerCase() !== author || (terms.includes("is:merged") && !mergedAt)) return [];
      const html_url = `${this.url}/${repository}/pull/${at + 1}`;
      return [
        { title, html_url, repository_url: `${this.url}/repos/${repository}`, pull_request: { merged_at: mergedAt } },
      ];
    });
    if (query.get("sort") === "created" && query.get("order") !== "asc") items.reverse();
    const size = this.searchTimesOut ? 0 : Math.min(Number(query.get("per_page") ?? 30), 100);
    return [
      200,
      { total_count: items.length, incomplete_results: this.searchTimesOut, items: items.slice(0, size) },
      limit,
    ];
  }

  #page(owned: [string, Hosted][], url: URL): [number, unknown, Record<string, string>] {
    const query = url.searchParams;
    const key = query.get("sort") === "pushed" ? "pushed_at" : "full_name";
    const sign = (query.get("direction") ?? (key === "full_name" ? "asc" : "desc")) === "asc" ? 1 : -1;
    const all = owned.filter(([, hosted]) => !hosted.private).map((entry) => this.#shown(entry));
    all.sort((a, b) => sign * a[key].localeCompare(b[key]));
    const [size, page] = [Math.min(Number(query.get("per_page") ?? 30), 100), Number(query.get("page") ?? 1)];
    query.set("page", String(page + 1));
    const link: Record<string, string> = page * size < all.length ? { link: `<${url}>; rel="next"` } : {};
    return [200, all.slice((page - 1) * size, page * size), link];
  }

  #git(name: string, service: string, url: URL, request: IncomingMessage, response: ServerResponse): void {
    const [present, hosted] = this.#find(name) ?? [];
    if (hosted?.status) response.writeHead(hosted.status).end();
    // The same for a private repository as for none.
    else if (!hosted?.folder) response.writeHead(401, { "www-authenticate": 'Basic realm="GitHub"' }).end();
    else if (hosted.was === name)
      response.writeHead(301, { location: `${this.url}/${present}.git${service}${url.search}` }).end();
    else this.#uploadPack(join(hosted.folder, ".git"), service === "/info/refs", request, response);
  }

  #uploadPack(gitDir: string, advertise: boolean, request: IncomingMessage, response: ServerResponse): void {
    const args = ["-c", "uploadpack.allowFilter=true", "upload-pack", "--stateless-rpc"];
    const env = { PATH: process.env.PATH, GIT_PROTOCOL: String(request.headers["git-protocol"]) };
    const git = spawn("git", [...args, ...(advertise ? ["--advertise-refs"] : []), gitDir], { env });
    response.writeHead(200, {
      "content-type": `application/x-git-upload-pack-${advertise ? "advertisement" : "result"}`,
    });
    const body = request.headers["content-encoding"] === "gzip" ? request.pipe(createGunzip()) : request;
    body.on("data", (chunk: Buffer) => {
      if (chunk.includes("command=fetch")) this.downloads++;
    });
    body.pipe(git.stdin).on("error", () => {});
    git.stdout.on("data", ({ length }: Buffer) => (this.bytesSent += length)).pipe(response);
    response.on("close", () => git.kill());
  }
}
