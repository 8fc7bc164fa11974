import type { TreeFile } from "./git.ts";

/** Nobody writes a larger file by hand. */
const MAX_FILE_BYTES = 1_000_000;

const VENDORED = /(^|\/)(node_modules|bower_components|_?vendor(ed)?|third[-_]?party|Pods|\.yarn|\.?venv|dist)\//i;
const GENERATED = /[.-]min\.(js|css)$|\.(map|snap|svg)$|\.pb\.(go|cc|h)$|_pb2(_grpc)?\.pyi?$|[._]generated\.\w+$/;
const LOCK = /(\.lockb?|-lock\.(json|yaml)|\.lock\.json|(^|\/)(go\.sum|npm-shrinkwrap\.json))$/;

/** Whether a file is the owner's own work, as far as its path and size tell. */
export function isAuthored({ path, size }: TreeFile): boolean {
  return size <= MAX_FILE_BYTES && !VENDORED.test(path) && !GENERATED.test(path) && !LOCK.test(path);
}
