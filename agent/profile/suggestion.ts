import { Contact, ProjectEntry, profileFile, RepositoryEntry } from "./schema.ts";

/** Other words that people use for a key. */
const SYNONYMS: Record<string, string[]> = {
  repos: ["repositories", "repository"],
  headline: ["title", "label", "tagline"],
  summary: ["description"],
  timeZone: ["tz"],
  github: ["githubuser", "githubusername", "user", "username"],
  phone: ["tel", "telephone", "mobile"],
  links: ["website", "url", "linkedin"],
  source: ["path", "repo"],
  url: ["link", "website"],
};

/** How many letters must be added, dropped or changed to make one word of the other. */
function distance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let line = 0; line < a.length; line++) {
    const next = [line + 1];
    for (let column = 0; column < b.length; column++) {
      const [diagonal = 0, above = 0] = row.slice(column);
      next.push(Math.min(diagonal + Number(a[line] !== b[column]), above + 1, (next[column] ?? 0) + 1));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

function closest(key: string, known: string[]): string | undefined {
  const typed = key.toLowerCase().replace(/[-_ ]/g, "");
  const gap = (candidate: string): number =>
    SYNONYMS[candidate]?.includes(typed) ? 0 : distance(typed, candidate.toLowerCase());
  return known.filter((candidate) => gap(candidate) <= 2).sort((a, b) => gap(a) - gap(b))[0];
}

/** What to write instead of an unknown key, which stands in `section` or else at the top. */
export function suggestionFor(key: string, section: PropertyKey | undefined): string {
  const top = Object.keys(profileFile(".").shape);
  const inner = { contact: Contact, repos: RepositoryEntry, projects: ProjectEntry }[String(section)];
  const known = inner ? Object.keys(inner.shape) : top;
  const meant = closest(key, known);
  if (meant) return `Did you mean ${meant}?`;
  if (inner && top.includes(key)) return "It belongs at the top, without indentation.";
  const detail = !inner && closest(key, Object.keys(Contact.shape));
  return detail ? `Did you mean ${detail}, indented under contact?` : `The keys here are ${known.join(", ")}.`;
}
