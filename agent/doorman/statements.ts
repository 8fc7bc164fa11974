/** Facts as sentences. The model is shown the same ones that a visitor gets without it. */
import { contactDetails, type Profile, type Project } from "../profile/profile.ts";
import type { Evidence } from "./evidence.ts";
import type { Mirror } from "./repositories/catalog.ts";
import { describe, type Topic } from "./repositories/facts/statements.ts";

export function factStatements(mirror: Mirror, evidence: Evidence): Partial<Record<Topic, string>> {
  return describe(mirror.name, mirror.facts, (place) => evidence.cite(mirror, place));
}

export function projectStatement({ name, summary, url }: Project): string {
  return `${name}: ${summary}${url ? ` ${url}` : ""}`;
}

export function contactStatement(profile: Profile): string {
  const details = contactDetails(profile);
  if (details.length === 0) return `${profile.name} has given me no contact details.`;
  return `You can reach ${profile.name} at ${details.join(" or ")}`;
}
