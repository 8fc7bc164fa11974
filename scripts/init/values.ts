/** What the owner types or points at, as values. No message repeats its input: a secret can land in the wrong place. */
import { existsSync } from "node:fs";
import { sep } from "node:path";
import type { z } from "zod";
import { Settings } from "../../infra/settings/settings.ts";
import type { Parser } from "./conversation.ts";
import { pathOf, textIn } from "./files.ts";

export const SCHEMAS: Record<string, z.ZodType> = Settings.shape;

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

export function rootSecretFile(typed: string, projectFolder: string): string {
  const file = pathOf(typed);
  if (!typed.trim() || `${file}${sep}`.startsWith(`${projectFolder}${sep}`))
    throw new Error("Name a file outside the project, where it is neither committed nor lost with it.");
  if (existsSync(file) && !/^.{32,}$/.test(textIn(file)))
    throw new Error("That file exists, and is not one line with a root secret. Name a new one.");
  return file;
}

/** The key that OpenSSH itself would offer first, if the owner has one. */
export function usualSshKey(): string | undefined {
  return ["ed25519", "ecdsa", "rsa"].map((kind) => pathOf(`~/.ssh/id_${kind}.pub`)).find(existsSync);
}
