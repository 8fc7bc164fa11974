import assert from "node:assert/strict";
import { test } from "node:test";
import { richText } from "./browser/references.ts";

globalThis.document = {
  createElement: () => ({
    append(text) {
      this.text = text;
    },
  }),
};

test("each reference that the doorman names becomes a link, whatever stands around it", () => {
  const references = ["a.ts:1", "a.ts:1-5", "a.ts:12", "src/a.ts:1", "app@prod.service:3", "c++/a+b.cc:2"];
  const cites = Object.fromEntries(
    references.map((reference, at) => [reference, [`https://example.com/${at}`, "seal"]]),
  );
  for (const [reference, [href]] of Object.entries(cites)) {
    for (const before of ["See ", "It adds—", "See “", "See;", "见（", "见："]) {
      const [opening, link, ...rest] = richText(`${before}${reference}. ${href}`, cites);
      assert.deepEqual([opening, link.text, link.href, rest], [before, reference, href, ["."]]);
    }
  }
});

test("addresses become links beside a reference, and lines that were not cited stay text", () => {
  const text = "Not lib/a.ts:1 or a.ts:10 but a.ts:1, says ada@example.com at https://example.com/ada.";
  assert.deepEqual(
    richText(text, { "a.ts:1": ["https://example.com/1", "seal"] }).flatMap((part) => part.href ?? []),
    ["https://example.com/1", "mailto:ada@example.com", "https://example.com/ada"],
  );
});
