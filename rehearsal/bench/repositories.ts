import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { computeFacts } from "../../agent/doorman/repositories/facts/facts.ts";
import { headOf, listFiles, readFiles, type Snapshot } from "../../agent/doorman/repositories/git.ts";
import { search } from "../../agent/doorman/repositories/search.ts";
import { buildIndex } from "../../agent/doorman/repositories/search-index.ts";
import { gitIn, scratch } from "../scratch.ts";
import { type Benchmark, median, ms, repeat, timed, times } from "./figures.ts";

const QUESTIONS = [
  "How does the gateway keep spending under the cap?",
  "Where are free slots computed from the calendar?",
  "What happens when the visitor changes their nick?",
  "How is the firewall set up?",
  "Which tests cover the outbox?",
];

/** Copies of this project's source, each with some names of its own, so that the vocabulary grows as a real one does. */
async function repositoryOf(count: number): Promise<Snapshot> {
  const own = await headOf(join(import.meta.dirname, "../.."));
  const sources: [string, string][] = [];
  const files = (await listFiles(own)).filter(({ path, size }) => path.endsWith(".ts") && size < 5000);
  for await (const [{ path }, text] of readFiles(own.gitDir, files)) sources.push([path, text]);
  const entries = Array.from({ length: count }, (_, index) => {
    const [path, text] = sources[index % sources.length] as [string, string];
    const copy = Math.floor(index / sources.length).toString(36);
    const content = `// ${index}\n${text.replace(/\b[a-z]{9}\b/g, `$&${copy}`)}`;
    return `M 100644 inline part-${copy}/${path}\ndata ${Buffer.byteLength(content)}\n${content}\n`;
  });
  const folder = scratch();
  gitIn(folder, "init", "--bare", "--initial-branch=main");
  const input = `commit refs/heads/main\ncommitter Example <example@example.com> 0 +0000\ndata 0\n${entries.join("")}`;
  execFileSync("git", ["fast-import", "--quiet", "--depth=0"], { cwd: folder, input });
  return headOf(folder);
}

function prepare(snapshot: Snapshot): Promise<number> {
  return timed(async () => {
    writeFileSync(join(snapshot.gitDir, "search-index"), await buildIndex(snapshot));
    await computeFacts(snapshot);
  });
}

export const repositories: Benchmark = async () => {
  const small = await repositoryOf(5000);
  const megabytes = (await listFiles(small)).reduce((sum, { size }) => sum + size, 0) / 1e6;
  const grep = median(
    await repeat(3, () => timed(() => gitIn(small.gitDir, "grep", "-I", "-c", "-F", "reserve", "HEAD"))),
  );
  const prepared = await prepare(small);
  const mirror = { gitDir: small.gitDir, indexFile: join(small.gitDir, "search-index") };
  const searches = await repeat(20, (index) =>
    timed(() => search(mirror, QUESTIONS[index % QUESTIONS.length] ?? "", 10)),
  );
  const large = await prepare(await repositoryOf(50_000));
  return [
    {
      what: `Facts and index for 5,000 files, ${megabytes.toFixed(0)} MB`,
      measured: `${ms(prepared)}, ${times(prepared, grep)} a git grep`,
      target: "5 times, or 3 s",
      met: prepared <= Math.max(5 * grep, 3000),
    },
    {
      what: "The same for 50,000 files",
      measured: `${ms(large)}, ${times(large, prepared)} that`,
      target: "12 times",
      met: large <= 12 * prepared,
    },
    {
      what: "One search in 5,000 files: median and slowest of 20",
      measured: `${ms(median(searches))}, ${ms(Math.max(...searches))}`,
      target: "150 ms",
      met: Math.max(...searches) <= 150,
    },
  ];
};
