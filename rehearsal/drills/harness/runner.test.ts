import assert from "node:assert/strict";
import { test } from "node:test";
import type { Lab } from "../../machines/lab.ts";
import { chooseDrills, type Drill, drillNames, loadDrills } from "./drill.ts";
import { runDrills } from "./runner.ts";

test("a failed drill is undone, and the others still run on a mended system", async (t) => {
  const printed = t.mock.method(console, "log", () => {});
  const done: string[] = [];
  const doing = (what: string) => async () => void done.push(what);
  const breaks: Drill["run"] = async (_, afterwards) => {
    afterwards(doing("first undo"));
    afterwards(() => assert.fail("A bad undo"));
    afterwards(doing("last undo"));
    assert.fail("A fault");
  };
  const drills = new Map<string, Drill>([
    ["purge", { title: "", endsDeployment: true, run: doing("purge") }],
    ["broken", { title: "", run: breaks }],
    ["sound", { title: "", run: doing("sound") }],
  ]);
  const failed = await runDrills(drills, {} as Lab, { serves: doing("serves"), deploy: doing("deploy") });
  assert.deepEqual(failed, ["broken"]);
  assert.deepEqual(done, ["last undo", "first undo", "serves", "deploy", "sound", "serves", "purge"]);
  const output = printed.mock.calls.map((call) => call.arguments[0]).join("\n");
  assert.match(output, /A fault.*A bad undo.*2 passed, 1 failed/s);
});

test("a drill that leaves the system unable to answer has failed", async (t) => {
  t.mock.method(console, "log", () => {});
  const upkeep = { serves: async () => assert.fail("No answer"), deploy: async () => {} };
  const drills = new Map([["careless", { title: "", run: async () => {} }]]);
  assert.deepEqual(await runDrills(drills, {} as Lab, upkeep), ["careless"]);
});

test("drills are chosen by name, each once", () => {
  assert.deepEqual(chooseDrills(["b", "all"], ["a", "b"]), ["b", "a"]);
  assert.throws(() => chooseDrills(["c"], ["a", "b"]), /no drill c\. Choose all, or: a, b/);
});

test("every drill loads", async () => {
  const drills = await loadDrills(drillNames());
  assert.ok(drills.size > 0);
  for (const [name, { title, run }] of drills) assert.ok(title && run, name);
});
