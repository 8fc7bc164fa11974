const STOP_WORDS = new Set(
  `a about an and any are as at be been between by can could did do does for from has have he her hers him his how i
  if in into is it its me my of on or our she should show so such tell than that the their them then there these they
  this those to use used uses was we were what when where which while who why will with would you your`.split(/\s+/),
);

/** Enough stemming for "tested", "testing" and "tests" to meet. */
function stem(word: string): string {
  const singular = word.length > 3 ? word.replace(/ies$/, "y").replace(/(?<![su])s$/, "") : word;
  return singular.replace(/(?<=.{3})(ing|ed|e)$/, "").replace(/(?<=..)([^aeiouls])\1$/, "$1");
}

/** The words of one identifier, and the identifier as a whole if it has several. */
export function termsOfIdentifier(identifier: string): string[] {
  const words = identifier.match(/\p{Lu}+(?!\p{Ll})\d*|\p{Lu}?[\p{Ll}\p{Lo}]+\d*/gu) ?? [];
  const lower = words.map((word) => word.toLowerCase());
  const terms = lower.filter((word) => word.length > 1 && !STOP_WORDS.has(word)).map(stem);
  return lower.length > 1 ? [...terms, stem(lower.join(""))] : terms;
}

export function identifiersOf(text: string): string[] {
  return text.match(/[\w\u00c0-\u1fff\u3040-\ud7ff]{2,64}/g) ?? [];
}

export function termsOf(text: string): string[] {
  return identifiersOf(text).flatMap(termsOfIdentifier);
}
