import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { plain } from "./markdown.ts";
import { Sentences } from "./sentences.ts";

function split(pieces) {
  const sentences = new Sentences();
  return [...pieces.flatMap((piece) => sentences.push(piece)), ...sentences.end()]
    .map(({ text }) => text.trim())
    .filter(Boolean);
}

test("text is cut at the ends of sentences, and not inside a path, a figure, an abbreviation or code", () => {
  const sentences = [
    "See a.ts:1.",
    "It is 87.5% Go, e.g. Gin!",
    "Dr. J. Doe wrote `a. B`.",
    "**Why?**",
    "好。",
    "Done",
  ];
  assert.deepEqual(split([sentences.join(" ")]), sentences);
  assert.deepEqual(split(["1. First\n```py\nx = 1. Y\n```\nLast."]), ["1. First", "x = 1. Y", "Last."]);
});

test("the sentences do not depend on where the stream was cut, and no word is lost or split", async () => {
  const word = fc.constantFrom("She", "tests.", "e.g.", "a.ts:1.", "`x", "y`", "Why?", "3.", "**Yes.**", "\n", "é");
  await fc.assert(
    fc.property(fc.array(word), fc.integer({ min: 1, max: 9 }), (words, size) => {
      const text = words.join(" ");
      const cut = split(text.match(new RegExp(`.{1,${size}}`, "gs")) ?? []);
      assert.deepEqual(cut, split([text]));
      assert.deepEqual(cut.join(" ").match(/\S+/g), text.match(/\S+/g));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("Markdown becomes plain text, and code keeps its marks", () => {
  const cases = {
    "## A **bold** and *soft* _word_": "A bold and soft word",
    "- See `**kwargs` in __init__.py, snake_case_name and src/**/*.ts":
      "• See **kwargs in __init__.py, snake_case_name and src/**/*.ts",
    "2) 2 * 3 * 4": "• 2 * 3 * 4",
    "> [her site](https://example.com) and [`a.ts:1`](a.ts#L1)": "her site (https://example.com) and a.ts:1",
    "| Go | 80% |": "Go, 80%",
    "|---|:-:|": "",
  };
  for (const [markdown, text] of Object.entries(cases)) assert.equal(plain(markdown), text);
});
