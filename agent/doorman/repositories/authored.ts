import type { TreeFile } from "./git.ts";

/** Nobody writes a larger file by hand. */
export const MAX_FILE_BYTES = 1_000_000;

const VENDORED = [
  /(^|\/)(node_modules|bower_components|jspm_packages|site-packages|_?vendor(s|ed)?|(third|3rd)[-_]?party)\//i,
  /(^|\/)(Pods|Carthage|\.yarn|\.?venv|\.mvn|wwwroot\/lib|googletest|tests?\/(unity|gtest))\//,
  // Deeper down, these are as often the owner's own modules.
  /^(deps|extern|externals?)\//i,
  /(^|\/)(gradlew(\.bat)?|mvnw(\.cmd)?|config\.(guess|sub)|ltmain\.sh|install-sh|\.pnp\.[\w.]{1,12})$/,
  /(^|\/)(catch(_amalgamated)?\.[ch]pp|doctest\.h|(greatest|acutest|utest|munit|unity|sqlite3|stb_\w+)\.[ch])$/,
  /(^|\/)(jquery(-ui)?|modernizr|normalize|font-?awesome)(-[\d.]+)?\.(js|css)$/,
  /(^|\/)(css\/bootstrap[\w.-]*\.css|bootstrap\.bundle\.js)$/,
];
const GENERATED = [
  /(^|\/)(dist|__generated__|\.next|\.nuxt|_build|_site|\.?zig-cache|htmlcov|lcov-report)\//,
  /[.-]min\.(js|css)$|\.(map|snap|svg)$|\.pb(\.gw)?\.(go|cc|h|swift)$|_pb2(_grpc)?\.pyi?$|[._]generated\.\w+$/,
  /\.(designer|g)\.cs$|\.(g|freezed)\.dart$/i,
];
const LOCK =
  /(\.lock(b|file)?|-lock\.(json|yaml)|\.lock\.(json|hcl)|(^|\/)(go(\.work)?\.sum|npm-shrinkwrap\.json|Package\.resolved))$/;

export function isVendored(path: string): boolean {
  return VENDORED.some((pattern) => pattern.test(path));
}

export function isGenerated(path: string): boolean {
  return LOCK.test(path) || GENERATED.some((pattern) => pattern.test(path));
}

/** Whether a file is the owner's own work, as far as its path and size tell. */
export function isAuthored({ path, size }: TreeFile): boolean {
  return size <= MAX_FILE_BYTES && !isVendored(path) && !isGenerated(path);
}
