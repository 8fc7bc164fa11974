import { basename, extname } from "node:path/posix";
import type { OwnFile } from "../own-files.ts";
import { ranked } from "./text.ts";

export interface LanguageShare {
  name: string;
  percent: number;
  /** The evidence: how much there is of it, and the largest file. */
  bytes: number;
  files: number;
  largest: string;
}

export interface SourceFile {
  path: string;
  size: number;
  language: string;
}

const EXTENSIONS: Record<string, string> = {
  Ada: "adb ads",
  Assembly: "asm s",
  Astro: "astro",
  Batchfile: "bat cmd",
  "C#": "cs",
  "C++": "cc cpp cxx hh hpp hxx ino ipp",
  C: "c h",
  Clojure: "clj cljc cljs",
  CMake: "cmake",
  CoffeeScript: "coffee",
  "Common Lisp": "lisp",
  Crystal: "cr",
  CSS: "css",
  Cuda: "cu cuh",
  Cython: "pxd pyx",
  Dart: "dart",
  Dockerfile: "dockerfile",
  Elixir: "ex exs",
  Elm: "elm",
  "Emacs Lisp": "el",
  Erlang: "erl hrl",
  "F#": "fs fsx",
  Fortran: "f f90 f95",
  GDScript: "gd",
  Gleam: "gleam",
  GLSL: "frag glsl vert",
  Go: "go",
  Groovy: "groovy",
  Haskell: "hs hsc lhs",
  HCL: "hcl tf tfvars tofu",
  // With the templates that GitHub counts as HTML.
  HTML: "cshtml eex erb heex htm html leex phtml razor rhtml xhtml",
  Java: "java",
  JavaScript: "cjs js jsx mjs",
  Julia: "jl",
  "Jupyter Notebook": "ipynb",
  Kotlin: "kt kts",
  Less: "less",
  Lua: "lua",
  Makefile: "mk",
  Nim: "nim",
  Nix: "nix",
  "Objective-C": "m mm",
  OCaml: "ml mli",
  Odin: "odin",
  Pascal: "pas",
  Perl: "pl pm",
  PHP: "php",
  PowerShell: "ps1",
  Prolog: "prolog",
  PureScript: "purs",
  Python: "py pyi",
  R: "r",
  RMarkdown: "qmd rmd",
  Racket: "rkt",
  Ruby: "rake rb",
  Rust: "rs",
  Scala: "scala",
  Scheme: "scm",
  SCSS: "sass scss",
  Shell: "bash bats sh zsh",
  Solidity: "sol",
  SQL: "sql",
  Svelte: "svelte",
  Swift: "swift",
  Tcl: "tcl",
  TeX: "tex",
  TypeScript: "cts mts ts tsx",
  Verilog: "sv",
  VHDL: "vhd vhdl",
  "Vim Script": "vim",
  "Visual Basic": "vb",
  Vue: "vue",
  Zig: "zig",
};

const TEMPLATES: Record<string, string> = {
  Blade: "blade",
  EJS: "ejs",
  FreeMarker: "ftl ftlh",
  "Go Template": "gohtml gotmpl tmpl",
  Haml: "haml",
  Handlebars: "handlebars hbs",
  "Java Server Pages": "jsp",
  Jinja: "j2 jinja jinja2",
  Liquid: "liquid",
  Mako: "mako",
  Mustache: "mustache",
  Nunjucks: "njk",
  Pug: "jade pug",
  Slim: "slim",
  Smarty: "tpl",
  Stylus: "styl",
  templ: "templ",
  Twig: "twig",
  XSLT: "xsl xslt",
};

/** Data and prose count only where .gitattributes makes them detectable. */
const DATA: Record<string, string> = {
  CSV: "csv",
  INI: "ini",
  JSON: "json",
  "JSON with Comments": "jsonc",
  Markdown: "md",
  reStructuredText: "rst",
  Text: "txt",
  TOML: "toml",
  XML: "xml",
  YAML: "yaml yml",
};

function byExtension(table: Record<string, string>): Map<string, string> {
  return new Map(Object.entries(table).flatMap(([name, list]) => list.split(" ").map((end) => [`.${end}`, name])));
}

const BY_EXTENSION = byExtension({ ...EXTENSIONS, ...TEMPLATES });
const DATA_BY_EXTENSION = byExtension(DATA);

const BY_NAME = new Map([
  ["CMakeLists.txt", "CMake"],
  ["Dockerfile", "Dockerfile"],
  ["Makefile", "Makefile"],
  ["Rakefile", "Ruby"],
]);

const BY_INTERPRETER: [string, RegExp][] = [
  ["Shell", /\b((ba|z|da)?sh|bats)\b/],
  ["Python", /\bpython/],
  ["JavaScript", /\bnode\b/],
  ["Ruby", /\bruby\b/],
  ["Perl", /\bperl\b/],
  ["PHP", /\bphp\b/],
  ["R", /\bRscript\b/],
];

export function isProgrammingLanguage(name: string): boolean {
  const others = ["CMake", "CSS", "Dockerfile", "HTML", "Less", "Makefile", "RMarkdown", "SCSS", "SQL", "TeX"];
  return !others.includes(name) && !Object.hasOwn(TEMPLATES, name) && !Object.hasOwn(DATA, name);
}

/** By name alone. */
export function languageOf(path: string): string | undefined {
  if (path.endsWith(".blade.php")) return "Blade";
  return BY_NAME.get(basename(path)) ?? BY_EXTENSION.get(extname(path).toLowerCase());
}

export function mayBeSource(path: string): boolean {
  return extname(path) === "" || languageOf(path) !== undefined;
}

/** By name, and by content where the name leaves it open. */
export function identify(path: string, text: string): string | undefined {
  const extension = extname(path);
  if (extension === ".h" && /^@(interface|protocol)\b/m.test(text)) return "Objective-C";
  if (extension === ".h" && /^[ \t]*(namespace \w|template ?<|class \w)|\bstd::/m.test(text)) return "C++";
  if (extension === ".m" && !/^(#import|#include|@\w)/m.test(text)) return "MATLAB";
  if (extension === ".pl" && /^(?:[a-z][^#\n]{0,200})?:-/m.test(text) && !/\buse strict\b|\bmy [$@%]/.test(text))
    return "Prolog";
  if (extension === ".tpl" && !text.includes("{$")) return text.includes("{{") ? "Go Template" : undefined;
  // Fluent's translations have the same extension.
  if (extension === ".ftl" && !/<[#@]|\$\{/.test(text)) return undefined;
  if (extension === ".ts" && text.startsWith("<?xml")) return undefined;
  const shebang = /^#!.{0,100}/.exec(text)?.[0] ?? "";
  return languageOf(path) ?? BY_INTERPRETER.find(([, interpreter]) => interpreter.test(shebang))?.[0];
}

/** Linguist takes a name in any case, with hyphens for spaces, and aliases that are mostly extensions. */
function named(given: string): string {
  const fold = (name: string): string => name.toLowerCase().replace(/[ _]/g, "-");
  const known = Object.keys({ ...EXTENSIONS, ...TEMPLATES, ...DATA }).find((name) => fold(name) === fold(given));
  return known ?? BY_EXTENSION.get(`.${fold(given)}`) ?? DATA_BY_EXTENSION.get(`.${fold(given)}`) ?? given;
}

/** What a file counts as among the languages, given what it was identified as and what .gitattributes says. */
export function countedAs({ path, marks }: OwnFile, identified: string | undefined): string | undefined {
  const language = marks.language ? named(marks.language) : (identified ?? DATA_BY_EXTENSION.get(extname(path)));
  return language && (marks.detectable ?? !Object.hasOwn(DATA, language)) ? language : undefined;
}

/** Shares by size in bytes, largest first. */
export function measureLanguages(sources: SourceFile[]): LanguageShare[] {
  // A header that could be either goes with the files that include it.
  const onlyCpp =
    sources.some(({ language }) => language === "C++") && !sources.some(({ path }) => path.endsWith(".c"));
  const files = sources
    .filter(({ size }) => size > 0)
    .map((file) => (onlyCpp && file.language === "C" ? { ...file, language: "C++" } : file))
    .sort((a, b) => b.size - a.size);
  const total = files.reduce((sum, { size }) => sum + size, 0);
  return ranked(files.map(({ language, size }) => [language, size])).map(([name, bytes]) => {
    const paths = files.filter(({ language }) => language === name).map(({ path }) => path);
    return {
      name,
      percent: Math.round((1000 * bytes) / total) / 10,
      bytes,
      files: paths.length,
      largest: paths[0] as string,
    };
  });
}
