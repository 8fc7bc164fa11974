/** What actionlint does not look at: who gets which token. */
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";

const FOLDER = join(import.meta.dirname, "../../.github/workflows");
const workflows = readdirSync(FOLDER).map((file) => parse(readFileSync(join(FOLDER, file), "utf8")));
const jobs = workflows.flatMap((workflow) => Object.entries(workflow.jobs));
const jobsWith = (pattern) => jobs.filter(([, job]) => pattern.test(JSON.stringify(job))).map(([name]) => name);
const { real, comment, "stand-ins": standIns } = Object.fromEntries(jobs);

test("no workflow starts with a permission, or runs a fork's code with the repository's rights", () => {
  for (const { on, permissions } of workflows) {
    assert.deepEqual(permissions, {});
    for (const event of Object.keys(on)) assert.ok(["pull_request", "push"].includes(event), event);
  }
});

test("every pull request gets the stand-ins, and only the approved job for our own branches gets secrets", () => {
  assert.equal(standIns.if, undefined);
  assert.deepEqual(jobsWith(/secrets\./), ["real"]);
  assert.equal(real.environment, "real-preview");
  assert.match(
    real.if,
    /^vars.PREVIEW_STACK != '' && github.event.pull_request.head.repo.full_name == github.repository/,
  );
});

test("the one job that can write runs no code from the repository", () => {
  assert.deepEqual(jobsWith(/"write/), ["comment"]);
  assert.ok(comment.steps.every((step) => !step.uses));
});

test("no expression is pasted into a script, no checkout keeps its token, and actions are pinned", () => {
  const { runs } = parse(readFileSync(join(FOLDER, "../actions/tools/action.yml"), "utf8"));
  for (const step of [...jobs.flatMap(([, job]) => job.steps), ...runs.steps]) {
    if (step.run) assert.doesNotMatch(step.run, /\$\{\{/);
    else assert.match(step.uses, /^\.\/|@[\da-f]{40}$/);
    if (step.uses?.startsWith("actions/checkout")) assert.equal(step.with["persist-credentials"], false);
  }
});
