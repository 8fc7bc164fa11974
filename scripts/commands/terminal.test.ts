import assert from "node:assert/strict";
import { test } from "node:test";
import { terminalJson } from "./terminal.ts";

test("JSON for a terminal holds no control character, and still gives the same text back", () => {
  const text = "Zoë \x1b[2J \x9b2J \u202eabc";
  assert.equal(terminalJson(text), String.raw`"Zoë \u001b[2J \u009b2J \u202eabc"`);
  assert.equal(JSON.parse(terminalJson(text)), text);
});
