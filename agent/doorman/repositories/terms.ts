const STOP_WORDS = new Set(
  `a about an and any are as at be been between by can could did do does for from has have he her hers him his how i
  if in into is it its me my of on or our she should show so such tell than that the their them then there these they
  this those to use used uses was we were what when where which while who why will with would you your`.split(/\s+/),
);

/** A question spells out what code abbreviates. */
const ABBREVIATIONS = `address:addr application:app argument:arg asynchronous:async attribute:attr authentication:auth
  authorization:auth command:cmd configuration:config connection:conn constructor:init context:ctx database:db
  dictionary:dict directory:dir documentation:doc environment:env error:err expression:expr initialization:init
  information:info message:msg package:pkg parameter:param reference:ref repository:repo specification:spec
  synchronization:sync temporary:tmp utility:util variable:var`;

/** Enough stemming for "validates", "validating", "validator" and "validation" to meet. */
function stem(word: string): string {
  if (word.length <= 3) return word;
  return word
    .replace(/ie[sd]$/, "y")
    .replace(/(?<![su])s$/, "")
    .replace(/(?<=.{3})(ing|ed)$|(?<=.{4})(er|(?<=[st])(or|ion))$|(?<=.{5})ment$/, "")
    .replace(/(?<=.{3})e$/, "")
    .replace(/(?<=.{3})i[sz](at)?$/, "iz")
    .replace(/(?<=.{3})ificat$/, "ify")
    .replace(/(?<=.{5})at$/, "")
    .replace(/(?<=..)([^aeiouls])\1$/, "$1");
}

const SHORT_FORMS = new Map(ABBREVIATIONS.split(/\s+/).map((pair) => pair.split(":").map(stem) as [string, string]));

/** The stems of an identifier's words, in order and without stop words. */
export function wordsOfIdentifier(identifier: string): string[] {
  const words = identifier.match(/\p{Lu}+(?!\p{Ll})\d*|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+\d*|^\d{3,4}$/gu) ?? [];
  return words
    .map((word) => word.toLowerCase())
    .filter((word) => word.length > 1 && !STOP_WORDS.has(word))
    .map(stem)
    .map((word) => SHORT_FORMS.get(word) ?? word);
}

/** Neighbours run together, so that "web sockets" meets both `openWebSocket` and `websocket`. */
export function pairsOf(words: string[]): string[] {
  return words.slice(1).map((word, at) => words[at] + word);
}

export function termsOfIdentifier(identifier: string): string[] {
  const words = wordsOfIdentifier(identifier);
  return [...words, ...pairsOf(words)];
}

export function identifiersOf(text: string): string[] {
  return text.match(/[\w\u00c0-\u1fff\u3040-\ud7ff]{2,64}/g) ?? [];
}

export function termsOf(text: string): string[] {
  return identifiersOf(text).flatMap(termsOfIdentifier);
}
