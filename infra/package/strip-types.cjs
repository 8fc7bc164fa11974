// Node runs TypeScript everywhere but under node_modules. Once installed there, this package has esbuild do that part.
// A build step would do as well, but npm skips it for a git URL when install scripts are off.
const { readFileSync } = require("node:fs");
const { registerHooks } = require("node:module");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");

const root = pathToFileURL(join(__dirname, "../../")).href;

if (root.includes("/node_modules/")) {
  const { transformSync } = require("esbuild");
  registerHooks({
    load(url, context, next) {
      if (!url.startsWith(root) || !url.endsWith(".ts")) return next(url, context);
      const { code } = transformSync(readFileSync(new URL(url), "utf8"), { loader: "ts", sourcefile: url });
      return { format: "module", source: code, shortCircuit: true };
    },
  });
}
