import { recogniserFor } from "./definitions.ts";

/** A definition with the comment above it, a section of a page, or a further piece of a long one. */
export interface Passage {
  /** Lines counted from 0, without `to`. */
  from: number;
  to: number;
  /** The name that is defined here. */
  defines?: string;
  /** The definitions that it lies in, outermost first. */
  within: string[];
}

const MAX_LINES = 24;
/** Of a longer comment only the end stays with the definition, so that some of the body fits too. */
const MAX_PREAMBLE = 12;
const MAX_DEPTH = 3;

const PREAMBLE = /^\s*(?:@|#|\/\/|\/?\*|--|\[\w.*\]$)/;
const HEADING = /^#{1,4} /;
/** A line that can end a definition by its indentation: no bracket, comment or directive. */
const STATEMENT_START = /^\s*[A-Za-z_]/;

/** Cuts a file into passages that cover it and do not overlap. */
export function passagesOf(path: string, lines: string[]): Passage[] {
  const recognise = recogniserFor(path);
  const isMarkdown = /\.mdx?$/i.test(path);
  const passages: Passage[] = [];
  const open: { name: string; indent: number }[] = [];
  let current: Passage = { from: 0, to: 0, within: [] };
  let lastDefinition = -1;
  const cut = (at: number, defines?: string): void => {
    if (at > current.from) passages.push({ ...current, to: at });
    current = { from: at, to: at, defines, within: open.slice(-MAX_DEPTH).map(({ name }) => name) };
  };

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as string;
    const name = recognise?.(line, lines[at + 1] ?? "");
    if (name || (open.length > 0 && STATEMENT_START.test(line))) {
      const indent = line.search(/\S/);
      while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    }
    if (name) {
      let from = at;
      while (from > Math.max(lastDefinition + 1, at - MAX_PREAMBLE) && PREAMBLE.test(lines[from - 1] ?? "")) from--;
      const previous = passages.at(-1);
      if (previous && from < previous.to) previous.to = from;
      cut(from, name);
      open.push({ name, indent: line.search(/\S/) });
      lastDefinition = at;
    } else if (at - current.from >= MAX_LINES || (isMarkdown && HEADING.test(line))) cut(at);
  }
  cut(lines.length);
  return passages;
}
