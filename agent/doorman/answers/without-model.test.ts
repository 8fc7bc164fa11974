import assert from "node:assert/strict";
import { test } from "node:test";
import { Evidence } from "./evidence.ts";
import { answerWithoutModel } from "./without-model.ts";

test("the owner's name is left out of a search, but not out of a word that holds it", async () => {
  const notes = [{ title: "about", text: "Ada likes tea.\n\nAdapters are a hobby." }];
  const knowledge = { profile: { name: "Ada Example", projects: [], notes }, mirrors: [] };
  const { lines } = await answerWithoutModel("Is Ada fond of Adapters?", knowledge, new Evidence([]));
  assert.deepEqual(lines.slice(1), ["From the profile: Adapters are a hobby."]);
});
