import type { Line } from "irc-framework";
import { CODE_TAG, LINES_TAG } from "../../contract/chat.ts";
import { explain, log } from "../../contract/log.ts";
import type { Link, Tags } from "../../irc/link.ts";
import { clip } from "../../irc/text.ts";
import type { Cited } from "../answers/evidence.ts";
import { gitBytes } from "../repositories/git.ts";
import { linesOf } from "../repositories/place.ts";
import type { Visitor } from "./visitor.ts";

const MAX_WAITING = 20;
const MAX_LINES = 40;
const LINE_CHARACTERS = 200;
/** Within the 4,094 bytes of tags that Ergo relays. */
const REPLY_BYTES = 3900;

function bytesInTag(value: string): number {
  return Buffer.byteLength(value.replace(/[ ;\\\n]/g, "__"));
}

async function read({ mirror, path, startLine, endLine }: Cited, room: number): Promise<string> {
  const file = await gitBytes(["--git-dir", mirror.gitDir, "cat-file", "blob", `${mirror.commit}:${path}`]);
  const lines = linesOf(new TextDecoder().decode(file))
    .slice(startLine - 1, Math.min(endLine, startLine - 1 + MAX_LINES))
    .map((line) => clip(line, LINE_CHARACTERS).replace(/(?!\t)[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, " "));
  while (lines.length > 0 && bytesInTag(lines.join("\n")) > room) lines.pop();
  return lines.join("\n");
}

/** Shows visitors the lines that were cited to them. It calls no model, and runs one git at a time for all of them. */
export class CitedLines {
  #queue: Promise<void> = Promise.resolve();
  #waiting = 0;

  show(link: Link, { nick, tags }: Line, visitor: Visitor | undefined): void {
    const reference = tags[LINES_TAG] ?? "";
    const reply = (code: Tags = {}): void => link.send("TAGMSG", [nick], { [LINES_TAG]: reference, ...code });
    const place =
      visitor?.inPrivate.memory.citations.find(reference) ?? visitor?.inLobby.memory.citations.find(reference);
    if (!place || this.#waiting >= MAX_WAITING) {
      reply();
      return;
    }
    this.#waiting++;
    this.#queue = this.#queue.then(async () => {
      try {
        reply({ [CODE_TAG]: await read(place, REPLY_BYTES - bytesInTag(reference)) });
      } catch (error) {
        // The mirror job has since replaced that commit's copy.
        log(`Could not show ${reference}: ${explain(error)}`);
        reply();
      }
      this.#waiting--;
    });
  }
}
