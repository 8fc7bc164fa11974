import { chmod, mkdir, mkdtemp, readdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { explain } from "../../contract/log.ts";
import type { Repository } from "../../profile/profile.ts";
import { cloneBundle } from "./bundle.ts";
import { type Catalog, catalogFile, type Mirror, readCatalog } from "./catalog.ts";
import { computeFacts } from "./facts/facts.ts";
import { git, headOf } from "./git.ts";
import { buildIndex } from "./search-index.ts";

async function clone({ kind, location }: Repository, gitDir: string): Promise<void> {
  if (kind === "bundle") return cloneBundle(location, gitDir);
  const url = kind === "local" ? pathToFileURL(location).href : location;
  await git(["clone", "-q", "--bare", "--depth=1", "--single-branch", "--no-tags", "--template=", "--", url, gitDir]);
}

async function mirror(repository: Repository, folder: string): Promise<Mirror> {
  const copy = join(await mkdtemp(join(folder, "copy-")), "git");
  await clone(repository, copy);
  const snapshot = await headOf(copy);
  const indexFile = join(dirname(copy), "index");
  await writeFile(indexFile, await buildIndex(snapshot));
  // mkdtemp's folder is private, and the doorman is another user.
  await chmod(dirname(copy), 0o755);
  const { name, webUrl } = repository;
  return { ...snapshot, name, webUrl, indexFile, facts: await computeFacts(snapshot) };
}

/** Brings every mirror up to date. One that fails keeps its last good copy, and does not stop the others. */
export async function refreshMirrors(repositories: Repository[], folder: string): Promise<Catalog> {
  await mkdir(folder, { recursive: true });
  const before = readCatalog(folder).mirrors;
  const catalog: Catalog = { mirrors: [], problems: [] };
  for (const repository of repositories) {
    try {
      catalog.mirrors.push(await mirror(repository, folder));
    } catch (error) {
      catalog.mirrors.push(...before.filter(({ name }) => name === repository.name));
      catalog.problems.push(`Could not mirror ${repository.name} from ${repository.location}: ${explain(error)}`);
    }
  }
  await writeFile(`${catalogFile(folder)}.new`, JSON.stringify(catalog), { flush: true });
  await rename(`${catalogFile(folder)}.new`, catalogFile(folder));

  // The copies just replaced stay for one more round, because an answer in progress may be reading them.
  const inUse = new Set([...before, ...catalog.mirrors].map(({ indexFile }) => dirname(indexFile)));
  for (const name of await readdir(folder)) {
    if (name.startsWith("copy-") && !inUse.has(join(folder, name))) await rm(join(folder, name), { recursive: true });
  }
  return catalog;
}
