/** The files that init reads and replaces. */
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { type Document, parseDocument } from "yaml";
import { digest } from "../../infra/boxes/files.ts";

/** A file that does not exist is an empty document. */
export function yamlIn(file: string): Document {
  const document = parseDocument(existsSync(file) ? textIn(file) : "");
  // The parser's message quotes the line, which may hold a secret.
  const line = document.errors[0]?.linePos?.[0].line;
  if (line) throw new Error(`${file}:${line} is not valid YAML. Correct it, then run this again.`);
  return document;
}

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

/** By renaming, so that an interruption leaves the old file or the new one, and never half of either. */
export function replaceFile(file: string, content: string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.partial`, content);
  renameSync(`${file}.partial`, file);
}

/** Digests, because a clone holds no second copy to compare with, and its last commit may be the owner's. */
export const EXAMPLES: Record<string, string> = {
  "Pulumi.prod.yaml": "8f9d5d278f7c5930",
  "profile.yaml": "32bc76790a118c33",
  "about.md": "a78490a18d6c52e7",
};

export function isUntouchedExample(file: string): boolean {
  return basename(file) in EXAMPLES && existsSync(file) && digest(textIn(file)) === EXAMPLES[basename(file)];
}

export function removeIfUntouched(file: string): void {
  if (isUntouchedExample(file)) rmSync(file);
}
