import { CITES_TAG } from "../../contract/chat.ts";
import type { Tags } from "../../irc/link.ts";
import { type Cited, referenceTo } from "./evidence.ts";
import { permalink } from "./permalink.ts";

const KEPT = 60;
/** Ergo refuses a line with more than 4,094 bytes of tags, and escaping can double their size. */
const TAG_BYTES = 2000;

/** The places lately cited in one conversation: the only lines that its visitor can ask to see. */
export class Citations {
  #places = new Map<string, Cited>();

  /** Gives the tags that tell a browser which words of the line are references. */
  add(cited: Cited[]): Tags {
    const links: Record<string, string> = {};
    for (const place of cited) {
      const reference = referenceTo(place);
      this.#places.delete(reference);
      this.#places.set(reference, place);
      links[reference] = permalink(place) ?? "";
      if (Buffer.byteLength(JSON.stringify(links)) > TAG_BYTES) delete links[reference];
    }
    for (const old of [...this.#places.keys()].slice(0, -KEPT)) this.#places.delete(old);
    return cited.length > 0 ? { [CITES_TAG]: JSON.stringify(links) } : {};
  }

  find(reference: string): Cited | undefined {
    return this.#places.get(reference);
  }
}
