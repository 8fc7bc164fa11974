/** How an answer points at its evidence: `path:lines` for code, `profile:…` for a passage and `git:…` for a history. */
import type { Mirror } from "../indexer/catalog.ts";
import type { Place } from "../indexer/git.ts";

/** What ends a path in a sentence, as the inside of a character class. A label has these percent-encoded. */
export const AROUND_PATH = String.raw`\s([\x60"'*<;|—“”‘’«（，、。：；`;
const NOT_IN_LABEL = new RegExp(String.raw`[${AROUND_PATH}\p{Cc}%:]`, "gu");

export interface Cited extends Place {
  mirror: Mirror;
  /** The path as a reference writes it. */
  label: string;
}

/** One word, which names the repository too if there are several. */
export function labelOf(mirrors: Mirror[], mirror: Mirror, path: string): string {
  return (mirrors.length > 1 ? `${mirror.name}/${path}` : path).replace(NOT_IN_LABEL, (character) =>
    Buffer.from(character).toString("hex").replace(/../g, "%$&"),
  );
}

export function decodeLabel(label: string): string {
  return label.replace(/(%[\da-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll("%", ""), "hex").toString());
}

export function referenceTo({ label, startLine, endLine }: Cited): string {
  return `${label}:${startLine}${endLine > startLine ? `-${endLine}` : ""}`;
}

/** The way back from `referenceTo`. */
export function placeOf(reference: string, mirrors: Mirror[]): Cited | undefined {
  const [, label = "", from, to = from] = /^(.+):(\d+)(?:-(\d+))?$/.exec(reference) ?? [];
  const [first, ...rest] = decodeLabel(label).split("/");
  const mirror = mirrors.length > 1 ? mirrors.find(({ name }) => name === first) : mirrors[0];
  const path = (mirrors.length > 1 ? rest : [first, ...rest]).join("/");
  return mirror && from ? { mirror, label, path, startLine: Number(from), endLine: Number(to) } : undefined;
}

export function historyReference({ name }: Mirror): string {
  return `git:${name}`;
}

/** The lines that may be cited, because they were shown or a fact rests on them. */
export class Places {
  readonly all: Cited[];
  #mirrors: Mirror[];

  constructor(mirrors: Mirror[], known: Cited[] = []) {
    this.#mirrors = mirrors;
    this.all = [...known];
  }

  /** Adds some, and gives the reference to them. */
  cite(mirror: Mirror, { path, startLine, endLine }: Place): string {
    const cited = { mirror, label: labelOf(this.#mirrors, mirror, path), path, startLine, endLine };
    this.all.push(cited);
    return referenceTo(cited);
  }
}
