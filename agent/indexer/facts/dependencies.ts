/** Direct dependencies, as the manifests name them. Lock files are not read. */
import { basename, dirname } from "node:path/posix";
import { parse as parseToml } from "smol-toml";
import { linesOf, type Place } from "../git.ts";
import { jsonSection, MAX_CITED_LINES, parseJson, type Texts, wholeFile } from "./text.ts";

interface Names {
  runtime: string[];
  /** For tests, builds and optional features. */
  development: string[];
}

export interface Manifest extends Place, Names {
  /** False for one that cannot be parsed as JSON or TOML, whose empty lists then say nothing. */
  readable: boolean;
}

/** Undefined for a file that does not parse. */
type Reader = (text: string, path: string) => Names | undefined;

type Table = Record<string, unknown>;

const PACKAGE_NAME = /^[\w@][\w./+-]{0,79}$/;
/** No manifest is so long, and a file of nothing but dotted keys makes a table of every two characters. */
const MAX_TOML_LENGTH = 200_000;

function captures(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), ([, name = ""]) => name);
}

/** Each match of the pattern has the name as its first group. */
function declared(text: string, pattern: RegExp, forDevelopment?: RegExp): Names {
  const names: Names = { runtime: [], development: [] };
  for (const [whole, name = ""] of text.matchAll(pattern)) {
    names[forDevelopment?.test(whole) ? "development" : "runtime"].push(name);
  }
  return names;
}

function noHashComments(text: string): string {
  return text.replace(/(?:^|[ \t])#.*/gm, "");
}

function noSlashComments(text: string): string {
  return text.replace(/(?:^|[ \t])\/\/.*/gm, "");
}

function noXmlComments(text: string): string {
  return text.replace(/<!--[\s\S]*?(?:-->|$)/g, "");
}

/** "a" for "a[extra] >= 1". */
function requirementName(requirement: string): string {
  return /^\s*([\w.-]*)/.exec(requirement)?.[1] ?? "";
}

/** The Python requirements in the list that setup.py gives an argument. */
function setupArgument(text: string, argument: string): string[] {
  const list = new RegExp(`\\b${argument} *= *\\[((?:"[^"\\n]*"|'[^'\\n]*'|[^\\]"'])*)`, "g");
  return captures(noHashComments(text), list).flatMap((items) =>
    Array.from(items.matchAll(/(["'])([\w.-]*).*?(?:\1|$)/gm), ([, , name = ""]) => name),
  );
}

function json(runtime: string, development: string): Reader {
  return (text) => {
    if (parseJson(text) === undefined) return undefined;
    return {
      runtime: Object.keys(jsonSection(text, runtime)).filter((name) => !/^(php$|ext-)/.test(name)),
      development: Object.keys(jsonSection(text, development)),
    };
  };
}

const vcpkg: Reader = (text) => {
  if (parseJson(text) === undefined) return undefined;
  const entries = Object.values(jsonSection(text, "dependencies"));
  return { runtime: entries.map((entry) => String(Object(entry).name ?? entry)), development: [] };
};

function toml(read: (root: Table) => Names): Reader {
  return (text) => {
    if (text.length > MAX_TOML_LENGTH) return undefined;
    let root: Table;
    try {
      root = parseToml(text, { integersAsBigInt: "asNeeded" });
    } catch {
      return undefined;
    }
    return read(root);
  };
}

/** Empty where the path leads to anything but a table. */
function tableAt(value: unknown, ...path: string[]): Table {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return {};
  const [key, ...rest] = path;
  return key === undefined ? (value as Table) : tableAt((value as Table)[key], ...rest);
}

function keysAt(value: unknown, ...path: string[]): string[] {
  return Object.keys(tableAt(value, ...path));
}

/** An item that is not text, such as {include-group = "test"}, names no package. */
function requirements(list: unknown): string[] {
  return Array.isArray(list) ? list.filter((item) => typeof item === "string").map(requirementName) : [];
}

const pyproject = toml((root) => {
  const poetry = tableAt(root, "tool", "poetry");
  const groups = [tableAt(root, "project", "optional-dependencies"), tableAt(root, "dependency-groups")];
  return {
    runtime: [
      ...requirements(tableAt(root, "project").dependencies),
      ...keysAt(poetry, "dependencies").filter((name) => name !== "python"),
    ],
    development: [
      ...groups.flatMap(Object.values).flatMap(requirements),
      ...keysAt(poetry, "dev-dependencies"),
      ...Object.values(tableAt(poetry, "group")).flatMap((group) => keysAt(group, "dependencies")),
    ],
  };
});

const pipfile = toml((root) => ({ runtime: keysAt(root, "packages"), development: keysAt(root, "dev-packages") }));

const requirementsFile: Reader = (text, path) => {
  const direct = text.replace(/^.+\r?\n[ \t]+# via (?!-r|.*\().+/gm, "");
  const names = captures(noHashComments(direct), /^(\w[\w.-]*)(?=[\s<>=!~;[]|$)/gm);
  return !/(^|[/_.-])(requirements|base|common|main|prod(uction)?)\.txt$/.test(path) ||
    /(^|[/_.-])(dev|test|docs?|lint)[_-]/.test(path)
    ? { runtime: [], development: names }
    : { runtime: names, development: [] };
};

const cargo = toml((root) => {
  const scopes = [root, root.workspace, ...Object.values(tableAt(root, "target"))];
  // A crate with a path is the repository's own.
  const crates = (kind: string): string[] =>
    scopes.flatMap((scope) => keysAt(scope, kind).filter((name) => !("path" in tableAt(scope, kind, name))));
  return { runtime: crates("dependencies"), development: ["dev-dependencies", "build-dependencies"].flatMap(crates) };
});

const conanfile: Reader = (text) => {
  const sections = noHashComments(text).split(/^\[/m);
  return declared(sections.filter((section) => section.startsWith("requires]")).join(""), /^([\w.+-]+)\//gm);
};

const gemfile: Reader = (text) => {
  // A gem's own needs are in its gemspec.
  const isGem = /^gemspec\b/m.test(text);
  const names: Names = { runtime: [], development: [] };
  let inGroup = false;
  for (const line of noHashComments(text).split("\n")) {
    const forDevelopment = /[:"'](development|test)\b(?!-)/.test(line);
    if (/^(group|end)\b/.test(line)) inGroup = forDevelopment;
    const name = /^\s*gem[ (]["']([^"']+)/.exec(line)?.[1];
    const isTool = /^(rubocop|rspec|minitest|simplecov)\b/.test(name ?? "");
    if (name) names[isGem || inGroup || forDevelopment || isTool ? "development" : "runtime"].push(name);
  }
  return names;
};

const maven: Reader = (text) =>
  declared(
    noXmlComments(text).replace(/<(dependencyManagement|build|exclusions)>[\s\S]*?(?:<\/\1>|$)/g, ""),
    /<dependency>[\s\S]{0,400}?<artifactId>([^<]*)[\s\S]*?(?:<\/dependency>|$)/g,
    /<scope>test/,
  );

const gradle: Reader = (text) =>
  declared(
    noSlashComments(text),
    /\b\w{0,30}(?:[iI]mplementation|[aA]pi|[cC]ompile(?:Only)?|[rR]untimeOnly)[ (]{1,2}(?:["'][\w.-]+:|libs\.|group: ?["'][\w.-]+["'], name: ?["'])([\w.-]+)/g,
    /test|junit|mock/i,
  );

/** What is indented under each line that matches the heading, after what follows the heading itself. */
function blocksUnder(text: string, heading: RegExp): string[] {
  const blocks: string[][] = [];
  let indent: number | undefined;
  for (const line of linesOf(text).filter((line) => line.trim())) {
    if (indent !== undefined && line.search(/\S/) > indent) blocks.at(-1)?.push(line);
    else {
      indent = heading.test(line) ? line.search(/\S/) : undefined;
      if (indent !== undefined) blocks.push([line.replace(heading, "")]);
    }
  }
  return blocks.map((lines) => lines.join("\n"));
}

/** The first word of each item of the lists under a heading, as R and Haskell write them. */
function itemsUnder(text: string, heading: RegExp): string[] {
  return blocksUnder(text, heading).flatMap((block) =>
    captures(block, /(?:^|,)[ \t[]*(?:- +)?(?:name: +)?([A-Za-z][\w.-]*)(?![\w.-]*: )/gm),
  );
}

const pubspec: Reader = (text) => {
  const packages = (heading: RegExp): string[] =>
    blocksUnder(noHashComments(text), heading).flatMap((block) => {
      const indent = /^ +/m.exec(block)?.[0] ?? "";
      // A package with a path is the repository's own.
      return captures(block, new RegExp(`^ {${indent.length}}(\\w+):(?!\\s*path:)`, "gm"));
    });
  return { runtime: packages(/^dependencies:/), development: packages(/^dev_dependencies:/) };
};

const rDescription: Reader = (text) => ({
  runtime: itemsUnder(text, /^(Depends|Imports|LinkingTo):/).filter((name) => name !== "R"),
  development: itemsUnder(text, /^Suggests:/),
});

/** Both of Haskell's manifests are made of sections that start at the margin. */
function haskell(heading: RegExp): Reader {
  return (text) => {
    const plain = noHashComments(text).replace(/^[ \t]*--.*/gm, "");
    const own = captures(plain, /^(?:name:[ \t]*|library +)(\S+)/gim);
    const names: Names = { runtime: [], development: [] };
    for (const section of plain.split(/^(?=[a-z])/im)) {
      // YAML lets a list stand at its heading's own indentation.
      const found = itemsUnder(section.replace(/^ *- /gm, " $&"), heading).filter((name) => !own.includes(name));
      const kind = /^(test|benchmark|common +test)/i.test(section) ? "development" : "runtime";
      for (const name of found) names[kind].push(name);
    }
    return names;
  };
}

/** Providers and modules from a registry. */
const terraform: Reader = (text) => {
  const code = noSlashComments(noHashComments(text));
  const blocks = blocksUnder(code, /^\s*(required_providers|module "[^"]*") *\{/);
  const source = /\bsource *= *"(?:[\w-]+\.[\w.-]+\/)?([\w-]+\/[\w-]+(?:\/[\w-]+)?)(?:"|\/\/)/g;
  return { runtime: blocks.flatMap((block) => captures(block, source)), development: [] };
};

const READERS: [RegExp, Reader][] = [
  [/^package\.json$/, json("dependencies", "devDependencies")],
  [/^composer\.json$/, json("require", "require-dev")],
  [/^pyproject\.toml$/, pyproject],
  [/^[\w-]{0,20}requirements[\w.-]{0,20}\.txt$/, requirementsFile],
  [
    /^setup\.py$/,
    (text) => ({
      runtime: setupArgument(text, "install_requires"),
      development: setupArgument(text, "tests_require"),
    }),
  ],
  [
    /^setup\.cfg$/,
    (text) => declared(/^install_requires *=(.*(?:\r?\n[ \t].*)*)/m.exec(text)?.[1] ?? "", /^[ \t]*(\w[\w.-]*)/gm),
  ],
  [/^Pipfile$/, pipfile],
  [/^go\.mod$/, (text) => declared(text, /^(?:require |[ \t]+)([\w./~-]+) v(?!.*(?:\/\/ indirect|=>))/gm)],
  [/^Cargo\.toml$/, cargo],
  [/^pom\.xml$/, maven],
  [/^build\.gradle(\.kts)?$/, gradle],
  [
    /\.[cf]sproj$/,
    (text, path) =>
      declared(
        noXmlComments(text),
        /<PackageReference Include="([^"]*)[^>]{0,200}/g,
        /test/i.test(path) ? /^/ : /PrivateAssets/,
      ),
  ],
  [/^Gemfile$/, gemfile],
  [
    /\.gemspec$/,
    (text) =>
      declared(noHashComments(text), /\.add_\w{0,12}dependency[ (]{1,9}(?:["']|%q<)([\w.-]+)/g, /add_development/),
  ],
  [/^mix\.exs$/, (text) => declared(noHashComments(text), /\{:(\w+),\s+(?:"[~>=<\d]|git(?:hub)?:)[^{}]*/g, /only:/)],
  [
    /^Package\.swift$/,
    (text) => declared(noSlashComments(text), /\.package\([^()]{0,80}?url: ?"[^"\n]{0,200}\/([\w.-]+?)(?:\.git)?"/g),
  ],
  [
    /^build\.zig\.zon$/,
    (text) => declared(noSlashComments(text), /\.(?:@")?([\w-]+)"? = \.\{\s*\.(?:url|path|hash)\b/g),
  ],
  [/^pubspec\.yaml$/, pubspec],
  [/^DESCRIPTION$/, rDescription],
  [/.\.cabal$/, haskell(/^\s*build-depends *:/i)],
  [/^package\.yaml$/, haskell(/^\s*dependencies:/)],
  [/\.tf$/, terraform],
  [/^conanfile\.txt$/, conanfile],
  [/^vcpkg\.json$/, vcpkg],
  [
    /^CMakeLists\.txt$/,
    (text) =>
      declared(
        noHashComments(text),
        /\b(?:find_package|FetchContent_Declare) ?\(\s*(?!Threads|PkgConfig|Git\b)([\w-]+)/gi,
        /g(oogle)?test|catch2|doctest|benchmark|doxygen/i,
      ),
  ],
];

function readerOf(path: string): Reader | undefined {
  const name = basename(path);
  if (/(^|\/)requirements\/[^/]+\.txt$/.test(path)) return requirementsFile;
  return READERS.find(([pattern]) => pattern.test(name))?.[1];
}

export function isManifest(path: string): boolean {
  return readerOf(path) !== undefined;
}

/** Where a list starts, for the formats in which a package's name may also stand above it, as a keyword or in a script. */
const HEADINGS = {
  runtime:
    /^\s*(?:"(?:dependencies|require)"\s*:|\[(?:tool\.poetry\.|workspace\.)?(?:dependencies|packages|requires)\]|(?:dependencies|install_requires)\s*[:={]|<dependencies>|require \(|(?:Depends|Imports|[bB]uild-[dD]epends) *:|required_providers|defp? deps\b)/,
  development:
    /^\s*(?:"(?:devDependencies|require-dev)"\s*:|\[(?:dev-\w+|[\w.]*(?:dependency-groups|optional-dependencies))\]|dev_dependencies:|Suggests:)/,
};

/** The lines that name the packages, or the first stretch of them. */
function listing(path: string, text: string, names: string[], heading: RegExp): Place {
  const lines = linesOf(text).map((line) => line.slice(0, 2000));
  const headed = lines.findIndex((line) => heading.test(line));
  const open = new Set(names);
  const found: number[] = [];
  for (let at = Math.max(0, headed); at < lines.length && at < (found[0] ?? at) + MAX_CITED_LINES; at++) {
    const line = lines[at] as string;
    const words = /^\s*(#|\/\/|--|<!--)/.test(line) ? [] : (line.match(/[\w@][\w./~+-]*/g) ?? []);
    const spellings = words.flatMap((word) => [word, word.replace(/^libs\./, ""), ...word.split(/[/.]/)]);
    if (spellings.filter((word) => open.delete(word)).length > 0) found.push(at);
  }
  const [first, last] = [found[0], found.at(-1)];
  if (first === undefined || last === undefined) return wholeFile(path, text);
  return { path, startLine: (headed >= 0 && first - headed <= 3 ? headed : first) + 1, endLine: last + 1 };
}

const NOT_THE_PROJECT = /(^|\/)(_?examples?|samples?|(\w+-)?playground|template[\w-]*|__tests__)\//i;
/** What only the tests, the manual or the benchmarks need is not needed to run it. */
const ASIDE =
  /(^|\/)((integration[-_])?tests?|testing|e2e|(\w+[-_])?docs?([-_]site)?|documentation|bench(es|marks?)?|fuzz)\//i;
const SITE = /(^|\/)(site|website|www|homepage|manual)\//i;
const SITE_GENERATOR =
  /^(vitepress|vuepress|@docusaurus\/core|@astrojs\/starlight|nextra|docsify(-cli)?|docus|fumadocs-core|@rspress\/core|rspress|mkdocs(-material)?|sphinx|jekyll|github-pages)$/i;

/** By its folder, or by what builds it. A theme or a plugin for such a generator has an entry point. */
function isSite({ path, text, names }: { path: string; text: string; names: Names | undefined }): boolean {
  if (SITE.test(path)) return true;
  if (dirname(path) === "." || /"(main|exports|bin)"\s*:/.test(text)) return false;
  const named = path.endsWith("package.json") ? [names?.runtime, names?.development] : [names?.runtime];
  return named.some((some) => some?.some((name) => SITE_GENERATOR.test(name)));
}

export function findDependencies(texts: Texts): Manifest[] {
  const clean = (names: string[]): string[] => [...new Set(names)].filter((name) => PACKAGE_NAME.test(name));
  const read = [...texts].flatMap(([path, text]) => {
    const reader = NOT_THE_PROJECT.test(path) ? undefined : readerOf(path);
    if (!reader) return [];
    const names = reader(text, path);
    // Any Terraform file may name some, and most do not.
    return reader === terraform && names?.runtime.length === 0 ? [] : [{ path, text, names }];
  });
  const own = new Set(read.map(({ path, text }) => basename(path) === "package.json" && Object(parseJson(text)).name));
  // A site is the manual of something else, unless it is all there is.
  const hasMore = read.some((manifest) => !isSite(manifest));
  return read.map((manifest): Manifest => {
    const { path, text, names } = manifest;
    if (!names) return { ...wholeFile(path, text), runtime: [], development: [], readable: false };
    const foreign = (all: string[]): string[] =>
      clean(all).filter((name) => !(basename(path) === "package.json" && own.has(name)));
    const aside = ASIDE.test(path) || (hasMore && isSite(manifest));
    const runtime = aside ? [] : foreign(names.runtime);
    const development = foreign(aside ? [...names.runtime, ...names.development] : names.development);
    const kind = names.runtime.length > 0 ? "runtime" : "development";
    return { ...listing(path, text, foreign(names[kind]), HEADINGS[kind]), runtime, development, readable: true };
  });
}
