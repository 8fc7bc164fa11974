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
