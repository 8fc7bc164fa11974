import { quotable, ranked } from "./text.ts";

export interface Layout {
  files: number;
  /** Top-level folders, fullest first, without the hidden ones. */
  folders: { name: string; files: number }[];
}

const MAX_FOLDERS = 20;

export function measureLayout(paths: string[]): Layout {
  const tops = paths.flatMap((path) => /^[^./][^/]*(?=\/)/.exec(path) ?? []);
  const folders = ranked(tops.map((name) => [name, 1])).slice(0, MAX_FOLDERS);
  return { files: paths.length, folders: folders.map(([name, files]) => ({ name: quotable(name, 40), files })) };
}
