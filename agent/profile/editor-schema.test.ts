import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { z } from "zod";
import { EDITOR_SCHEMA, editorSchema } from "./editor-schema.ts";

const shipped = JSON.parse(readFileSync(EDITOR_SCHEMA, "utf8"));

test("profile.schema.json is what `npm run docs` would write", () => {
  assert.deepEqual(shipped, JSON.parse(JSON.stringify(editorSchema())));
});

test("an editor accepts the example and the short forms, and marks a wrong or missing key", () => {
  const accepts = (yaml) => z.fromJSONSchema(shipped).safeParse(parse(yaml)).success;
  const example = readFileSync(join(EDITOR_SCHEMA, "../profile.yaml"), "utf8");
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
