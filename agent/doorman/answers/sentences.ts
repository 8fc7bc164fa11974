const FENCE = /^\s*(```|~~~)/;
/** It takes the next sentence's first character to know that one has ended. */
const END = /[.!?]["'”’)\]*_]*\s+(?=[^\p{Ll}\d\s])|[。！？](?=.)/gu;
const NOT_AN_END = /(?:^\s*\d+|\b(?:e\.g|i\.e|vs|cf|approx|Dr|Mr|Ms|Mrs|Prof|St|Inc|Jr)|(?<![\w./])\p{Lu})$/u;

export interface Piece {
  text: string;
  /** A line of a fenced block, in which nothing is Markdown. */
  isCode: boolean;
}

/** Cuts a stream of text into sentences, the same ones wherever the stream itself is cut. */
export class Sentences {
  #pending = "";
  #inCode = false;

  push(text: string): Piece[] {
    const lines = (this.#pending + text).split("\n");
    this.#pending = lines.pop() ?? "";
    const pieces = lines.flatMap((line) => this.#wholeLine(line));
    if (this.#inCode || FENCE.test(this.#pending)) return pieces;
    const sentences = split(this.#pending);
    this.#pending = sentences.pop() ?? "";
    return [...pieces, ...sentences.map((text) => ({ text, isCode: false }))];
  }

  /** For a reply that is known to be complete. */
  end(): Piece[] {
    return this.push("\n");
  }

  #wholeLine(line: string): Piece[] {
    if (FENCE.test(line)) {
      this.#inCode = !this.#inCode;
      return [];
    }
    return (this.#inCode ? [line] : split(line)).map((text) => ({ text, isCode: this.#inCode }));
  }
}

function split(line: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const { index, 0: end } of line.matchAll(END)) {
    const sentence = line.slice(start, index);
    const inCodeSpan = sentence.split("`").length % 2 === 0;
    if (inCodeSpan || (end.startsWith(".") && NOT_AN_END.test(sentence))) continue;
    sentences.push(sentence + end);
    start = index + end.length;
  }
  return [...sentences, line.slice(start)];
}
