import assert from "node:assert/strict";
import { test } from "node:test";
import { permalink } from "./permalink.ts";

const linkTo = (path, webUrl = "https://example.com/ada/shop", endLine = 3) =>
  permalink({ webUrl, commit: "abc" }, { path, startLine: 3, endLine });

test("a path with spaces or brackets still makes a working link", () => {
  assert.equal(
    linkTo("my app/(a)/[id]/a#b.ts"),
    "https://example.com/ada/shop/blob/abc/my%20app/%28a%29/%5Bid%5D/a%23b.ts#L3",
  );
});

test("a permalink takes the form of its host", () => {
  const cases = {
    "https://github.com/a/b": "/blob/abc/README.md?plain=1#L3-L4",
    "https://gitlab.com/a/b": "/-/blob/abc/README.md?plain=1#L3-4",
    "https://codeberg.org/a/b": "/src/commit/abc/README.md?display=source#L3-L4",
    "https://git.sr.ht/~a/b": "/tree/abc/item/README.md?view-source#L3-4",
    "https://bitbucket.org/a/b": "/src/abc/README.md#lines-3:4",
  };
  for (const [webUrl, rest] of Object.entries(cases)) assert.equal(linkTo("README.md", webUrl, 4), webUrl + rest);
});

test("a link to a notebook names no lines", () => {
  assert.equal(linkTo("a.ipynb"), "https://example.com/ada/shop/blob/abc/a.ipynb");
});
