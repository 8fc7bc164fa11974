/** The owner's terminal, which nothing from a box or a visitor may drive. */
import type { Readable, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { printable } from "../../agent/irc/text.ts";

/** Keeps lines and tabs. Drops what could move the cursor, set a title, reach the clipboard or reverse the text. */
export function harmless(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "");
}

export function copyHarmlessly(from: Readable, to: Writable): Promise<void> {
  async function* filter(texts: AsyncIterable<string>): AsyncGenerator<string> {
    for await (const text of texts) yield harmless(text);
  }
  return pipeline(from.setEncoding("utf8"), filter, to, { end: false });
}

/** Says what is going on, in a line that the next call replaces. A pipe and cron get none of it. */
export function progress(text: string): void {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === "dumb") return;
  stderr.cursorTo(0);
  stderr.clearLine(0);
  stderr.write(printable(text).slice(0, (stderr.columns || 80) - 1));
}

export async function withProgress<T>(text: string, work: Promise<T>): Promise<T> {
  progress(text);
  return work.finally(() => progress(""));
}
