import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import irc from "irc-framework";
import { LINE_BYTES } from "../agent/protocol/chat.ts";
import { Batches } from "../agent/runtime/irc.ts";
import { message, parse } from "./browser/lines.ts";

const SEEDED = { seed: 1, numRuns: 300 };
const word = fc.constantFrom("a", ":", "@x=1", "größer", "好".repeat(60), "🙂".repeat(120), "QUIT");

test("what the page splits into IRC lines, the doorman joins into the same question", async () => {
  const paragraph = fc.array(word, { minLength: 1 }).map((words) => words.join(" "));
  await fc.assert(
    fc.property(fc.array(paragraph, { minLength: 1, maxLength: 3 }), (paragraphs) => {
      const [question, batches] = [paragraphs.join("\n"), new Batches()];
      const lines = message("doorman", question).map(irc.ircLineParser);
      for (const { params } of lines) assert.ok(Buffer.byteLength(params.at(-1)) <= LINE_BYTES);
      assert.deepEqual(
        lines.flatMap((line) => batches.take(line)?.params ?? []),
        ["doorman", question],
      );
    }),
    SEEDED,
  );
});

test("the page reads any tag's value and any text as the doorman wrote them", async () => {
  const text = fc.string({ unit: fc.constantFrom(..."a ;=\\:@é"), minLength: 1 });
  await fc.assert(
    fc.property(text, text, (value, said) => {
      const { tags, params } = parse(`@${irc.MessageTags.encode({ "+a": value })} :doorman!u@h PRIVMSG sam :${said}`);
      assert.deepEqual([tags["+a"], params], [value, ["sam", said]]);
    }),
    SEEDED,
  );
});
