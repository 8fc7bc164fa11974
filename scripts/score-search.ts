/** Scores search on a file of SWE-QA's questions, beside plain BM25. docs/answers.md gives the rules. */
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { z } from "zod";
import { git, listFiles, readFiles, type Snapshot } from "../agent/indexer/git.ts";
import { buildIndex } from "../agent/indexer/search/build.ts";
import { search } from "../agent/indexer/search/search.ts";
import { explain } from "../agent/runtime/program.ts";

/** The text of each Python file, by path. */
type Sources = Map<string, string>;

const Example = z.object({ question: z.string(), answer: z.string() });

async function readExamples(file: string): Promise<z.infer<typeof Example>[]> {
  const lines = new TextDecoder().decode(await readFile(file)).split("\n");
  return lines.flatMap((line, at) => {
    try {
      return line.trim() === "" ? [] : [Example.parse(JSON.parse(line))];
    } catch {
      throw new Error(`Line ${at + 1} of ${file} is not a JSON object with a question and an answer.`);
    }
  });
}

async function readSources(snapshot: Snapshot): Promise<Sources> {
  const files = (await listFiles(snapshot)).filter(({ path }) => path.endsWith(".py"));
  const sources: Sources = new Map();
  for await (const [{ path }, text] of readFiles(snapshot.gitDir, files)) sources.set(path, text);
  return sources;
}

/** The first path in the answer that exists. A bare file name can fit several files. */
function namedFiles(answer: string, sources: Sources): string[] | undefined {
  return (answer.match(/\w[\w/.-]*\.py\b/g) ?? [])
    .map((named) => [...sources.keys()].filter((path) => `/${path}`.endsWith(`/${named}`)))
    .find((paths) => paths.length > 0);
}

/** The file of the first compound name in the answer that only one file defines. */
function inferredFiles(answer: string, sources: Sources): string[] | undefined {
  return (answer.match(/\w+/g) ?? [])
    .filter((name) => /_|[a-z][A-Z]|[A-Z]{2}[a-z]{2}/.test(name))
    .map((name) => new RegExp(`(?:class|def) ${name}[(:]`))
    .map((definition) => [...sources].filter(([, text]) => definition.test(text)).map(([path]) => path))
    .find((paths) => paths.length === 1);
}

/** Whole Python files and lower-case words, with nothing else. */
function plainBm25(sources: Sources): (question: string) => string[] {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/\w+/g) ?? [];
  const files = [...sources].map(([path, text]) => {
    const words = wordsOf(text);
    const counts = new Map<string, number>();
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    return { path, counts, length: words.length };
  });
  const meanLength = files.reduce((sum, { length }) => sum + length, 0) / files.length;
  return (question) => {
    const scores = new Map<string, number>();
    for (const word of wordsOf(question)) {
      const holders = files.filter(({ counts }) => counts.has(word));
      const rarity = Math.log(1 + (files.length - holders.length + 0.5) / (holders.length + 0.5));
      for (const { path, counts, length } of holders) {
        const count = counts.get(word) ?? 0;
        const damping = 1.2 * (0.25 + (0.75 * length) / meanLength);
        scores.set(path, (scores.get(path) ?? 0) + (rarity * count) / (count + damping));
      }
    }
    return [...scores].sort((a, b) => b[1] - a[1]).map(([path]) => path);
  };
}

function isHit(ranked: string[], reference: string[]): boolean {
  return [...new Set(ranked)].slice(0, 3).some((path) => reference.includes(path));
}

async function score(repository: string, revision: string, questions: string): Promise<void> {
  const examples = await readExamples(questions);
  const gitDir = await git(["-C", repository, "rev-parse", "--absolute-git-dir"]);
  const commit = await git([
    "--git-dir",
    gitDir,
    "rev-parse",
    "--verify",
    "--end-of-options",
    `${revision}^{commit}`,
  ]).catch(() => {
    throw new Error(`${repository} has no revision ${revision}.`);
  });
  const sources = await readSources({ gitDir, commit });
  const baseline = plainBm25(sources);
  const tally = () => ({ questions: 0, search: 0, "plain BM25": 0 });
  const table = { named: tally(), inferred: tally() };
  const folder = await mkdtemp(join(tmpdir(), "doorman-"));
  try {
    const indexFile = join(folder, "index");
    await writeFile(indexFile, await buildIndex({ gitDir, commit }));
    for (const { question, answer } of examples) {
      const named = namedFiles(answer, sources);
      const reference = named ?? inferredFiles(answer, sources);
      if (!reference) continue;
      const found = (await search({ gitDir, indexFile }, question, 10)).map(({ path }) => path);
      const row = named ? table.named : table.inferred;
      row.questions++;
      if (isHit(found, reference)) row.search++;
      else console.log(`Missed ${reference.join(" or ")}: ${question}`);
      if (isHit(baseline(question), reference)) row["plain BM25"]++;
    }
  } finally {
    await rm(folder, { recursive: true });
  }
  console.table(table);
}

try {
  await new Command("score-search")
    .description("Counts the questions whose reference file is among the first three that search returns.")
    .argument("<repository>", "a local git repository")
    .argument("<revision>", "the commit that the questions are about")
    .argument("<questions>", "a JSONL file with a question and an answer on each line")
    .action(score)
    .parseAsync();
} catch (error) {
  console.error(explain(error));
  process.exit(1);
}
