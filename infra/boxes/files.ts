import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createTar } from "nanotar";
import { ROOT } from "../package/root.ts";

/** Contents by relative path. */
export type Files = Record<string, string | Uint8Array>;

/** Reads one of the project's own files, and fills in each `@NAME@` in it. */
export function shipped(path: string, values: Record<string, string | number> = {}): string {
  return readFileSync(join(ROOT, path), "utf8").replace(/@([A-Z_]+)@/g, (_, name: string) => {
    if (!(name in values)) throw new Error(`${path} needs a value for ${name}.`);
    return String(values[name]);
  });
}

export function under<T>(folder: string, files: Record<string, T>): Record<string, T> {
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));
}

/** The same files always give the same bytes, so that a preview shows only real changes. */
export function tar(files: Files): Buffer {
  const entries = Object.entries(files).map(([name, content]) => ({ name, data: Buffer.from(content) }));
  const archive = createTar(entries, { attrs: { mode: "644", uid: 0, gid: 0, mtime: 0 } });
  return Buffer.concat([archive, Buffer.alloc(1024)]);
}

export function digest(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 16);
}

export function writeFiles(folder: string, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, path), content, { mode: 0o600 });
  }
}

export function shellQuoted(value: string | number): string {
  return `'${String(value).replaceAll("'", `'\\''`)}'`;
}
