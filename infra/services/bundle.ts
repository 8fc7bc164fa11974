import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { build, type Plugin, version } from "esbuild";
import { digest, type Files } from "../boxes/files.ts";
import { ROOT } from "../package/root.ts";

export interface Built {
  text: string;
  /** Every file that decides the text. */
  inputs: string[];
}

function fingerprint(inputs: string[]): string {
  return inputs
    .reduce((hash, path) => hash.update(`${path}\0`).update(readFileSync(path)), createHash("sha256"))
    .digest("hex");
}

/** Builds again only if an input's content has changed. Bundling the agents is most of a start's and a preview's time. */
export async function cachedBuild(file: string, build: () => Promise<Built>): Promise<string> {
  try {
    const kept: Built & { fingerprint: string } = JSON.parse(readFileSync(file, "utf8"));
    if (kept.fingerprint === fingerprint(kept.inputs)) return kept.text;
  } catch {
    // It was never built, or an input is gone.
  }
  const built = await build();
  try {
    const partial = `${file}.${randomUUID()}`;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(partial, JSON.stringify({ ...built, fingerprint: fingerprint(built.inputs) }));
    renameSync(partial, file);
  } catch {
    // An installation that cannot be written to does without.
  }
  return built.text;
}

const SQLITE = createRequire(import.meta.url).resolve("@photostructure/sqlite");

/** No agent uses a SOCKS proxy or irc-framework's line breaking, so any module can take their place. Mail keeps its own. */
const leanIrcFramework: Plugin = {
  name: "lean-irc-framework",
  setup(bundler) {
    bundler.onResolve({ filter: /^(iconv-lite|socks|\.\/linebreak)$/ }, ({ importer }) =>
      importer.includes("/node_modules/irc-framework/")
        ? { path: join(import.meta.dirname, "utf8-only.ts") }
        : undefined,
    );
  },
};

/** One file that runs on Debian 13's Node, with no node_modules beside it. */
export async function bundle(entry: string): Promise<string> {
  // An installed package may be shared, so nothing is written into it.
  if (ROOT.includes("/node_modules/")) return (await buildBundle(entry)).text;
  const cache = join(ROOT, "node_modules/.cache/doorman", `${digest(`${ROOT} ${version} ${entry}`)}.json`);
  return cachedBuild(cache, () => buildBundle(entry));
}

async function buildBundle(entry: string): Promise<Built> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    platform: "node",
    target: "node20.19",
    format: "cjs",
    write: false,
    metafile: true,
    alias: {
      // Its CommonJS build, because the other finds its binary by reading a stack trace, which minifying breaks.
      "@photostructure/sqlite": SQLITE,
      // Its other build hides its imports from a bundler.
      "jsonc-parser": "jsonc-parser/lib/esm/main.js",
    },
    plugins: [leanIrcFramework],
    external: ["bufferutil", "utf-8-validate"],
  });
  const inputs = [import.meta.filename, ...Object.keys(metafile.inputs).map((path) => resolve(ROOT, path))];
  return { text: outputFiles[0]?.text ?? "", inputs };
}

export async function doormanRelease(): Promise<Files> {
  return {
    "bin/doorman.cjs": await bundle("agent/doorman/main.ts"),
    "bin/mirror.cjs": await bundle("agent/indexer/main.ts"),
  };
}

/** With SQLite's binary for each platform, such as "linux-x64", where SQLite looks for it. */
export async function secretaryRelease(platforms: string[]): Promise<Files> {
  const binaries = platforms.map((platform) => `prebuilds/${platform}/@photostructure+sqlite.glibc.node`);
  return {
    "bin/backup.cjs": await bundle("agent/secretary/store/backup-main.ts"),
    "bin/secretary.cjs": await bundle("agent/secretary/main.ts"),
    "bin/owner.cjs": await bundle("agent/secretary/owner/main.ts"),
    ...Object.fromEntries(binaries.map((path) => [path, readFileSync(join(SQLITE, "../..", path))])),
  };
}
