import { unfoundedClaims } from "./claims/claims.ts";
import { isOwnersLink, LINK } from "./claims/contacts.ts";
import { type Evidence, referenceTo } from "./evidence.ts";
import { type Resolved, resolveReferences } from "./references.ts";

/** A link in brackets only adds to its sentence, which can do without it. */
const ASIDE = new RegExp(String.raw` \((${LINK.source})\)`, "gi");

/** Repairs what can be, and lists what cannot. This proves that the evidence exists, not that the sentence follows. */
export function check(sentence: string, evidence: Evidence): Resolved {
  const dropped: string[] = [];
  const kept = sentence.replace(ASIDE, (aside, link: string) => {
    if (isOwnersLink(link, evidence)) return aside;
    dropped.push(`without ${link}`);
    return "";
  });
  const { text, cited, repairs, unfounded } = resolveReferences(kept, evidence);
  const judged = new Set([...cited.map(referenceTo), ...unfounded]);
  const longestFirst = [...judged].sort((a, b) => b.length - a.length);
  const prose = longestFirst.reduce((rest, reference) => rest.replaceAll(reference, " "), text);
  return {
    text,
    cited,
    repairs: [...dropped, ...repairs],
    unfounded: [...unfounded, ...unfoundedClaims(prose, evidence)],
  };
}
