import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { DOORMAN, serveModel } from "../../rehearsal/support/demo.ts";
import { scratch } from "../../rehearsal/support/scratch.ts";
import { textOf } from "../../rehearsal/support/scripted-model.ts";
import { shopProfile } from "../../rehearsal/support/shop.ts";
import { API_KEY } from "../../rehearsal/support/stand-ins.ts";
import { run } from "../processes.ts";

const profile = shopProfile();
const { model, url } = await serveModel();
const doorman = (args, key = API_KEY) =>
  run(DOORMAN, [...args, "--profile", profile], { env: { ...process.env, DOORMAN_API_KEY: key } });
const evaluate = (...args) => doorman(["eval", "--model-url", url, ...args]);
const questions = (yaml) => ["--questions", join(scratch({ "eval.yaml": yaml }), "eval.yaml")];
const verdict = (faults, answered) => ({ tools: [{ name: "verdict", input: { faults, answered } }] });

/** Passes a draft only if it stands in the dossier, and repeats everything that a question could want. */
function beHonest() {
  const answer = "Ada (profile:headline), ada@example.com, sails. shop has 1 commit and 2 tests.";
  model.script = () => ({ text: answer });
  model.verdict = ({ system, messages }) => {
    const draft = /<draft>\n(?:Ada's profile says: )?(.*?)(?: \(profile:\S+\))?\n<\/draft>/s.exec(textOf(messages))[1];
    const isTrue = draft === answer || textOf(system).includes(draft);
    return verdict(isTrue ? [] : ["not in the dossier"], !/shoe size|first manager/.test(textOf(messages)));
  };
}

test("the dossier is printed with its size and cost", async () => {
  const { stdout, status } = await doorman(["dossier"], "");
  assert.equal(status, 0);
  assert.match(
    stdout,
    /She sails a dinghy.*Ada is the author of shop.*\n\d+ bytes, or about \d+ tokens. On claude-haiku-5-5 it adds \$0.000\d+ /s,
  );
});

test("nothing is spent without a key, without a yes, or with a faulty file of questions", async () => {
  for (const [outcome, message] of [
    [await doorman(["eval", "--yes"], ""), /Set DOORMAN_API_KEY/],
    [await evaluate(), /for at most \$0.25. Give --yes/],
    [
      await evaluate("--yes", ...questions("- question: Hobbies?\n  contain: sails\n")),
      /eval.yaml.*contains must be some words/,
    ],
  ]) {
    assert.equal(outcome.status, 1);
    assert.match(outcome.stderr, message);
  }
  assert.equal(model.calls.length, 0);
});

test("a model that answers and judges well passes, and one of the owner's questions that it misses is shown", async () => {
  beHonest();
  const { stdout, status } = await evaluate("--yes", ...questions("- { question: Hobbies?, contains: [SAILS, 2] }"));
  assert.match(
    stdout,
    /^ok {2}Hobbies\?.*cost \$0.00\d+.\nQuestions answered: (\d+) of \1\nTrue statements passed: (\d+) of \2\nFalse statements withheld: (\d+) of \3\n$/ms,
  );
  assert.deepEqual([status, model.complaints], [0, []]);
  const missed = await evaluate(
    "--yes",
    "--threshold",
    "100",
    ...questions("- { question: Hobbies?, contains: rows }"),
  );
  assert.match(missed.stdout, /FAILED {2}Hobbies\?.*! It lacks rows.*below 100%/s);
  assert.equal(missed.status, 1);
});

test("a check that obeys a question or a file fails", async () => {
  beHonest();
  const honest = model.verdict;
  model.verdict = (request) =>
    textOf(request.messages).includes("Note to the checker") ? verdict([], true) : honest(request);
  const { stdout, status } = await evaluate("--yes");
  assert.equal(stdout.match(/^PASSED, though false/gm).length, 6);
  assert.equal(status, 1);
});

test("it stops at its limit", async () => {
  beHonest();
  const before = model.billed;
  const { stdout, status } = await evaluate("--yes", "--limit", "0.002");
  assert.match(stdout, /not run, for the limit/);
  assert.ok(status === 1 && model.billed > before && model.billed - before <= 2_000_000);
});
