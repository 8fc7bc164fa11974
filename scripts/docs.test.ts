import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { z } from "zod";
import { ROOT } from "../infra/package/root.ts";
import { EXAMPLE } from "../rehearsal/support/scratch.ts";
import { EDITOR_SCHEMA, editorSchema, SETTINGS_PAGE, settingsPage } from "./docs.ts";

test("docs/settings.md is what `npm run docs` would write", () => {
  assert.equal(readFileSync(SETTINGS_PAGE, "utf8"), settingsPage());
});

const shipped = JSON.parse(readFileSync(EDITOR_SCHEMA, "utf8"));

test("profile.schema.json is what `npm run docs` would write", () => {
  assert.deepEqual(shipped, JSON.parse(JSON.stringify(editorSchema())));
});

test("an editor accepts the example and the short forms, and marks a wrong or missing key", () => {
  const accepts = (yaml) => z.fromJSONSchema(shipped).safeParse(parse(yaml)).success;
  const example = readFileSync(join(EXAMPLE, "profile/profile.yaml"), "utf8");
  for (const yaml of [
    example,
    "repos: a/b",
    "repos: [a/b, {source: ., public: true}]",
    "contact: {phone: 49301}",
    "contact:",
  ])
    assert.ok(accepts(yaml), yaml);
  for (const yaml of ["headlin: x", "contact: {emial: x}", "repos: [{name: x}]", "projects: [x]", "name: [a, b]"])
    assert.ok(!accepts(yaml), yaml);
});

test("profile/ is the tests' example, until an owner makes it theirs", () => {
  const read = (folder) =>
    ["profile.yaml", "about.md"]
      .map((name) => join(folder, "profile", name))
      .filter(existsSync)
      .map((file) => readFileSync(file, "utf8"));
  const [here, example] = [read(ROOT), read(EXAMPLE)];
  assert.match(example[0], /^name: Ada Example$/m);
  if (/^name: Ada Example$/m.test(here[0])) assert.deepEqual(here, example);
});
