/** What git records of the owner's part in a repository. */
import type { Sealed } from "../sealed.ts";

export type Role = "author" | "main author" | "contributor" | "unknown";

/** Days are YYYY-MM-DD, by the author's clock. All after `ownCommits` is about the owner's commits alone. */
export interface History {
  role: Role;
  /** If not, the counts are of the part that could be read, and nothing else is told. */
  complete: boolean;
  /** All that are not merges. */
  commits: number;
  /** Those in which no person had a part. They do not count towards the role. */
  botCommits: number;
  ownCommits: number;
  first?: string;
  last?: string;
  /** By YYYY-MM, oldest first. */
  months: Record<string, number>;
  /** At the top level. These and the languages come with the most commits first. */
  folders: { name: string; commits: number }[];
  languages: { name: string; commits: number }[];
  latest: { id: string; date: string; subject: string }[];
}

export const NO_HISTORY: History = {
  role: "unknown",
  complete: false,
  commits: 0,
  botCommits: 0,
  ownCommits: 0,
  months: {},
  folders: [],
  languages: [],
  latest: [],
};

/** A history, and where its details are kept. None of them names anyone. */
export interface Past {
  history: History;
  /** A `Logged` in JSON on each line, newest first. A local repository on the edge has none. */
  logFile?: string | undefined;
  /** `Shares` in JSON, unless the role is unknown. */
  sharesFile?: string | undefined;
  /** Where every version of every file is, and the commits that only reformatted them. */
  blame?: { gitDir: string; ignored: string[] } | undefined;
}

/** For each file that the owner has changed, their share of its commits, up to 1. */
export type Shares = [path: string, share: number][];

export interface Logged {
  id: string;
  date: string;
  subject: string;
  /** Undefined when the role is unknown. */
  byOwner: boolean | undefined;
  paths: string[];
}

/** How much of each commit is downloaded. Line authorship needs the files, and folders and languages the paths. */
export type Extent = "files" | "paths" | "commits";

/** What the job remembers of one repository's history between runs. */
export interface KeptHistory {
  made?: (Past & { sealed: Sealed; commit: string; extent: Extent; likely?: string[] | undefined }) | undefined;
  /** The room in which each extent did not fit, so that it is not downloaded in vain again. */
  tooLarge: Partial<Record<Extent, number>>;
}
