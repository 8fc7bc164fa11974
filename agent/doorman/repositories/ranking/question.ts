import { identifiersOf, pairsOf, termsOf, wordsOfIdentifier } from "../terms.ts";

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
