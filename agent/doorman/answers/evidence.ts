import type { Mirror } from "../repositories/catalog.ts";
import type { Place } from "../repositories/place.ts";

/** What ends a path in a sentence, as the inside of a character class. A label has these percent-encoded. */
export const AROUND_PATH = String.raw`\s([\x60"'*<;—“”‘’（，、。：`;
const NOT_IN_LABEL = new RegExp(String.raw`[${AROUND_PATH}\p{Cc}%:]`, "gu");

export interface Cited extends Place {
  mirror: Mirror;
  /** The path as a reference writes it. */
  label: string;
}

/**
 * All that the model was shown for one answer, by who wrote it. Only the owner can vouch for a way to get in touch:
 * an address in a repository may be anyone's.
 */
export class Evidence {
  readonly places: Cited[] = [];
  readonly text = { owner: "", code: "", visitor: "" };
  #several: boolean;

  constructor(mirrors: Mirror[]) {
    this.#several = mirrors.length > 1;
  }

  /** One word, which names the repository too if there are several. */
  label(mirror: Mirror, path: string): string {
    return (this.#several ? `${mirror.name}/${path}` : path).replace(NOT_IN_LABEL, (character) =>
      Buffer.from(character).toString("hex").replace(/../g, "%$&"),
    );
  }

  reference(mirror: Mirror, place: Place): string {
    return referenceTo({ ...place, mirror, label: this.label(mirror, place.path) });
  }

  /** Records lines as shown, and gives the reference to them. */
  cite(mirror: Mirror, { path, startLine, endLine }: Place): string {
    const cited = { mirror, label: this.label(mirror, path), path, startLine, endLine };
    this.places.push(cited);
    return referenceTo(cited);
  }

  fromOwner(text: string): string {
    this.text.owner += `${text}\n`;
    return text;
  }

  /** A repository's text, or what was computed from it. */
  fromCode(text: string): string {
    this.text.code += `${text}\n`;
    return text;
  }

  fromVisitor(text: string): string {
    this.text.visitor += `${text}\n`;
    return text;
  }
}

export function referenceTo({ label, startLine, endLine }: Cited): string {
  return `${label}:${startLine}${endLine > startLine ? `-${endLine}` : ""}`;
}
