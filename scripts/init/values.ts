/** What the owner types or points at, as values. No message repeats its input: a secret can land in the wrong place. */
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { z } from "zod";
import { Settings } from "../../infra/settings.ts";
import type { Parser } from "./conversation.ts";

export const SCHEMAS: Record<string, z.ZodType> = Settings.shape;

/** No shell expands the tilde in an answer, or after `file:`. */
export function pathOf(typed: string): string {
  return resolve(typed.trim().replace(/^~(?=\/|$)/, homedir()));
}

export function textIn(file: string | number): string {
  try {
    return new TextDecoder().decode(readFileSync(file)).replaceAll("\r\n", "\n").trim();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(code === "ENOENT" ? "There is no such file." : `The file cannot be read (${code}).`);
  }
}

export function parser<T>(name: string, schema: z.ZodType<T>): Parser<T> {
  return (typed) => {
    const { data, error } = schema.safeParse(typed);
    if (error) throw new Error(`${name} ${error.issues[0]?.message}.`);
    return data;
  };
}

/** Checks a setting, and gives the text to store. */
export function setting(key: string): Parser<string> {
  return (typed) => {
    const value = parser(key, SCHEMAS[key] as z.ZodType)(typed);
    return typeof value === "string" ? value : typed.trim();
  };
}

/** From a .pub file, or from its line. */
export function publicKey(typed: string): string {
  const text = /^\s*((ssh|ecdsa|sk)-\S+ |-----)/.test(typed) ? typed : textIn(pathOf(typed));
  if (text.includes("PRIVATE KEY")) throw new Error("That is a private key. Give the .pub file beside it.");
  return setting("adminSshKeys")(text);
}

/** Reads secrets from `file:PATH`, `env:NAME` or, once, `-`. */
export function secretReader(): Parser<string> {
  let inputIsSpent = false;
  return (source) => {
    if (source.startsWith("file:")) return textIn(pathOf(source.slice("file:".length)));
    if (source.startsWith("env:")) {
      const value = process.env[source.slice("env:".length)];
      if (!value) throw new Error("That environment variable is empty, or not exported.");
      return value;
    }
    if (source !== "-") throw new Error("Give file:PATH, env:NAME or -. Others can see a secret on a command line.");
    if (inputIsSpent) throw new Error("Only one secret can come from standard input.");
    if (process.stdin.isTTY) throw new Error("Standard input is a terminal. Leave the flag out, and init asks.");
    inputIsSpent = true;
    return textIn(0);
  };
}
