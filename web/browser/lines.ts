/** IRC's line format, with IRCv3's tags and multi-line messages. */
import { LINE_BYTES, MULTILINE } from "../../agent/protocol/chat.ts";

export type Tags = Record<string, string | undefined>;

export interface Line {
  tags: Tags;
  /** Empty if the server itself speaks. */
  nick: string;
  command: string;
  params: string[];
}

export const CONTINUES_TAG = `${MULTILINE}-concat`;
/** Ergo takes 100 lines in one message, and long lines need some of those. */
const MAX_LINES = 70;
const LINE = /^(?:@([^ ]+) )?(?::(?:([^! ]+)!)?[^ ]+ )?([^ ]+)(.*?)(?: :(.*))?$/s;
const UNESCAPED: Tags = { ":": ";", s: " ", r: "\r", n: "\n" };
const ESCAPED: Tags = { ";": "\\:", " ": "\\s", "\\": "\\\\", "\n": "\\n" };

export function parse(text: string): Line {
  const [, written = "", nick = "", command = "", middle = "", trailing] = LINE.exec(text) ?? [];
  const tags: Tags = {};
  for (const [, name = "", value = ""] of written.matchAll(/([^;=]+)=?([^;]*)/g)) {
    tags[name] = value.replace(/\\(.?)/g, (_, mark: string) => UNESCAPED[mark] ?? mark);
  }
  return {
    tags,
    nick,
    command,
    params: [...middle.split(" ").slice(1), ...(trailing === undefined ? [] : [trailing])],
  };
}

export function tagged(tags: Record<string, string>, line: string): string {
  const written = Object.entries(tags).map(
    ([tag, value]) => `${tag}=${value.replace(/[; \\\n]/g, (mark) => ESCAPED[mark] as string)}`,
  );
  return `@${written.join(";")} ${line}`;
}

/** Cut after a space where there is one, for the sake of clients that show each piece as a line. */
function pieces(line: string): string[] {
  const found: string[] = [];
  for (let rest = line; rest; ) {
    const { read } = new TextEncoder().encodeInto(rest, new Uint8Array(LINE_BYTES));
    const end = (read < rest.length && rest.lastIndexOf(" ", read - 1) + 1) || read;
    found.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return found;
}

/** The lines that carry a text as one message, however long it is. Its tags belong on the first. */
export function message(target: string, text: string): [string, ...string[]] {
  const lines = text.split(/\s*\n/);
  const parts = (lines.length > MAX_LINES ? [lines.join(" ")] : lines).flatMap((line) =>
    pieces(line).map((piece, index) => `@batch=m${index ? `;${CONTINUES_TAG}` : ""} PRIVMSG ${target} :${piece}`),
  );
  return parts.length > 1 ? [`BATCH +m ${MULTILINE} ${target}`, ...parts, "BATCH -m"] : [`PRIVMSG ${target} :${text}`];
}
