import assert from "node:assert/strict";
import { test } from "node:test";
import { realSummary, reportOf, standInSummary } from "./summary.ts";

const clean = { ok: true, changes: [], violations: [], unchecked: [], output: "" };
const summary = (plan, rest) =>
  standInSummary({ commit: "abc", plan: { ...clean, ...plan }, fromNothing: clean, ...rest });
const event = (op, name, rest) => ({
  resourcePreEvent: { metadata: { op, type: "a:B", urn: `urn:pulumi:s::p::a:B::${name}`, ...rest } },
});

test("a replacement counts once and comes first, and a retained resource is not said to be deleted", () => {
  const events = [
    event("same", "quiet"),
    event("update", "changed", { diffs: ["stdin"] }),
    ...["create-replacement", "replace", "delete-replaced"].map((op) =>
      event(op, "new::er", { keys: ["image"], diffs: ["image", "name"] }),
    ),
    event("delete", "kept", { old: { retainOnDelete: true } }),
    event("delete", "gone"),
  ];
  const text = summary(reportOf(true, events));
  assert.match(text, /replaces:\*\*\n> - `new::er \(a:B\)`\n\n.*\n.*deletes:\*\*\n> - `gone \(a:B\)`\n\n/);
  assert.deepEqual(text.match(/^\| [a-z].*/gm), [
    "| replace | `new::er` | `a:B` | `image` |",
    "| delete | `gone` | `a:B` |  |",
    "| forget | `kept` | `a:B` |  |",
    "| update | `changed` | `a:B` | `stdin` |",
  ]);
});

test("only a finished preview says that nothing changes or that no rule is broken", () => {
  assert.match(summary({}), /Nothing changes.*No rule is broken/s);
  assert.doesNotMatch(summary({ ok: false }), /Nothing changes|Nothing is replaced|No rule is broken/);
  assert.match(summary({}, { baseFailure: "It broke." }), /The base did not come up.*\n {4}It broke\./s);
});

test("text that a change chooses stays inside code", () => {
  const text = "EVIL` | @EVIL <b>EVIL</b>\r# EVIL\n```\n[EVIL](https://example.test) \\";
  const plan = {
    ok: false,
    changes: [{ action: "replace", type: text, name: text, inputs: [text] }],
    violations: [{ rule: text, resource: text, message: text }],
    unchecked: [text],
  };
  for (const written of [
    summary(plan, { baseFailure: text }),
    summary({ ok: false, output: text }),
    realSummary(text, plan),
  ]) {
    assert.match(written, /EVIL/);
    assert.doesNotMatch(written.replace(/\n(\n {4}[^\r\n]*)+/g, "").replace(/`[^`|\r\n]+`/g, ""), /EVIL|`/);
  }
});

test("the real stack's summary leaves out the engine's output, and fits in a comment", () => {
  const long = Array.from({ length: 500 }, (_, index) => `${index}`.padEnd(999, "x"));
  const text = realSummary("prod", {
    ok: false,
    output: "203.0.113.7",
    changes: long.map((name, index) => ({ action: index % 2 ? "replace" : "delete", type: name, name, inputs: long })),
    violations: long.map((name) => ({ rule: name, resource: name, message: name })),
    unchecked: long,
  });
  assert.ok(text.length < 65_000, `${text.length} characters`);
  assert.match(text, /And \d+ more/);
  assert.doesNotMatch(text, /203\.0/);
});
