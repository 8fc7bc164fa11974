import { languageOf } from "../facts/languages.ts";
import type { Shares } from "../history/history.ts";
import { COUNTS, type Index, KEY } from "./index-file.ts";
import type { Question } from "./terms.ts";

interface Role {
  path: RegExp;
  /** Phrases where one word would mislead: "release" is also said of a lock, and "document" of a parser's input. */
  askedFor: RegExp;
  whenAskedFor: number;
}

/** Files that talk about the code, and so repeat its words, without being it. The first that matches counts. */
const ROLES: Role[] = [
  {
    path: /(^|\/)(change(log|s)|history|news|releases?([-_]?notes)?|whats[-_]?new)(\/|(\.(md|rst|txt))?$)/i,
    askedFor: /\b(change ?log|release notes|(which|what|last|latest) (release|version))\b/i,
    whenAskedFor: 1.5,
  },
  {
    path: /(^|\/)(tests?|testing|testdata|specs?|__tests__|fixtures|e2e)\/|(^|\/)(test_|conftest\.|tests?\.)|[._-](test|spec)\.\w+$|Tests?\.\w+$/,
    askedFor: /\b[Tt]est|[a-z]Test|_test|\b(fixture|mock)/,
    // A question about a test is as often about the code that it tests.
    whenAskedFor: 1,
  },
  {
    path: /(^|\/)(examples?|samples?|demos?|tutorials?|bench(es|marks?)?)\//i,
    askedFor: /\b((?<!for )example|sample code|demo|tutorial|benchmark)s?\b/i,
    whenAskedFor: 1,
  },
  {
    path: /(^|\/)(docs?|documentation)\/.*\.(html?|css|js)$|\.(mdx?|rst|txt|adoc)$|(^|\/)(README|LICENSE|COPYING)$/i,
    askedFor:
      /\b(readme|licen[cs]e|(the|her|his|their|any) (docs|documentation|manual|guide)(?=\s*(\?|,|$)| (says?|on|about|for)\b))/i,
    whenAskedFor: 1.5,
  },
];

const SUPPORTING = 0.5;
const NOT_CODE = 0.7;

/** A file's role, or else its standing. The patterns are most of a search's time, so searches of one head share this. */
const kindsByHead = new WeakMap<Index["files"], (Role | number)[]>();

/** The factor on a file's score for what it is. */
export function standingFor({ files }: Index, question: string): (at: number, path: string) => number {
  const wanted = new Set(ROLES.filter(({ askedFor }) => askedFor.test(question)));
  const kinds = kindsByHead.get(files) ?? new Array<Role | number>(files.length);
  kindsByHead.set(files, kinds);
  return (at, path) => {
    kinds[at] ??= ROLES.find((role) => role.path.test(path)) ?? (languageOf(path) ? 1 : NOT_CODE);
    const kind = kinds[at];
    return typeof kind === "number" ? kind : wanted.has(kind) ? kind.whenAskedFor : SUPPORTING;
  };
}

const OTHERS = 0.6;
const TOUCHED = 0.8;

/** The factor on a file's score for the owner's part in it. Where that is unknown, nothing counts against a file. */
export function ownershipBy(shares: Shares | undefined): (path: string) => number {
  const byPath = new Map(shares);
  return (path) => {
    const share = shares ? byPath.get(path) : 1;
    return share === undefined ? OTHERS : TOUCHED + (1 - TOUCHED) * share;
  };
}

/** What speaks for each file and each passage, by its row in the index. */
export interface Evidence {
  /** The question's words in a file's text and path. */
  words: Float64Array;
  /** The question's names that a file defines or bears. */
  names: Float64Array;
  passages: Float64Array;
  /** What the question's words are worth in all, found or not. */
  worth: number;
}

// BM25's usual constants: how fast repeats stop counting, and how much length counts against a text.
const SATURATION = 1.2;
const LENGTH_PENALTY = 0.75;
/** Among a handful of files no word would be rare, and a small repository would lose to every large one. */
const MIN_FILES = 50;

function bm25(count: number, relativeLength: number): number {
  return (count * (SATURATION + 1)) / (count + SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * relativeLength));
}

function add(scores: Float64Array, at: number, score: number): void {
  scores[at] = (scores[at] as number) + score;
}

const rowOf = (posting: number): number => Math.floor(posting / COUNTS);

function weightedTerms({ words, pairs }: Question): Map<string, number> {
  return new Map([...pairs.map((pair) => [pair, 1] as const), ...words]);
}

/** The keys whose postings `weigh` needs. */
export function keysOf(question: Question): string[] {
  return [
    ...[...weightedTerms(question).keys()].flatMap((term) => [term, KEY.name + term, KEY.path + term]),
    ...[...question.names.keys()].flatMap((name) => [KEY.definition + name, KEY.fileName + name]),
  ];
}

/** "Has she worked with Kafka?" has no answer where only "work" occurs. */
export function knowsSubject({ postings }: Index, { words, pairs, names }: Question): boolean {
  const heaviest = Math.max(...words.values());
  const subject = [...pairs, ...[...words.keys()].filter((word) => words.get(word) === heaviest)];
  return [
    ...subject.flatMap((term) => [term, KEY.path + term]),
    ...[...names.keys()].map((name) => KEY.fileName + name),
  ].some((key) => postings.get(key)?.length);
}

function occurrences({ files, passages, postings }: Index, key: string) {
  const list = postings.get(key) ?? new Uint32Array();
  const byFile = new Map<number, number>();
  for (const posting of list) {
    const file = passages.file[rowOf(posting)] as number;
    byFile.set(file, (byFile.get(file) ?? 0) + (posting % COUNTS));
  }
  return { list, byFile, rarity: Math.log((Math.max(files.length, MIN_FILES) + 1) / (byFile.size + 0.5)) };
}

export function weigh(index: Index, question: Question): Evidence {
  const { files } = index;
  const lengths = index.passages.length;
  const total = files.reduce((sum, file) => sum + file.length, 1);
  const [meanFile, meanPassage] = [total / files.length, total / lengths.length];
  const words = new Float64Array(files.length);
  const names = new Float64Array(files.length);
  const passages = new Float64Array(lengths.length);
  let worth = 0;

  for (const [term, weight] of weightedTerms(question)) {
    const inText = occurrences(index, term);
    const value = weight * inText.rarity;
    if (question.words.has(term)) worth += value;
    for (const [file, count] of inText.byFile) {
      add(words, file, value * bm25(count, (files[file]?.length ?? 0) / meanFile));
    }
    for (const posting of inText.list) {
      const row = rowOf(posting);
      add(passages, row, value * bm25(posting % COUNTS, (lengths[row] as number) / meanPassage));
    }
    const inName = occurrences(index, KEY.name + term);
    for (const posting of inName.list) add(passages, rowOf(posting), weight * inName.rarity);
    const inPath = occurrences(index, KEY.path + term);
    for (const file of inPath.byFile.keys()) add(words, file, weight * inPath.rarity);
  }

  for (const [name, weight] of question.names) {
    const defined = occurrences(index, KEY.definition + name);
    for (const file of defined.byFile.keys()) add(names, file, weight * defined.rarity);
    for (const posting of defined.list) add(passages, rowOf(posting), weight * defined.rarity);
    const borne = occurrences(index, KEY.fileName + name);
    for (const file of borne.byFile.keys()) add(names, file, weight * borne.rarity);
  }
  return { words, names, passages, worth };
}
