import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { buffer, text } from "node:stream/consumers";
import ignore from "ignore";

export interface TreeFile {
  path: string;
  size: number;
  id: string;
}

/** A file, a folder, a symbolic link or a submodule. */
interface TreeEntry extends TreeFile {
  mode: string;
}

/** A repository as of one commit. There is never a checkout, so no link, filter or hook in it can act. */
export interface Snapshot {
  gitDir: string;
  commit: string;
  /** Paths that the owner wants nobody shown, as in a .gitignore. */
  exclude?: string[] | undefined;
}

const DEADLINE_MS = 300_000;

const SAFE = [
  "protocol.allow=never",
  "protocol.https.allow=always",
  "protocol.file.allow=user",
  "transfer.fsckObjects=true",
  "core.hooksPath=/dev/null",
  "credential.helper=",
].flatMap((setting) => ["-c", setting]);

function start(args: string[], input: string, detached = false): ChildProcessWithoutNullStreams {
  // Inside a git hook, the inherited GIT_DIR and its kin would point every command at the wrong repository.
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!SSL_)/.test(name));
  const own = { GIT_TERMINAL_PROMPT: "0", GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", LC_ALL: "C" };
  // Merely reading a partial clone would otherwise download into it.
  const env = { ...Object.fromEntries(inherited), ...own, GIT_NO_LAZY_FETCH: "1" };
  const child = spawn("git", [...SAFE, ...args], { env, detached });
  const deadline = setTimeout(() => child.kill(), DEADLINE_MS);
  child.on("close", () => clearTimeout(deadline));
  // If git stops reading, its exit status says why.
  child.stdin.on("error", () => {}).end(input);
  return child;
}

/** Gives git's warnings. */
async function succeeded(child: ChildProcessWithoutNullStreams): Promise<string> {
  const exit = new Promise((resolve, reject) => child.on("close", resolve).on("error", reject));
  const [status, complaint] = await Promise.all([exit, text(child.stderr)]);
  if (status !== 0) throw new Error(status === null ? "git ran out of time" : complaint.trim());
  return complaint;
}

export async function gitBytes(args: string[], input = ""): Promise<Buffer> {
  const child = start(args, input);
  return (await Promise.all([buffer(child.stdout), succeeded(child)]))[0];
}

export async function git(args: string[], input = ""): Promise<string> {
  return (await gitBytes(args, input)).toString().trimEnd();
}

/** Runs a command that talks to another repository. The signal ends git with its helpers, and its reason is thrown. */
export async function gitUntil(signal: AbortSignal, args: string[]): Promise<{ output: string; warnings: string }> {
  signal.throwIfAborted();
  const child = start(args, "", true);
  const end = (): void => {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // It has just ended by itself.
    }
  };
  signal.addEventListener("abort", end);
  process.prependListener("exit", end);
  try {
    const [output, warnings] = await Promise.all([text(child.stdout), succeeded(child)]);
    return { output, warnings };
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    signal.removeEventListener("abort", end);
    process.off("exit", end);
  }
}

/** The newest commit of a working tree or a bare repository, or the one that a revision names. */
export async function headOf(folder: string, revision = "HEAD"): Promise<Snapshot> {
  const [gitDir = "", inner] = (await git(["-C", folder, "rev-parse", "--absolute-git-dir", "--show-prefix"])).split(
    "\n",
  );
  if (inner) throw new Error("it is a folder inside a repository, not a repository of its own");
  const verify = ["--git-dir", gitDir, "rev-parse", "--verify", "--end-of-options", `${revision}^{commit}`];
  const commit = await git(verify).catch(({ message }: Error) => {
    if (message.includes("is ambiguous")) throw new Error(`several commits start with ${revision}; give more of it`);
    throw new Error(revision === "HEAD" ? "it has no commits" : `it has no commit, tag or branch ${revision}`);
  });
  return { gitDir, commit };
}

function entriesIn(listing: string, exclude: Snapshot["exclude"]): TreeEntry[] {
  const isExcluded = excluder(exclude);
  return listing.split("\0").flatMap((entry) => {
    const [, mode, id, size, path] = /^(\d+) \w+ (\w+) +(\S+)\t(.+)$/s.exec(entry) ?? [];
    if (!mode || !id || !path || isExcluded(mode === "040000" ? `${path}/` : path)) return [];
    return [{ mode, path, size: Number(size), id }];
  });
}

/** Tells whether a path is excluded. A folder's ends in a slash. Case is ignored, so that a slip in it hides more, not less. */
export function excluder(exclude: string[] = []): (path: string) => boolean {
  if (exclude.length === 0) return () => false;
  const patterns = ignore({ allowRelativePaths: true }).add(exclude.join("\n"));
  return (path) => patterns.ignores(path);
}

/** Regular files only: no symbolic links, no submodules and nothing that is excluded. */
export async function listFiles({ gitDir, commit, exclude }: Snapshot): Promise<TreeFile[]> {
  const listing = await git(["--git-dir", gitDir, "ls-tree", "-r", "-l", "-z", "--full-tree", commit]);
  return entriesIn(listing, exclude).flatMap(({ mode, path, size, id }) =>
    mode.startsWith("100") ? [{ path, size, id }] : [],
  );
}

/** The entry at a path, or with a closing slash, the entries in that folder. */
export async function entriesAt({ gitDir, commit, exclude }: Snapshot, path: string): Promise<TreeEntry[]> {
  const list = ["ls-tree", "-l", "-z", commit, "--", path || "."];
  return entriesIn(await git(["--literal-pathspecs", "--git-dir", gitDir, ...list]), exclude);
}

interface Reading<T> {
  /** Gives a function that thins out a file's bytes as they come, piece by piece. */
  sieveFor?: (file: T) => ((piece: Buffer) => Buffer) | undefined;
  /** A file of which more is left is passed over. */
  maxBytes?: number;
}

/** Streams the text of files through one git process, and passes over binary ones. */
export async function* readFiles<T extends TreeFile>(
  gitDir: string,
  files: T[],
  { sieveFor, maxBytes = Infinity }: Reading<T> = {},
): AsyncGenerator<[T, string]> {
  if (files.length === 0) return;
  const ids = files.map(({ id }) => `${id}\n`).join("");
  // Below this threshold, git holds a whole file in memory.
  const options = ["-c", "core.bigFileThreshold=2m", "--git-dir", gitDir];
  const child = start([...options, "cat-file", "--batch=%(objectsize)", "--buffer"], ids);
  const outcome = succeeded(child).then(
    () => undefined,
    (error: Error) => error,
  );
  const chunks: AsyncIterator<Buffer, undefined> = child.stdout[Symbol.asyncIterator]();
  let pending: Buffer = Buffer.alloc(0);
  /** Hands over the next bytes of git's output. */
  const take = async (bytes: number, { path }: T, use: (piece: Buffer) => void): Promise<void> => {
    for (let left = bytes; left > 0; ) {
      const chunk = pending.length > 0 ? pending : (await chunks.next()).value;
      if (!chunk) throw (await outcome) ?? new Error(`git has lost ${path}`);
      use(chunk.subarray(0, left));
      pending = chunk.subarray(left);
      left -= chunk.length;
    }
  };
  try {
    for (const file of files) {
      let header = "";
      await take(`${file.size}\n`.length, file, (piece) => (header += piece));
      if (header !== `${file.size}\n`) throw new Error(`git has lost ${file.path}`);
      const sieve = sieveFor?.(file);
      const pieces: Buffer[] = [];
      let bytes = 0;
      await take(file.size, file, (whole) => {
        const piece = sieve?.(whole) ?? whole;
        bytes += piece.length;
        if (bytes <= maxBytes) pieces.push(piece);
      });
      await take(1, file, () => {});
      const content = Buffer.concat(pieces);
      if (bytes <= maxBytes && !content.includes(0)) yield [file, new TextDecoder().decode(content)];
    }
  } finally {
    child.stdout.destroy();
    child.kill();
  }
}

/** Lines of a file, counted from 1, both ends included. */
export interface Place {
  path: string;
  startLine: number;
  endLine: number;
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

export function linesOf(text: string): string[] {
  return text.replace(/\r?\n$/, "").split(/\r?\n/);
}
