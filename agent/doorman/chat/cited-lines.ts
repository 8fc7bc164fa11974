/** References on their way to a visitor, and back when one is opened. */
import { createHmac } from "node:crypto";
import { permalink } from "../../indexer/permalink.ts";
import { shownLines } from "../../indexer/shown.ts";
import { CITES_TAG, CODE_TAG, GOES_ON_TAG, LINE_BYTES, LINES_TAG } from "../../protocol/chat.ts";
import type { Link, Tags } from "../../runtime/irc.ts";
import { explain, log } from "../../runtime/program.ts";
import { clip, indentOf, wrap } from "../../runtime/text.ts";
import type { Dossier } from "../dossier.ts";
import { type Cited, placeOf, referenceTo } from "../references.ts";
import type { Said } from "../turn.ts";
import type { Room } from "./rooms.ts";

const MAX_WAITING = 20;
const MAX_LINES = 40;
const LINE_CHARACTERS = 200;
/** Within the 4,094 bytes of tags that Ergo relays. */
const TAG_BYTES = 3800;
/** In #lobby, a line starts with a nick. */
const PIECE_BYTES = LINE_BYTES - 34;

function bytesInTag(value: string): number {
  return Buffer.byteLength(value.replace(/[ ;\\\n]/g, "__"));
}

/** A visitor can open only lines that were cited. The seal proves that, so nothing is kept, and a restart loses nothing. */
export class CitedLines {
  #key: string;
  #queue: Promise<void> = Promise.resolve();
  #waiting = 0;

  constructor(key: string) {
    this.#key = key;
  }

  #seal(place: Cited): string {
    const sealed = `cited ${place.mirror.commit} ${referenceTo(place)}`;
    return createHmac("sha256", this.#key).update(sealed).digest("base64url").slice(0, 16);
  }

  /** The IRC lines of a paragraph, each with the tags that tell a browser which of its words are references. */
  linesOf({ text, tags, cited = [], passages = [] }: Said, withLinks: boolean): [string, Tags][] {
    const all = [
      ...cited.map((place) => [referenceTo(place), permalink(place.mirror, place) ?? "", this.#seal(place)] as const),
      ...passages.map((reference) => [reference, "", ""] as const),
    ];
    const links = withLinks ? new Set(all.map(([, link]) => link).filter(Boolean)) : [];
    let rest = [text, ...links].join(" ").replace(/ +/g, " ").trim();
    return wrap(rest, PIECE_BYTES - indentOf(text).length).map((piece, index) => {
      const joint = rest.startsWith(" ") ? " " : "";
      rest = rest.slice(joint.length + piece.length);
      const cites: Record<string, string[]> = {};
      for (const [reference, link, seal] of all) {
        if (piece.includes(reference) || (link && piece.includes(link))) cites[reference] = [link, seal];
        if (bytesInTag(JSON.stringify(cites)) > TAG_BYTES) delete cites[reference];
      }
      const citing = Object.keys(cites).length > 0 && { [CITES_TAG]: JSON.stringify(cites) };
      return [
        index === 0 ? indentOf(text) + piece : piece,
        { ...(index === 0 ? tags : { [GOES_ON_TAG]: joint ? "space" : "none" }), ...citing },
      ];
    });
  }

  /** It calls no model, and runs one git at a time for all visitors. */
  show(link: Link, room: Room, asked: string, dossier: Dossier): void {
    const [reference = "", seal] = asked.split(" ");
    const place = placeOf(reference, dossier.mirrors);
    const reply = (lines?: string[]): void => {
      const shown = lines?.map((line) => line.replace(/(?!\t)[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, " ")) ?? [];
      const isTooLong = (): boolean => bytesInTag(asked + shown.join("\n")) > TAG_BYTES;
      // Code is cut between lines, and the page says where it goes on. A passage is cut with a mark.
      while (shown.length > 0 && isTooLong()) {
        const last = shown.pop() ?? "";
        if (!place && last.length > 1) shown.push(clip(last, Math.floor(last.length * 0.9)));
      }
      const tags = { [LINES_TAG]: asked, ...(lines && { [CODE_TAG]: shown.join("\n") }) };
      room.send((channel) => link.send("TAGMSG", [channel], tags));
    };
    if (!place || seal !== this.#seal(place) || this.#waiting >= MAX_WAITING) {
      reply(dossier.passages.get(reference)?.split("\n"));
      return;
    }
    const { mirror, path, startLine, endLine } = place;
    this.#waiting++;
    this.#queue = this.#queue.then(async () => {
      const all = await shownLines(mirror, path).catch((error) =>
        log(`Could not show ${reference}: ${explain(error)}`),
      );
      const lines = all?.slice(startLine - 1, Math.min(endLine, startLine - 1 + MAX_LINES));
      reply(lines?.map((line) => clip(line, LINE_CHARACTERS)));
      this.#waiting--;
    });
  }
}
