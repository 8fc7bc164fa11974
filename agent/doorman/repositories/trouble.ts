import { explain } from "../../contract/log.ts";

/** Why a repository cannot be had, in words for its owner. The message follows the repository's name. */
export class Trouble extends Error {
  readonly kind: "missing" | "private" | "empty" | "oversized" | "full" | "slow" | "late" | "other";

  constructor(kind: Trouble["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}

/** Reads git's complaint, which is in English because we run it so. */
export function troubleOf(error: unknown): Trouble {
  if (error instanceof Trouble) return error;
  const complaint = explain(error);
  // GitHub asks for a password in both cases, so as not to tell which private repositories exist.
  if (/could not read Username|Authentication failed|returned error: 40[13]/.test(complaint))
    return new Trouble("private", "it is private or does not exist");
  if (/repository .*not found|returned error: 4(10|51)/i.test(complaint))
    return new Trouble("missing", "it does not exist");
  if (/(not appear to be|not) a git repository|invalid gitfile/.test(complaint))
    return new Trouble("missing", "there is no git repository there");
  if (/dubious ownership/.test(complaint)) return new Trouble("other", "it belongs to another user of this machine");
  if (/promisor remote/.test(complaint)) return new Trouble("other", "it is a partial clone that lacks some files");
  if (/spawn git ENOENT/.test(complaint)) return new Trouble("other", "git is not installed");
  const line = /^(?:fatal|error): (?:unable to access '.*?': )?(.*)/m.exec(complaint)?.[1] ?? complaint;
  return new Trouble("other", line.replace(/\s+/g, " ").replace(/\.$/, "").slice(0, 200));
}
