import { LINE_BYTES } from "../contract/chat.ts";

/** Without what could end a line, start a CTCP request, colour the text or reverse its direction. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu, " ").trim();
}

/** Cuts printable text into IRC lines between words. Only a word longer than a whole line is cut inside. */
export function wrap(text: string, limit: number = LINE_BYTES): string[] {
  const lines: string[] = [];
  let line = "";
  const add = (piece: string, joint: string): void => {
    if (line && Buffer.byteLength(line + joint + piece) > limit) {
      lines.push(line);
      line = "";
    }
    line += line ? joint + piece : piece;
  };
  for (const word of printable(text).split(/ +/)) {
    if (Buffer.byteLength(word) <= limit) add(word, " ");
    else for (const [index, character] of [...word].entries()) add(character, index === 0 ? " " : "");
  }
  return line ? [...lines, line] : lines;
}

/** At most so many UTF-16 units, with a mark where it was cut, and never half a character. */
export function clip(text: string, limit: number): string {
  return (text.length > limit ? `${text.slice(0, limit - 1).replace(/\p{Cs}$/u, "")}…` : text).toWellFormed();
}
