/** The kinds of value that settings share. Each also takes its value as text. */
import { z } from "zod";

export const text = z.string({ error: ({ input }) => (input === undefined ? "is not set" : "must be text") }).trim();
export const url = text
  .pipe(z.url({ protocol: /^https?$/, error: "must be a URL" }))
  .transform((url) => url.replace(/\/+$/, ""));
export const flag = z.union([z.boolean(), text.pipe(z.stringbool())], "must be true or false");

export function number(pattern: RegExp, message: string) {
  return z
    .union([z.number().transform(String), text], message)
    .pipe(z.string().regex(pattern, message))
    .transform((given) => Number(given.replace("$", "")));
}

export function json<T extends z.ZodType>(schema: T) {
  const parse = (given: string, context: z.RefinementCtx): unknown => {
    try {
      return JSON.parse(given);
    } catch {
      context.addIssue("is not valid JSON");
      return z.NEVER;
    }
  };
  return z.preprocess(
    (given: z.input<T> | string, context) =>
      typeof given === "string" && /^\s*[[{]/.test(given) ? parse(given, context) : given,
    schema,
  );
}

export function whole(least: number, most: number) {
  const message = `must be a whole number from ${least} to ${most}`;
  return number(/^\d+$/, message).refine((value) => least <= value && value <= most, message);
}
