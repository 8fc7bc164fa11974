/** Which repositories to mirror: those that the profile lists, then those of its GitHub user. And that user's work elsewhere. */
import type { Repository } from "../profile/profile.ts";
import { identityOf } from "../profile/repository.ts";
import { explain } from "../runtime/program.ts";
import type { Catalog } from "./catalog.ts";
import {
  type GitHub,
  lookUp,
  MAX_CONTRIBUTIONS,
  MAX_LOOKUPS,
  mergedPullRequests,
  Outage,
  repositoriesOf,
} from "./github.ts";

/** Each one is named in every briefing, and searched for a question that names none. */
const MAX_DISCOVERED = 20;

export interface Source extends Repository {
  /** Found through the GitHub user, so the profile has no entry to correct. */
  discovered?: boolean;
  movedTo?: string | undefined;
}

function isSame(a: Repository, b: Repository): boolean {
  const addresses = ({ location, webUrl, movedTo }: Source): string[] =>
    [location, webUrl, movedTo].filter((address) => address !== undefined).map(identityOf);
  return addresses(a).some((address) => addresses(b).includes(address));
}

/** A listed repository keeps its name. A discovered one of the same name gets the user's in front. */
function combine(listed: Source[], found: Repository[], user: string): Source[] {
  const sources = [...listed];
  const isTaken = (name: string): boolean => sources.some((other) => other.name.toLowerCase() === name.toLowerCase());
  for (const repository of found) {
    if (sources.length - listed.length === MAX_DISCOVERED) break;
    if (sources.some((other) => isSame(other, repository))) continue;
    let { name } = repository;
    for (let n = 1; isTaken(name); n++) name = `${user}-${repository.name}${n > 1 ? `-${n}` : ""}`;
    sources.push({ ...repository, name, discovered: true });
  }
  return sources;
}

/** Adds descriptions and new addresses. Both are extras: git tells the owner when a repository cannot be had. */
function withDetails(listed: Repository[], found: Repository[], apiUrl: string): Promise<Source[]> {
  let lookUps = 0;
  const detail = async (repository: Repository): Promise<Source> => {
    const known = found.find((other) => isSame(other, repository));
    if (known) return { ...repository, description: known.description };
    const ownerAndName = /^https:\/\/github\.com\/(.+)/.exec(repository.location)?.[1];
    if (!ownerAndName || ++lookUps > MAX_LOOKUPS) return repository;
    const now = await lookUp(apiUrl, ownerAndName).catch(() => undefined);
    if (!now) return repository;
    return { ...repository, description: now.description, movedTo: isSame(now, repository) ? undefined : now.location };
  };
  return Promise.all(listed.map(detail));
}

export async function findSources(
  listed: Repository[],
  github: GitHub | undefined,
  last: Catalog["github"],
): Promise<{ sources: Source[]; problems: string[]; outage?: string | undefined; github?: Catalog["github"] }> {
  if (!github) return { sources: listed, problems: [] };
  const { apiUrl, user } = github;
  if (!user) return { sources: await withDetails(listed, [], apiUrl), problems: [] };

  const problems: string[] = [];
  /** The one problem that may pass by itself. */
  let outage: string | undefined;
  const before = last?.user.toLowerCase() === user.toLowerCase() ? last.repositories : [];
  const found = await repositoriesOf(apiUrl, user).catch((error) => {
    const kept = before.length > 0 ? ", so the last list stays" : "";
    const problem = `Could not list the repositories of ${user}${kept}. ${explain(error)}`;
    problems.push(problem);
    if (error instanceof Outage) outage = problem;
    return before;
  });
  const sources = combine(await withDetails(listed, found, apiUrl), found, user);
  if (found.length === 0 && problems.length === 0)
    problems.push(
      `${user} has no public repository on GitHub that is not a fork. List yours under repos in the profile.`,
    );
  // No entry in the profile could be removed to withdraw such a copy, so it is not kept.
  for (const gone of combine(listed, before, user)) {
    if (!gone.discovered || found.some((other) => isSame(other, gone))) continue;
    problems.push(
      `${gone.name} has been renamed, deleted or made private on GitHub, so its copy is withdrawn. It returns by itself if it is public under any name.`,
    );
  }
  return { sources, problems, outage, github: { user, repositories: found } };
}

/** The last list stays through an outage, and fills in for a search that GitHub gave up half way. */
export async function findContributions(
  github: GitHub | undefined,
  last: Pick<Catalog, "github" | "contributions">,
): Promise<Pick<Catalog, "contributions"> & { remark?: string }> {
  if (!github?.user) return { contributions: [] };
  const before = last.github?.user.toLowerCase() === github.user.toLowerCase() ? last.contributions : [];
  try {
    const { found, partial } = await mergedPullRequests(github.apiUrl, github.user);
    const missed = partial ? before.filter(({ url }) => !found.some((other) => other.url === url)) : [];
    const all = [...found, ...missed].sort((a, b) => b.mergedOn.localeCompare(a.mergedOn));
    return { contributions: all.slice(0, MAX_CONTRIBUTIONS) };
  } catch (error) {
    const remark = `Could not list the merged pull requests of ${github.user}. ${explain(error)}`;
    return { contributions: error instanceof Outage ? before : [], remark };
  }
}
