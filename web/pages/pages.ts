/** Every file that depends on the repositories, for the edge, the demo and `doorman site` alike. */
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { catalogFile, recoverCatalog } from "../../agent/indexer/catalog.ts";
import { llmsText, resumeJson, sitemap } from "./data.ts";
import { type Edition, renderPage } from "./edition.ts";
import { homePage } from "./home.ts";
import { projectPage } from "./project.ts";
import { listProjects, type Work } from "./projects.ts";

export const NO_WORK: Work = { mirrors: [], contributions: [] };

/** nginx's configuration names the same paths. */
export function renderPages(edition: Edition, work: Work): Record<string, string> {
  // A name becomes a folder. Facts that were not searched for secrets, as during an upgrade, wait for the next refresh.
  const mirrors = work.mirrors.filter(({ name, facts }) => /^\w[\w.-]*$/.test(name) && facts.secrets);
  const listed = listProjects(edition.profile.projects, mirrors);
  const pages = [
    homePage(edition, listed, { ...work, mirrors }),
    ...mirrors.flatMap((mirror) => {
      const one = listed.find((other) => other.mirror === mirror);
      return one ? projectPage(edition, one, mirror) : [];
    }),
  ];
  const paths = pages.map(({ path }) => path);
  return {
    ...Object.fromEntries(pages.map((page) => [`${page.path}index.html`, renderPage(edition, page)])),
    "resume.json": resumeJson(edition, listed),
    "llms.txt": llmsText(edition, listed, work),
    ...(edition.url && { "sitemap.xml": sitemap(edition, paths) }),
  };
}

/** The site in each of its forms. The retired one is kept ready, since nothing runs once it is needed. */
export interface Editions {
  /** Names what they hold, so that pages are never served with another release's script and style. */
  id: string;
  live: Edition;
  retired: Edition;
}

/** Replaces each page in one move, and then takes away all else, such as the page of a repository that was withdrawn. */
export function publishPages({ id, live, retired }: Editions, mirrors: string, folder: string): void {
  // Retiring deletes the mirrors. The pages that it left are better than none, until the first refresh.
  if (!existsSync(catalogFile(mirrors))) return;
  const work = recoverCatalog(mirrors);
  const wanted = Object.entries({ live, retired }).flatMap(([form, edition]) =>
    Object.entries(renderPages(edition, work)).map(([path, text]) => ({ path: join(id, form, path), text })),
  );
  for (const { path, text } of wanted) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, "partial"), text, { flush: true });
    renameSync(join(folder, "partial"), join(folder, path));
  }
  for (const found of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (!wanted.some(({ path }) => `${path}/`.startsWith(`${found}/`)))
      rmSync(join(folder, found), { recursive: true, force: true });
  }
}
