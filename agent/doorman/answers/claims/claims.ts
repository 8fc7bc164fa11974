/** Finds the links, addresses, phone numbers, paths and figures in a sentence that nothing shown accounts for. */
import type { Evidence } from "../evidence.ts";
import { REFERENCE } from "../references.ts";
import { contactRules } from "./contacts.ts";
import { figureRules } from "./figures.ts";
import { lineRule, pathRule } from "./paths.ts";

/** `sentence` is without its references, which are checked by themselves. */
export function unfoundedClaims(sentence: string, evidence: Evidence): string[] {
  // Full-width digits and invisible characters would hide a claim from the patterns, but not from the reader.
  const prose = sentence.normalize("NFKC").replace(/\p{Cf}/gu, "");
  // The line numbers of a reference are no figures.
  const labels = new Set(evidence.places.map(({ label }) => label));
  const withoutLines = (written: string, path: string): string => (labels.has(path) ? path : written);
  const shown = `${evidence.text.owner}\n${evidence.text.code}`.normalize("NFKC").replace(REFERENCE, withoutLines);
  const rules = [
    lineRule(evidence),
    ...contactRules(prose, shown, evidence),
    pathRule(shown),
    ...figureRules(prose, shown, evidence.text.visitor),
  ];

  const unfounded: string[] = [];
  let rest = prose;
  // What one rule has judged is hidden from the later ones.
  for (const [pattern, isFounded] of rules) {
    rest = rest.replace(pattern, (match, ...groups) => {
      const verdict = isFounded(match, ...groups);
      if (verdict === false) unfounded.push(match);
      return verdict === undefined ? match : " ";
    });
  }
  return unfounded;
}
