import { extname } from "node:path/posix";
import type { TreeFile } from "../git.ts";

export interface LanguageShare {
  name: string;
  percent: number;
}

const EXTENSIONS: Record<string, string> = {
  Assembly: "asm s",
  Astro: "astro",
  C: "c h",
  "C#": "cs",
  "C++": "cc cpp cxx hh hpp hxx",
  Clojure: "clj cljc cljs",
  CSS: "css",
  Dart: "dart",
  Elixir: "ex exs",
  Elm: "elm",
  Erlang: "erl hrl",
  "F#": "fs fsx",
  Go: "go",
  Groovy: "groovy",
  Haskell: "hs",
  HCL: "hcl tf",
  HTML: "htm html",
  Java: "java",
  JavaScript: "cjs js jsx mjs",
  Julia: "jl",
  Kotlin: "kt kts",
  Lua: "lua",
  Nim: "nim",
  Nix: "nix",
  "Objective-C": "m mm",
  OCaml: "ml mli",
  Perl: "pl pm",
  PHP: "php",
  PowerShell: "ps1",
  Python: "py pyi pyx",
  R: "r",
  Ruby: "rake rb",
  Rust: "rs",
  Scala: "scala",
  SCSS: "sass scss",
  Shell: "bash sh zsh",
  Solidity: "sol",
  SQL: "sql",
  Svelte: "svelte",
  Swift: "swift",
  TypeScript: "cts mts ts tsx",
  Vue: "vue",
  Zig: "zig",
};

const BY_EXTENSION = new Map(
  Object.entries(EXTENSIONS).flatMap(([name, list]) => list.split(" ").map((extension) => [`.${extension}`, name])),
);

export function languageOf(path: string): string | undefined {
  return BY_EXTENSION.get(extname(path).toLowerCase());
}

/** Shares by size in bytes, largest first. */
export function measureLanguages(files: TreeFile[]): LanguageShare[] {
  const bytes = new Map<string, number>();
  for (const { path, size } of files) {
    const name = languageOf(path);
    if (name && size > 0) bytes.set(name, (bytes.get(name) ?? 0) + size);
  }
  const total = [...bytes.values()].reduce((sum, size) => sum + size, 0);
  const largestFirst = [...bytes].sort((a, b) => b[1] - a[1]);
  return largestFirst.map(([name, size]) => ({ name, percent: Math.round((1000 * size) / total) / 10 }));
}
