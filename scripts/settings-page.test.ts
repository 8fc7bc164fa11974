import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { SETTINGS_PAGE, settingsPage } from "./settings-page.ts";

test("docs/settings.md is what `npm run docs` would write", () => {
  assert.equal(readFileSync(SETTINGS_PAGE, "utf8"), settingsPage());
});
