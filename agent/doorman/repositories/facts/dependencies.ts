/** Direct dependencies, as the manifests name them. Lock files are not read. */
import { basename } from "node:path/posix";
import type { Place } from "../place.ts";
import { jsonSection, parseJson, type Texts, wholeFile } from "./text.ts";

interface Names {
  runtime: string[];
  /** For tests, builds and optional features. */
  development: string[];
}

export interface Manifest extends Place, Names {
  /** False for one that is not valid JSON, whose empty lists then say nothing. */
  readable: boolean;
}

type Reader = (text: string, path: string) => Names;

const PACKAGE_NAME = /^[\w@][\w./+-]{0,79}$/;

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

/** The bodies of the TOML or INI tables whose header matches. */
function tables(text: string, header: RegExp): string {
  const parts = noHashComments(text).split(/^\[([^\]\n]{1,200})\]+[ \t\r]*$/m);
  return parts.filter((_, index) => index % 2 === 0 && header.test(parts[index - 1] ?? "")).join("\n");
}

function keys(table: string): string[] {
  return captures(table.replace(/\{[^{}]*\}/g, ""), /^[ \t]*"?([\w-]+)"?(?:\.\w+)?[ \t]*=/gm);
}

/** The Python requirements in the list that follows a key. */
function requirements(text: string, key: RegExp): string[] {
  const list = new RegExp(`${key.source} ?= ?\\[((?:"[^"\\n]*"|'[^'\\n]*'|[^\\]"'])*)`, "gm");
  return captures(text, list).flatMap((items) =>
    Array.from(items.replace(/\{[^{}]*\}/g, "").matchAll(/(["'])([\w.-]*).*?(?:\1|$)/gm), ([, , name = ""]) => name),
  );
}

function json(runtime: string, development: string): Reader {
  return (text) => ({
    runtime: Object.keys(jsonSection(text, runtime)).filter((name) => !/^(php$|ext-)/.test(name)),
    development: Object.keys(jsonSection(text, development)),
  });
}

const pyproject: Reader = (text) => ({
  runtime: [
    ...requirements(tables(text, /^project$/), /^[ \t]*dependencies/),
    ...keys(tables(text, /^tool\.poetry\.dependencies$/)).filter((name) => name !== "python"),
  ],
  development: [
    ...requirements(tables(text, /^(project\.optional-dependencies|dependency-groups)$/), /^[\w-]+/),
    ...keys(tables(text, /^tool\.poetry\.(dev-|group\..+\.)dependencies$/)),
  ],
});

const requirementsFile: Reader = (text, path) => {
  const direct = text.replace(/^.+\r?\n[ \t]+# via (?!-r|.*\().+/gm, "");
  const names = captures(noHashComments(direct), /^(\w[\w.-]*)(?=[\s<>=!~;[]|$)/gm);
  return !/(^|[/_.-])(requirements|base|common|main|prod(uction)?)\.txt$/.test(path) ||
    /(^|[/_.-])(dev|test|docs?|lint)[_-]/.test(path)
    ? { runtime: [], development: names }
    : { runtime: names, development: [] };
};

const cargo: Reader = (text) => {
  const withoutOwnCrates = text.replace(/^[\w-]+ = \{.{0,200}\bpath ?=.*/gm, "");
  const of = (kind: string): string[] => [
    ...keys(tables(withoutOwnCrates, new RegExp(`(^|\\.)${kind}$`))),
    ...captures(text, new RegExp(`^\\[(?:.{0,200}\\.)?${kind}\\.([\\w-]+)\\]`, "gm")),
  ];
  return { runtime: of("dependencies"), development: of("(?:dev|build)-dependencies") };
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
    if (name) names[isGem || inGroup || forDevelopment ? "development" : "runtime"].push(name);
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

const READERS: [RegExp, Reader][] = [
  [/^package\.json$/, json("dependencies", "devDependencies")],
  [/^composer\.json$/, json("require", "require-dev")],
  [/^pyproject\.toml$/, pyproject],
  [/^[\w-]{0,20}requirements[\w.-]{0,20}\.txt$/, requirementsFile],
  [
    /^setup\.py$/,
    (text) => ({
      runtime: requirements(noHashComments(text), /\binstall_requires/),
      development: requirements(noHashComments(text), /\btests_require/),
    }),
  ],
  [
    /^setup\.cfg$/,
    (text) => declared(/^install_requires ?=(.*(?:\r?\n[ \t].*)*)/m.exec(text)?.[1] ?? "", /^[ \t]*(\w[\w.-]*)/gm),
  ],
  [
    /^Pipfile$/,
    (text) => ({ runtime: keys(tables(text, /^packages$/)), development: keys(tables(text, /^dev-packages$/)) }),
  ],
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
  [/^conanfile\.txt$/, (text) => declared(tables(text, /^requires$/), /^([\w.+-]+)\//gm)],
  [
    /^vcpkg\.json$/,
    (text) => ({
      runtime: Object.values(jsonSection(text, "dependencies")).map((entry) => String(Object(entry).name ?? entry)),
      development: [],
    }),
  ],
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

export function findDependencies(texts: Texts): Manifest[] {
  const clean = (names: string[]): string[] => [...new Set(names)].filter((name) => PACKAGE_NAME.test(name));
  return [...texts].flatMap(([path, text]) => {
    const names = readerOf(path)?.(text, path);
    if (!names || /(^|\/)(_?examples?|samples?|playground|template[\w-]*|__tests__)\//i.test(path)) return [];
    // What only the tests, the manual or the benchmarks need is not needed to run it.
    const aside = /(^|\/)(tests?|docs?|bench(es|marks?)?|fuzz)\//i.test(path);
    const runtime = aside ? [] : clean(names.runtime);
    const development = clean(aside ? [...names.runtime, ...names.development] : names.development);
    return [
      {
        ...wholeFile(path, text),
        runtime,
        development,
        readable: !path.endsWith(".json") || parseJson(text) !== undefined,
      },
    ];
  });
}
