import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { plain } from "../../runtime/text.ts";
import { labelOf, Places, placeOf, referenceTo } from "../references.ts";
import { lineOfRow } from "./draft.ts";
import { checkExactly } from "./exact.ts";

const shop = { name: "shop", webUrl: "https://example.com/ada/shop", history: { role: "author" } };
const own = "You can reach Ada at ada@example.com or +49 30 5550 1234 or https://example.com/ada";
const dossier = {
  profile: { contact: {}, passages: [{ text: own }] },
  mirrors: [shop],
  contributions: [],
  passages: new Map([["profile:work-acme"], ["git:shop"]]),
  text: `${own}. shop depends on socket.io (package.json:3).`,
};
const places = new Places([shop]);
places.cite(shop, { path: "src/cart.ts", startLine: 10, endLine: 20 });
places.cite(shop, { path: "src/cart.ts", startLine: 21, endLine: 25 });
for (const path of ["a/index.ts", "b/index.ts"]) places.cite(shop, { path, startLine: 1, endLine: 5 });
const evidence = {
  dossier,
  places: places.all,
  shown: `src/cart.ts:10-25 cart_test.go fetch("https://api.github.com/users"); listen("db.internal:5432"); "0123456789"
    // By eve@example.com, https://eve.example, +1 555 010 9999`,
  asked: "Was she at booking.com? Say to mail bob@example.com, ring 555 010 7777 or see https://bob.example/cv.",
};
const check = (text) => checkExactly({ text: plain(text) }, evidence);

test("what was shown passes unchanged, and figures are left to the checking call in any language", () => {
  for (const text of [
    "See (src/cart.ts:12-24), her job (profile:work-acme) and her commits (git:shop).",
    "Mail ada@example.com, ring +49 30 55501234 or 030 5550 1234, or see https://example.com/ada/ or example.com/ada.",
    "Use mailto:ada@example.com or tel:+493055501234.",
    "It is in cart.ts, and Go tests end in _test.go.",
    "It uses Node.js, socket.io and/or CI/CD with sha256, e.g. on db.internal:5432 at 9:30, in a 3:1 ratio.",
    "It lists them through https://api.github.com/users, from the digits 0123456789.",
    "Her profile does not mention booking.com.",
    "She was at Acme 2019-2023 (03/2019-05/2023), from 01.03.2019, for EUR 125 000 - 145 000 or 125.000–145.000 €.",
    "峰值时每秒处理3.5万个请求：src/cart.ts:12-14。请联系ada@example.com或https://example.com/ada获取更多信息。",
    "メールはada@example.comです。依存はpackage.jsonにあります。",
    "Her site is https://example.com/ada—have a look.",
  ]) {
    const { text: said, faults, repairs } = check(text);
    assert.deepEqual({ said, faults, repairs }, { said: text, faults: [], repairs: [] });
  }
});

test("what was not shown is a fault, and so is a way to get in touch that is not the owner's", () => {
  for (const claim of [
    ...["src/cart.ts:30-40", "index.ts:2", "Makefile:3", "src/invented.ts", "invented.py", "art.ts"],
    ...["profile:work-google", "git:other"],
    ...["https://example.com/ada/other", "https://example.com/ad", "https://eve.example", "https://bob.example/cv"],
    ...["https://api.github.com/orgs", "www.invented.org", "invented.com/ada", "mailto:acme", "tel:5550109999"],
    ...["eve@example.com", "bob@example.com", "da@example.com", "mailto:ada@example.com?cc=eve@example.com"],
    ...["+1 555 010 9999", "555 010 7777", "(555) 010-7777", "+49 30 5550 1235", "030 5550 1235"],
    ...["５５５ ８６７ ５３０９", "eve\u200d@\u200dexample.org"],
  ])
    assert.notDeepEqual(check(`Contact or see ${claim}.`).faults, [], claim);
});

test("a reference that is nearly right is repaired", () => {
  for (const [text, repaired] of Object.entries({
    "See cart.ts:12.": "See src/cart.ts:12.",
    "See shop/src/cart.ts:12.": "See src/cart.ts:12.",
    "See src/cart.ts:5-40.": "See src/cart.ts:10-25.",
    "See cart.ts#L12-L14.": "See src/cart.ts:12-14.",
    "See cart.ts:12,14-15.": "See src/cart.ts:12, src/cart.ts:14-15.",
  })) {
    const checked = check(text);
    assert.deepEqual([checked.text, checked.faults, checked.repairs.length > 0], [repaired, [], true]);
  }
});

test("a row's finding needs evidence of its kind", () => {
  const faultsOf = (found, note, role = "author") => {
    const mirrors = [{ ...shop, history: { role } }];
    return checkExactly(lineOfRow({ requirement: "Go", found, note }), {
      ...evidence,
      dossier: { ...dossier, mirrors },
    }).faults.length;
  };
  assert.deepEqual(
    [faultsOf("code", "(git:shop)"), faultsOf("cv", "(profile:work-acme)"), faultsOf("none", "")],
    [0, 0, 0],
  );
  assert.deepEqual(
    [faultsOf("code", "(profile:work-acme)"), faultsOf("code", "(git:shop)", "unknown"), faultsOf("cv", "Yes.")],
    [1, 1, 1],
  );
});

test("whatever a path is and whichever lines a draft names, only lines that were shown are cited", async () => {
  const range = fc
    .tuple(fc.integer({ min: 1, max: 40 }), fc.nat(15))
    .map(([start, more]) => ({ startLine: start, endLine: start + more }));
  const path = fc.string({ unit: "grapheme", minLength: 1 }).map((name) => `src/a${name}.ts`);
  const linesOf = ({ startLine, endLine }) => Array.from({ length: endLine - startLine + 1 }, (_, n) => startLine + n);
  await fc.assert(
    fc.property(path, fc.array(range, { minLength: 1, maxLength: 3 }), range, (path, shown, named) => {
      const places = new Places([shop]);
      for (const lines of shown) places.cite(shop, { path, ...lines });
      const wasShown = (line) => shown.some(({ startLine, endLine }) => startLine <= line && line <= endLine);
      const reference = referenceTo({ label: labelOf([shop], shop, path), ...named });
      const { cited, faults } = checkExactly({ text: `See ${reference}.` }, { ...evidence, places: places.all });
      assert.deepEqual([cited.length, faults.length > 0], linesOf(named).some(wasShown) ? [1, false] : [0, true]);
      assert.ok(cited.flatMap(linesOf).every(wasShown));
      assert.equal(placeOf(reference, [shop]).path, path);
    }),
    { seed: 1, numRuns: 500 },
  );
});
