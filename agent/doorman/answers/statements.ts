/** What is known, as sentences. The model is shown the same ones that a visitor gets without it. */
import { contactDetails, type Profile, type Project } from "../../profile/profile.ts";
import type { Mirror } from "../repositories/catalog.ts";
import { describe, type Topic } from "../repositories/facts/statements.ts";
import type { Evidence } from "./evidence.ts";

/** Records as shown only the topics that are asked for. */
export function factStatements(mirror: Mirror, evidence: Evidence, topics?: Topic[]): string[] {
  const places = new Map<string, () => void>();
  const statements = describe(mirror.name, mirror.facts, (place) => {
    const reference = evidence.reference(mirror, place);
    places.set(reference, () => evidence.cite(mirror, place));
    return reference;
  });
  const chosen = topics ? topics.flatMap((topic) => statements[topic] ?? []) : Object.values(statements);
  for (const [reference, record] of places) if (chosen.some((statement) => statement.includes(reference))) record();
  return chosen.map((statement) => evidence.fromCode(statement));
}

/** The owner wrote it, on GitHub. */
export function descriptionOf({ name, description }: Mirror): string[] {
  return description ? [`${name}: ${description}`] : [];
}

export function projectStatement({ name, summary, url }: Project): string {
  return `${name}: ${summary}${url ? ` ${url}` : ""}`;
}

export function contactStatement(profile: Profile): string {
  const details = contactDetails(profile);
  if (details.length === 0) return `${profile.name} has given me no contact details.`;
  return `You can reach ${profile.name} at ${details.join(" or ")}`;
}

export function declineStatement({ name }: Profile): string {
  return `Sorry, I can't do that: I only answer questions about ${name}'s work, and help you get in touch.`;
}

export function noteParagraphs({ notes }: Profile): string[] {
  return notes.flatMap(({ text }) => text.split(/\n\s*\n/)).map((paragraph) => paragraph.replace(/\s+/g, " ").trim());
}
