/** The values that profile.yaml and a résumé have in common, in the forms in which people type them. */
import { stripVTControlCharacters } from "node:util";
import { z } from "zod";

/** Text pasted from a terminal or an export brings characters that its writer never saw. */
export function visible(text: string): string {
  return stripVTControlCharacters(text).replace(/(?!\s)\p{Cc}|\u200b/gu, "");
}

export const text = z
  .string({ error: ({ input }) => (input === undefined ? "is missing" : "must be text; put it in quotes") })
  .overwrite(visible)
  .trim()
  .min(1, "is empty")
  .transform((value) => value.replace(/\s+/g, " ").normalize());

export const link = text
  .transform((value) => value.replace(/^(?=([a-z\d-]+\.)+[a-z]{2,}(\/|$))/i, "https://"))
  .pipe(z.url({ protocol: /^https?$/, error: "must be a full address that starts with https://" }));

export const email = text.transform((value) => value.replace(/^mailto:/i, "")).pipe(z.email("is not an email address"));

const GITHUB_USER = /^(?:@|(?:https?:\/\/)?(?:www\.)?github\.com\/(?:orgs\/)?)?([a-z\d][a-z\d-]{0,38})\/?(?:[?#].*)?$/i;

export const githubUser = text
  .transform((value) => GITHUB_USER.exec(value)?.[1])
  .pipe(z.string("must be a GitHub user, such as ada or https://github.com/ada; a repository belongs under repos"));

/** A key with nothing after it counts as left out. */
export function optional<T extends z.ZodType>(schema: T) {
  const isBlank = (value: unknown): boolean => value === null || (typeof value === "string" && !value.trim());
  return z.preprocess((value) => (isBlank(value) ? undefined : value), schema.optional());
}

/** One item needs no list around it, and a dash with nothing after it is no item. */
export function list<T extends z.ZodType>(item: T) {
  return z
    .preprocess((value) => (value ? [value].flat() : []), z.array(optional(item)))
    .transform((items) => items.filter((item) => item !== undefined) as z.output<T>[]);
}

export function shapeOf<Key extends string, T>(keys: readonly Key[], schemaFor: (key: Key) => T): Record<Key, T> {
  return Object.fromEntries(keys.map((key) => [key, schemaFor(key)])) as Record<Key, T>;
}

export function withoutBlanks<T extends object>(value: T): T {
  const isBlank = (given: unknown): boolean => (given ?? "") === "" || (Array.isArray(given) && given.length === 0);
  return Object.fromEntries(Object.entries(value).filter(([, given]) => !isBlank(given))) as T;
}
