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

/** The maps give how much each entry matters, with 1 for an ordinary word. */
export interface Question {
  text: string;
  /** Stems. Small talk has none. */
  words: Map<string, number>;
  pairs: string[];
  /** Identifiers, modules and file names, spelled exactly. */
  names: Map<string, number>;
}

const MAX_LENGTH = 2000;
const MAX_WORDS = 64;
const MAX_NAMES = 16;

const MINOR_WORD = 0.3;
/** The first name is usually what the question is about, and later ones are its setting. */
const FIRST_NAME = 2;
/** "The links method" names a method, but "the base class" may only describe a class. */
const POSSIBLE_NAME = 0.5;

/** Words that frame a question about any code, and say little about which. */
const FRAMING = new Set(
  termsOf(`across affect approach architectural architecture behavior behaviour class code codebase concern design
  done during ensure function handle impact implement implementation implication interact library located logic
  maintain mechanism method module multiple project purpose rather relationship repository responsible role specific
  through versus within work`),
);

const SMALL_TALK = new Set(
  `afternoon again all am anybody anyone anything awesome bye cheers cool day doing else evening everyone fine going
  good goodbye got great haha hello help here hey hi hiya hmm howdy just know later like lol lot many meet more morning
  much nice night no nope not now oh ok okay please really see something sorry sounds sure thank thanks thx today too
  up very welcome well wow yeah yep yes yo`.split(/\s+/),
);

const CONTRACTION = /\b\w+n['’]t\b|(?<=\w)['’](?:s|d|m|re|ve|ll)\b/gi;
const KIND = /^ (class|method|function|module|property|attribute|decorator|fixture|type|struct|interface|trait)\b/;

function namesIn(text: string): Map<string, number> {
  const certain: string[] = [];
  const possible: string[] = [];
  for (const { 0: token, index } of text.matchAll(/\w+(?:(?:\.|::|\/)\w+)*/g)) {
    const [before, after] = [text.slice(0, index).trimEnd(), text.slice(index + token.length)];
    const isCapitalised = /^[A-Z]/.test(token) && /[^.?!]/.test(before.slice(-1));
    const isCode = /[_.:/]|[a-z]\d*[A-Z]|[A-Z]{2}[a-z]{2}/.test(token) || isCapitalised || /^[`(]/.test(after);
    const parts = [...token.split(/[.:/]+/), token.split("/").at(-1) ?? ""];
    const names = parts.filter((name) => wordsOfIdentifier(name).length > 0);
    if (isCode) certain.push(...names);
    else if (KIND.test(after)) possible.push(...names);
  }
  const weightOf = (name: string): number =>
    name === certain[0] ? FIRST_NAME : certain.includes(name) ? 1 : POSSIBLE_NAME;
  return new Map([...new Set([...certain, ...possible])].slice(0, MAX_NAMES).map((name) => [name, weightOf(name)]));
}

export function parseQuestion(whole: string): Question {
  const text = whole.slice(0, MAX_LENGTH).replace(CONTRACTION, "");
  const all = identifiersOf(text);
  const subject = new Set(all.filter((word) => !SMALL_TALK.has(word.toLowerCase())).flatMap(wordsOfIdentifier));
  const isSearch = subject.size > 0 || /`|\w\(/.test(text);
  const words = isSearch ? all.flatMap(wordsOfIdentifier).slice(0, MAX_WORDS) : [];
  return {
    text,
    words: new Map(words.map((word) => [word, subject.has(word) && !FRAMING.has(word) ? 1 : MINOR_WORD])),
    pairs: pairsOf(words),
    names: namesIn(text),
  };
}
