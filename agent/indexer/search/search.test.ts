import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as fc from "fast-check";
import { record } from "../../../rehearsal/support/history.ts";
import { commit, scratch } from "../../../rehearsal/support/scratch.ts";
import { headOf } from "../git.ts";
import { buildIndex } from "./build.ts";
import { search } from "./search.ts";

async function searchIn(files) {
  const snapshot = await headOf(commit(files));
  const indexFile = join(scratch({ index: await buildIndex(snapshot) }), "index");
  return (question, limit = 10) => search({ gitDir: snapshot.gitDir, indexFile }, question, limit);
}

const pathsOf = (hits) => hits.map(({ path }) => path);
const filler = (lines) => "    step();\n".repeat(lines);

const DEFINITIONS = {
  "a.py": "    async def drainQueue(self):",
  "a.js": "export async function drainQueue(queue) {",
  "b.js": "const drainQueue = (queue) => {",
  "a.ts": "  private async drainQueue(queue: Queue): Promise<void> {",
  "a.go": "func (w *Worker) drainQueue(ctx context.Context) error {",
  "a.rs": "pub(crate) async fn drainQueue<T>(queue: T) {",
  "a.java": "    public static List<Job> drainQueue(Queue queue) throws IOException {",
  "a.cs": "    public async Task drainQueue(Queue queue)\n    {",
  "a.c": "static struct job *drainQueue(struct queue *queue)\n{",
  "a.cpp": "void Worker::drainQueue(Queue& queue) const {",
  "a.rb": "  def self.drainQueue(queue)",
  "a.php": "    public function drainQueue($queue) {",
  "a.kt": "suspend fun drainQueue(queue: Queue) {",
  "a.swift": "    public func drainQueue(_ queue: Queue) {",
  "a.sh": "drainQueue() {",
};

for (const [path, definition] of Object.entries(DEFINITIONS)) {
  test(`a range starts at the definition, ahead of the calls: ${path}`, async () => {
    const calls = "    drainQueue(queue);\n".repeat(5);
    const find = await searchIn({ [path]: `${filler(37)}${definition}\n${filler(60)}`, [`calls-${path}`]: calls });
    const [first] = await find("What does drainQueue do?");
    assert.deepEqual([first.path, first.startLine, first.endLine], [path, 38, 61]);
    assert.equal(first.lines[0], definition.split("\n")[0]);
  });
}

test("the comment above a definition belongs to its range", async () => {
  const find = await searchIn({ "a.go": `${filler(20)}// Evicts stale entries.\nfunc sweep() {\n${filler(20)}` });
  assert.equal((await find("how is a stale entry evicted"))[0].startLine, 21);
});

test("a method is found in the class that the question names", async () => {
  const define = (name) => `class ${name}:\n${filler(12)}    def close(self):\n${filler(12)}`;
  const find = await searchIn({ "a.py": define("Reader") + define("Writer") });
  const starts = (await find("How does a writer close?")).map(({ startLine }) => startLine);
  assert.equal(starts[0], 40);
});

test("plain words meet identifiers, inflections, abbreviations and paths", async () => {
  const find = await searchIn({
    "a.ts": "parseHTTPHeader()",
    "b.py": "validate_entry()",
    "c.go": "db.Conn()",
    "d.rs": "websocket()",
    "e.rb": "Größe",
    "billing/f.c": "run()",
  });
  for (const [question, path] of [
    ["Where are headers parsed?", "a.ts"],
    ["validation of entries", "b.py"],
    ["database connections", "c.go"],
    ["web sockets", "d.rs"],
    ["größe", "e.rb"],
    ["How does billing work?", "billing/f.c"],
    ["What's in d.rs?", "d.rs"],
  ]) {
    assert.deepEqual(pathsOf(await find(question)), [path], question);
  }
});

test("source comes before tests and pages, unless the question asks for those", async () => {
  const find = await searchIn({
    "src/z.py": "evict(cache)",
    "tests/a.py": "evict(cache); evict(cache)",
    "docs/a.md": "Evict the cache. Evict the cache.",
  });
  assert.equal((await find("How is the cache evicted?"))[0].path, "src/z.py");
  assert.equal((await find("Which tests evict the cache?"))[0].path, "tests/a.py");
  assert.equal((await find("What does the manual say on evicting the cache?"))[0].path, "docs/a.md");
});

test("one file gives ten ranges that do not overlap, and another file still gets a turn", async () => {
  const many = Array.from({ length: 40 }, (_, at) => `def step${at}():\n    retry()\n${filler(3)}`).join("");
  const find = await searchIn({ "a.py": many, "b.py": "retry()" });
  const hits = await find("retry");
  assert.equal(hits.length, 10);
  assert.ok(pathsOf(hits).slice(0, 3).includes("b.py"));
  const lines = hits.flatMap(({ path, startLine, lines }) => lines.map((_, at) => `${path}:${startLine + at}`));
  assert.equal(new Set(lines).size, lines.length);
});

test("small talk and an absent subject find nothing, though their words occur", async () => {
  const find = await searchIn({
    "a.py": "# Hello, thanks! Good morning. How are you today? It works like this. re don",
  });
  for (const question of [
    "",
    "?!",
    "Hello!",
    "Thanks, you’re good",
    "I don't",
    "how are you",
    "Has she worked with Kafka?",
  ]) {
    assert.deepEqual(await find(question), [], question);
  }
  assert.deepEqual(pathsOf(await find("Where is `hello`?")), ["a.py"]);
});

test("a full match in a small repository outscores a partial one in a larger one", async () => {
  const others = Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`f${at}.py`, "step()"]));
  const small = await searchIn({ "a.py": "rotate(keys)" });
  const large = await searchIn({ ...others, "a.py": "rotate(image)" });
  const [[full], [partial]] = [await small("rotating keys"), await large("rotating keys")];
  assert.ok(full.score > partial.score, `${full.score} against ${partial.score}`);
});

test("a repository with nothing to index finds nothing", async () => {
  const find = await searchIn({ "vendor/a.py": "retry()", "b.bin": Buffer.from("retry\0"), "retry.py": "" });
  assert.deepEqual(await find("retry"), []);
});

test("for any question, hits are in order and quote the lines that they name", async () => {
  const text = `# Queue\n${"class Queue:\n    # Adds a job.\n    def push(job):\n        constructor(job)\n".repeat(9)}`;
  const find = await searchIn({ "a.py": text, "b.md": text.replaceAll("\n", "\r\n") });
  const word = fc.oneof(fc.constantFrom("Queue.push", "job", "constructor", "__proto__", "a.py"), fc.string());
  await fc.assert(
    fc.asyncProperty(fc.array(word), async (words) => {
      const hits = await find(`queue ${words.join(" ")}`);
      assert.ok(hits.length > 0);
      for (const [at, { startLine, endLine, lines, score }] of hits.entries()) {
        assert.deepEqual(lines, text.split("\n").slice(startLine - 1, endLine));
        assert.ok(score > 0 && score <= (hits[at - 1]?.score ?? Number.MAX_VALUE));
      }
    }),
    { numRuns: 30 },
  );
});

test("250 searches at once fit in a heap that holds the index's list of files only a few times", async () => {
  const files = Array.from({ length: 3000 }, (_, n) => [
    `${"folder/".repeat(30)}${n}.py`,
    `def drain_${n % 9}(): pass`,
  ]);
  const snapshot = await headOf(record([{ by: "Ada <ada@example.com>", files: Object.fromEntries(files) }]));
  const mirror = { gitDir: snapshot.gitDir, indexFile: join(scratch({ index: await buildIndex(snapshot) }), "index") };
  const program = `const { search } = await import(${JSON.stringify(import.meta.resolve("./search.ts"))});
    const all = await Promise.all(Array.from({ length: 250 }, () => search(${JSON.stringify(mirror)}, "drain", 3)));
    console.log(all.filter((hits) => hits.length === 3).length);`;
  const flags = ["--max-old-space-size=64", "--input-type=module", "--eval", program];
  assert.equal(execFileSync(process.execPath, flags, { encoding: "utf8", stdio: "pipe" }).trim(), "250");
});

test("a search that fails holds up no other, and one that waits behind a refresh reads the new index", async () => {
  const [old, fresh] = await Promise.all(["old", "fresh"].map((name) => headOf(commit({ [`${name}.py`]: "drain()" }))));
  const folder = scratch({ index: await buildIndex(old), next: await buildIndex(fresh) });
  const ask = ({ gitDir }, name = "index") => search({ gitDir, indexFile: join(folder, name) }, "drain", 1);
  const [failed, first] = [ask(old, "missing"), ask(old)];
  const nothing = search({ gitDir: old.gitDir, indexFile: join(folder, "index") }, "kafka", 1);
  await assert.rejects(failed, /ENOENT/);
  assert.deepEqual(pathsOf(await first), ["old.py"]);
  renameSync(join(folder, "next"), join(folder, "index"));
  assert.deepEqual([pathsOf(await ask(fresh)), await nothing], [["fresh.py"], []]);
});
