import type { Mirror } from "./catalog.ts";
import type { Place } from "./git.ts";
import { isNotebook } from "./notebook.ts";

/** GitHub and Gitea render these, and then have no lines to point at. */
const RENDERED = /\.(md|markdown|mdx|rst|adoc|org|csv|tsv|svg)$/i;

/** The lines' address at the commit, in the form of the host that has them. */
export function permalink(
  { webUrl, commit }: Pick<Mirror, "webUrl" | "commit">,
  { path, startLine, endLine }: Place,
): string | undefined {
  if (!webUrl) return undefined;
  const host = new URL(webUrl).hostname;
  // Chat clients end a link at a bracket or a quote, which encodeURIComponent leaves alone.
  const file = encodeURIComponent(path.toWellFormed())
    .replaceAll("%2F", "/")
    .replace(/[()'*!]/g, (character) => `%${character.charCodeAt(0).toString(16)}`);
  // A notebook's lines are counted through its cells, which no host can point at.
  const lines = (anchor: string): string => (isNotebook(path) ? "" : anchor);
  const to = (joint: string): string => (endLine > startLine ? joint + endLine : "");
  const asSource = (query: string): string => (RENDERED.test(path) ? query : "");
  if (/(^|\.)gitlab\./.test(host))
    return `${webUrl}/-/blob/${commit}/${file}${asSource("?plain=1")}${lines(`#L${startLine}${to("-")}`)}`;
  if (/(^|\.)(codeberg|gitea|forgejo)\./.test(host)) {
    return `${webUrl}/src/commit/${commit}/${file}${asSource("?display=source")}${lines(`#L${startLine}${to("-L")}`)}`;
  }
  if (host === "git.sr.ht")
    return `${webUrl}/tree/${commit}/item/${file}${asSource("?view-source")}${lines(`#L${startLine}${to("-")}`)}`;
  if (host === "bitbucket.org") return `${webUrl}/src/${commit}/${file}${lines(`#lines-${startLine}${to(":")}`)}`;
  return `${webUrl}/blob/${commit}/${file}${asSource("?plain=1")}${lines(`#L${startLine}${to("-L")}`)}`;
}
