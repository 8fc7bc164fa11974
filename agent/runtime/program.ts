/** How each of our programs starts, and what it says when something is wrong. */
import { json } from "node:stream/consumers";

/** An error's message followed by those of its causes. `fetch` keeps the useful part in the cause. */
export function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const message = error instanceof AggregateError ? error.errors.map(explain).join("; ") : error.message;
  return error.cause ? `${message}: ${explain(error.cause)}` : message;
}

/** One journal entry, whatever line breaks a visitor or a repository put in the text. */
export function log(text: string): void {
  console.error(text.replace(/\p{Cc}+/gu, " "));
}

/** Something that the owner has to put right. The message lists every mistake found, and needs no stack trace. */
export class Mistakes extends Error {
  readonly list: string[];

  constructor(heading: string, list: string[]) {
    super([heading, ...list.map((mistake) => `  - ${mistake}`)].join("\n"));
    this.list = list;
  }
}

/** Runs a program with the JSON on its standard input, where no other process can read a secret in it. */
export function start<Config>(program: (config: Config) => unknown): void {
  json(process.stdin)
    .then((config) => program(config as Config))
    .catch((error) => {
      log(explain(error));
      process.exit(1);
    });
}
