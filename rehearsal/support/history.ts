/** Repositories with a past, for tests and benchmarks. */
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { gitIn, scratch } from "./scratch.ts";

export interface Change {
  /** As `Name <address>`. */
  by: string;
  /** ISO, with the author's offset. */
  at?: string;
  message?: string;
  /** Null deletes one. By default, one file changes. */
  files?: Record<string, string | Buffer | null>;
}

let made = 0;

/** Commits the changes in order, in a new repository unless it is given one. Nothing is checked out. */
export function record(changes: Change[], folder: string = scratch()): string {
  const isNew = !existsSync(join(folder, ".git"));
  if (isNew) gitIn(folder, "init", "--initial-branch=main");
  const data = (content: string | Buffer): (string | Buffer)[] => [
    `data ${Buffer.byteLength(content)}\n`,
    content,
    "\n",
  ];
  const stream = changes.flatMap(({ by, at = "2024-01-01T12:00+00:00", message = "Change", files }, index) => [
    `commit refs/heads/main\nauthor ${by} ${Date.parse(at) / 1000} ${at.slice(-6).replace(":", "")}\n`,
    `committer Example <example@example.com> ${1_700_000_000 + ++made} +0000\n`,
    ...data(message),
    index === 0 && !isNew ? "from refs/heads/main^0\n" : "",
    ...Object.entries(files ?? { "notes.txt": `${made}` }).flatMap(([path, content]) =>
      content === null ? [`D ${path}\n`] : [`M 100644 inline ${path}\n`, ...data(content)],
    ),
  ]);
  const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
  execFileSync("git", ["fast-import", "--quiet"], { cwd: folder, input, env: { PATH: process.env.PATH } });
  return folder;
}
