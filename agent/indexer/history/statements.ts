/** A history as sentences. They say what git records, and no more. */
import type { History } from "./history.ts";

const SHOWN = 3;

function roleIn(name: string, history: History, owner: string): string {
  const { role, commits, botCommits, ownCommits, first, last } = history;
  if (role === "unknown") return `Git does not tell what part ${owner} had in ${name}.`;
  const count = (number: number): string => number.toLocaleString("en-US");
  const share = `${count(ownCommits)} of ${count(commits)} ${commits === 1 ? "commit" : "commits"}`;
  const bots = botCommits > 0 ? ` (bots made ${count(botCommits)})` : "";
  const when = !first ? "" : first === last ? `, on ${first}` : `, ${first} to ${last}`;
  return role === "contributor"
    ? `${owner} contributed to ${name}: ${share}${bots}${when}. Its tests and the rest are the project's.`
    : `${owner} is the ${role} of ${name}: ${share}${bots}${when}.`;
}

function workIn(name: string, { folders, languages }: History, owner: string): string | undefined {
  const list = (items: History["folders"], suffix: string): string => {
    const shown = items.slice(0, SHOWN).map(({ name, commits }) => `${name}${suffix} (${commits})`);
    return [...shown, ...(items.length > SHOWN ? [`${items.length - SHOWN} more`] : [])].join(", ");
  };
  const touched = [list(languages, ""), list(folders, "/")].filter(Boolean).join("; ");
  return touched ? `${owner}'s commits to ${name} touched ${touched}.` : undefined;
}

export function describeHistory(
  name: string,
  history: History,
  owner: string,
): { role: string; work?: string; latest?: string } {
  const work = workIn(name, history, owner);
  const commits = history.latest.slice(0, SHOWN).map(({ date, subject }) => `${date} "${subject}"`);
  return {
    role: roleIn(name, history, owner),
    ...(work && { work }),
    ...(commits.length > 0 && { latest: `${owner}'s latest in ${name}: ${commits.join("; ")}.` }),
  };
}
