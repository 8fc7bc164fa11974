/** The owner's terminal, which nothing from a box or a visitor may drive. */
import type { Readable, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { Place } from "../../agent/indexer/git.ts";
import { printable } from "../../agent/runtime/text.ts";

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

/** For `--json`. JSON leaves as they are some characters with which a stranger's text could steer a terminal. */
export function terminalJson(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, 2).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, escaped);
}

export function reference({ path, startLine, endLine }: Place): string {
  return `${path}:${startLine}${endLine > startLine ? `-${endLine}` : ""}`;
}

/** A repository's text must not steer the terminal. */
export function printLines(lines: string[]): void {
  console.log(lines.map((line) => line.replace(/(?!\t)\p{Cc}/gu, " ")).join("\n"));
}

export function printJson(value: unknown): void {
  console.log(terminalJson(value));
}
