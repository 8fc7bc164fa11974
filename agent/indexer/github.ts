/** GitHub's API without a token, which allows an address 60 requests an hour. One run makes at most 30, and one search. */
import { z } from "zod";
import type { Repository } from "../profile/profile.ts";
import { remoteRepository } from "../profile/repository.ts";
import { explain } from "../runtime/program.ts";
import type { Contribution } from "./catalog.ts";
import { quotable } from "./facts/text.ts";

export interface GitHub {
  apiUrl: string;
  user?: string | undefined;
}

const MAX_PAGES = 10;
/** Each costs one request, or two if the repository has moved. */
export const MAX_LOOKUPS = 10;
const TIMEOUT_MS = 15_000;
const HEADERS = {
  accept: "application/vnd.github+json",
  "user-agent": "doorman",
  "x-github-api-version": "2022-11-28",
};
const REMEDIES = { noUser: "Correct github in the profile.", later: "The next refresh tries again." };

const Listed = z.object({ clone_url: z.url(), description: z.string().nullish(), fork: z.boolean() });

function repositoryOf({ clone_url, description }: z.output<typeof Listed>): Repository {
  const line = description?.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return { ...remoteRepository(clone_url), description: line || undefined };
}

/** GitHub gave no answer this time, which says nothing about what was asked for. */
export class Outage extends Error {}

/** An error's message is a sentence or two for the owner, with the remedy. */
export async function get<T>(
  url: string,
  schema: z.ZodType<T>,
  remedies = REMEDIES,
): Promise<{ body: T; more: boolean }> {
  const unreachable = (error: unknown): never => {
    throw new Outage(`GitHub did not answer (${explain(error).replace(/\s+/g, " ")}). ${remedies.later}`);
  };
  const response = await fetch(url, { headers: HEADERS, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(unreachable);
  const { status, headers } = response;
  const body = await response.json().catch(() => undefined);
  if (status === 404) throw new Error(`GitHub has no such user. ${remedies.noUser}`);
  if (status === 422)
    throw new Error("GitHub does not let that user be searched for, as when their profile is private.");
  if (
    status === 429 ||
    (status === 403 && (headers.get("x-ratelimit-remaining") === "0" || headers.has("retry-after")))
  )
    throw new Outage(`GitHub's rate limit for this address is used up. ${remedies.later}`);
  if (!response.ok) throw new Outage(`GitHub answered with status ${status}. ${remedies.later}`);
  const { data, success } = schema.safeParse(body);
  if (!success) throw new Error("The answer was not GitHub's. If that goes on, check the setting githubApiUrl.");
  return { body: data, more: /rel="next"/.test(headers.get("link") ?? "") };
}

/** A user's public repositories without forks, the most recently pushed first. */
export async function repositoriesOf(apiUrl: string, user: string): Promise<Repository[]> {
  const found: Repository[] = [];
  for (let page = 1; page <= MAX_PAGES; page++) {
    const query = `type=owner&sort=pushed&direction=desc&per_page=100&page=${page}`;
    const { body, more } = await get(`${apiUrl}/users/${user}/repos?${query}`, z.array(Listed));
    found.push(...body.filter(({ fork }) => !fork).map(repositoryOf));
    if (!more) break;
  }
  return found;
}

/** A repository under its present name. */
export async function lookUp(apiUrl: string, ownerAndName: string): Promise<Repository> {
  return repositoryOf((await get(`${apiUrl}/repos/${ownerAndName}`, Listed)).body);
}

const Found = z.object({
  incomplete_results: z.boolean().optional(),
  items: z.array(
    z.object({
      title: z.string(),
      html_url: z.url({ protocol: /^https?$/ }),
      repository_url: z.url(),
      pull_request: z.object({ merged_at: z.string().nullish() }),
    }),
  ),
});

export const MAX_CONTRIBUTIONS = 100;

/** A user's newest pull requests that were merged elsewhere. Searches have an allowance of their own, 10 a minute. */
export async function mergedPullRequests(
  apiUrl: string,
  user: string,
): Promise<{ found: Contribution[]; partial: boolean }> {
  const q = `is:pr is:merged author:${user} -user:${user}`;
  const query = new URLSearchParams({ q, sort: "created", order: "desc", per_page: String(MAX_CONTRIBUTIONS) });
  const { body } = await get(`${apiUrl}/search/issues?${query}`, Found);
  const found = body.items.flatMap(({ title, html_url: url, repository_url, pull_request: { merged_at } }) => {
    const repository = repository_url.split("/").slice(-2).join("/");
    if (!merged_at || repository.toLowerCase().startsWith(`${user.toLowerCase()}/`)) return [];
    return [{ repository, title: quotable(title, 120), url, mergedOn: merged_at.slice(0, 10) }];
  });
  return { found, partial: body.incomplete_results ?? false };
}
