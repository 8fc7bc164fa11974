/** Facts as sentences. The model is shown the same ones that a visitor gets without it. */
import { contactDetails, type Profile, type Project } from "../profile/profile.ts";
import type { Evidence } from "./evidence.ts";
import type { Mirror } from "./repositories/catalog.ts";

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function languageStatement({ name, facts }: Mirror): string {
  const shares = facts.languages.slice(0, 5).map((language) => `${language.name} (${language.percent}%)`);
  return shares.length > 0 ? `${name} is written in ${shares.join(", ")}.` : `${name} is in no language that I know.`;
}

export function testStatement(mirror: Mirror, evidence: Evidence): string {
  const { count, files, frameworks, examples } = mirror.facts.tests;
  if (count === null) return `I could not count the tests of ${mirror.name}: I found none in a framework that I know.`;
  const using = frameworks.length > 0 ? `, using ${frameworks.join(" and ")}` : "";
  const references = examples.map((place) => evidence.cite(mirror, place)).join(" and ");
  return `${mirror.name} declares ${counted(count, "test")} in ${counted(files, "file")}${using}. See ${references}.`;
}

export function ciStatement(mirror: Mirror, evidence: Evidence): string {
  const configs = mirror.facts.ci.slice(0, 2).map((config) => `${config.system} (${evidence.cite(mirror, config)})`);
  if (configs.length === 0) return `I found no CI configuration in ${mirror.name}.`;
  return `${mirror.name} is checked by ${configs.join(" and ")}.`;
}

export function projectStatement({ name, summary, url }: Project): string {
  return `${name}: ${summary}${url ? ` ${url}` : ""}`;
}

export function contactStatement(profile: Profile): string {
  const details = contactDetails(profile);
  if (details.length === 0) return `${profile.name} has given me no contact details.`;
  return `You can reach ${profile.name} at ${details.join(" or ")}`;
}
