import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "../../agent/doorman/quotes/quote.ts";
import { Places } from "../../agent/doorman/references.ts";
import { LIMITS } from "../../agent/indexer/clone.ts";
import { computeFacts } from "../../agent/indexer/facts/facts.ts";
import { headOf, listFiles, readFiles, type Snapshot } from "../../agent/indexer/git.ts";
import { computeHistory } from "../../agent/indexer/history/compute.ts";
import { buildIndex } from "../../agent/indexer/search/build.ts";
import { search } from "../../agent/indexer/search/search.ts";
import { waitFor } from "../../agent/runtime/time.ts";
import { dossierOf } from "../support/dossier.ts";
import { record } from "../support/history.ts";
import { gitIn, scratch } from "../support/scratch.ts";
import { shopProfile } from "../support/shop.ts";
import { type Benchmark, type Figure, median, ms, repeat, timed, times } from "./figures.ts";
import { residentMemory, withSystem } from "./system.ts";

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

function tenfold(what: string, before: number, after: number): Figure {
  const measured = `${ms(after)}, ${times(after, before)} ${ms(before)}`;
  return { what: `Ten times the ${what}`, measured, target: "12 times", met: after <= 12 * before };
}

/** From the profile's files to a dossier and an answer without a model, with new mirrors each time. */
export const scale: Benchmark = async () => {
  const { gitDir } = await repositoryOf(200);
  const prepare = async (repositories: number, jobs: number): Promise<number> => {
    const repos = Array.from({ length: repositories }, (_, n) => ({ source: gitDir, name: `project-${n}` }));
    const job = (n: number): string =>
      `## Engineer, Firm${n} (${1900 + n} to ${1901 + n})\n\n${"She built queues in Go. ".repeat(8)}\n`;
    const folder = scratch({
      "profile.yaml": JSON.stringify({ name: "Ada", headline: "An example", repos }),
      "about.md": `# Experience\n\n${Array.from({ length: jobs }, (_, n) => job(n)).join("\n")}`,
    });
    const once = async (): Promise<unknown> => {
      const dossier = await dossierOf(folder);
      return quote("Does she know Go?", dossier, new Places(dossier.mirrors, dossier.places));
    };
    return median(await repeat(3, () => timed(once)));
  };
  return [
    tenfold("repositories, 2 to 20", await prepare(2, 1), await prepare(20, 1)),
    tenfold("profile, 10 jobs to 100", await prepare(0, 10), await prepare(0, 100)),
  ];
};

/** Fifty people, 2,000 files, and three of them changed in each commit. */
function historyOf(commits: number): Promise<Snapshot> {
  const changes = Array.from({ length: commits }, (_, n) => ({
    by: `Person Number${n % 50} <person${n % 50}@example.com>`,
    at: `${new Date(1.4e12 + n * 2e7).toISOString().slice(0, 16)}+00:00`,
    message: `Handle case ${n} when the queue is drained\n\nIt was missed.\n\nCo-authored-by: Ada <ada${n % 3}@example.com>`,
    files: Object.fromEntries([1, 7, 31].map((step) => [`part${(n * step) % 40}/m${(n * step) % 2000}.py`, `${n}`])),
  }));
  return headOf(record(changes));
}

export const history: Benchmark = async () => {
  const [snapshot, tenth] = [await historyOf(15_000), await historyOf(1500)];
  const log = (): unknown => execFileSync("git", ["log", "--name-only"], { cwd: snapshot.gitDir, maxBuffer: 1e9 });
  const compute = (of = snapshot): unknown => computeHistory(of, of, ["ada0@example.com"], scratch(), LIMITS);
  const baseline = median(await repeat(3, () => timed(log)));
  const computed = median(await repeat(3, () => timed(compute)));
  return [
    {
      what: "History of 15,000 commits",
      measured: `${ms(computed)}, ${times(computed, baseline)} \`git log --name-only\``,
      target: "3 times",
      met: computed <= 3 * baseline,
    },
    tenfold("commits", median(await repeat(3, () => timed(() => compute(tenth)))), computed),
  ];
};

export const repositories: Benchmark = async () => {
  const small = await repositoryOf(5000);
  const megabytes = (await listFiles(small)).reduce((sum, { size }) => sum + size, 0) / 1e6;
  const grep = median(
    await repeat(3, () => timed(() => gitIn(small.gitDir, "grep", "-I", "-c", "-F", "reserve", "HEAD"))),
  );
  const prepared = await prepare(small);
  const mirror = { gitDir: small.gitDir, indexFile: join(small.gitDir, "search-index") };
  const single = await repeat(20, (index) =>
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
      measured: `${ms(median(single))}, ${ms(Math.max(...single))}`,
      target: "150 ms",
      met: Math.max(...single) <= 150,
    },
  ];
};

/** Each visitor's question is investigated with one search, in the shipped doorman. */
export const searches: Benchmark = async () =>
  withSystem(
    async ({ model, visitors, pid, query }) => {
      let asked = 0;
      model.script = ({ model, messages }) => {
        const question = QUESTIONS[asked++ % QUESTIONS.length];
        if (!model.includes("sonnet")) return { tools: [{ name: "investigate", input: { question } }] };
        return messages.length > 1 ? { text: "Found." } : { tools: [{ name: "search", input: { query: question } }] };
      };
      const all = await visitors(250);
      let peak = 0;
      const watch = setInterval(() => (peak = Math.max(peak, residentMemory(pid("doorman")))), 100);
      const found = "SELECT DISTINCT nick FROM records WHERE tool = 'search' AND outcome LIKE 'gave %'";
      for (const visitor of all) visitor.send("PRIVMSG doorman :Show me");
      const allFound = (): void => assert.equal(query(found).length, all.length);
      const time = await timed(() => waitFor("the searches", 180, allFound).catch(() => {}));
      clearInterval(watch);
      const { length } = query(found);
      return [
        {
          what: "250 searches at once in 50,000 files",
          measured: `${length} answered in ${ms(time)}, at most ${peak.toFixed(0)} MiB`,
          target: "all, under 256 MiB",
          met: length === all.length && peak < 256,
        },
      ];
    },
    {},
    shopProfile((await repositoryOf(50_000)).gitDir),
  );
