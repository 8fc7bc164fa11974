import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { Email } from "../../contract/hand-off.ts";
import { detailsIn } from "../errands/details.ts";
import { check } from "./check.ts";
import { Evidence } from "./evidence.ts";
import { plain } from "./markdown.ts";

const SEEDED = { seed: 1, numRuns: 500 };
const range = fc
  .tuple(fc.integer({ min: 1, max: 40 }), fc.nat(15))
  .map(([start, more]) => ({ startLine: start, endLine: start + more }));

test("whatever a path is and whichever lines a sentence names, only lines that were shown are cited", async () => {
  const path = fc.string({ unit: "grapheme", minLength: 1 }).map((name) => `src/a${name}.ts`);
  await fc.assert(
    fc.property(path, fc.array(range, { minLength: 1, maxLength: 3 }), range, (path, shown, named) => {
      const [mirror, evidence] = [{ name: "shop" }, new Evidence([{}])];
      for (const lines of shown) evidence.cite(mirror, { path, ...lines });
      const wasShown = (line) => shown.some(({ startLine, endLine }) => startLine <= line && line <= endLine);
      const linesOf = ({ startLine, endLine }) =>
        Array.from({ length: endLine - startLine + 1 }, (_, n) => startLine + n);
      const { cited, unfounded } = check(`See ${evidence.reference(mirror, { path, ...named })}.`, evidence);
      assert.deepEqual([cited.length, unfounded.length > 0], linesOf(named).some(wasShown) ? [1, false] : [0, true]);
      assert.ok(cited.flatMap(linesOf).every(wasShown));
    }),
    SEEDED,
  );
});

test("what stands in a code span comes out of Markdown as it went in", async () => {
  const code = fc.string({ unit: fc.constantFrom(..."ab*_~[]()<>#|-. /"), minLength: 1 });
  await fc.assert(
    fc.property(code, (span) => assert.equal(plain(`See **this**: \`${span}\` here`), `See this: ${span} here`)),
    SEEDED,
  );
});

test("a visitor's mail address is read whole, or not at all", async () => {
  // An apostrophe at the start is a quotation mark.
  const addresses = fc.emailAddress().filter((address) => !address.startsWith("'"));
  const frames = ["Sam Lee, @", "Sam Lee <@>", "I'm Sam and my email is @.", "@, about the role"];
  await fc.assert(
    fc.property(addresses, fc.constantFrom(...frames), (address, frame) => {
      const { email } = detailsIn(
        frame.replace("@", () => address),
        false,
      );
      assert.equal(email ?? address, address);
      if (/^[\w.+-]+@/.test(address) && Email.safeParse(address).success) assert.equal(email, address);
    }),
    SEEDED,
  );
});
