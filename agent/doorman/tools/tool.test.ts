import assert from "node:assert/strict";
import { test } from "node:test";
import { commit } from "../../../rehearsal/support/scratch.ts";
import { headOf } from "../../indexer/git.ts";
import { locate } from "./tool.ts";

test("a path is found with or without its repository's name, even where a folder has that name too", async () => {
  const snapshot = await headOf(commit({ "README.md": "top", "shop/README.md": "inner", "shop/cart.py": "cart" }));
  const mirrors = [{ name: "other" }, { name: "shop", ...snapshot }];
  for (const [input, path] of [
    [{ path: "shop/shop/cart.py" }, "shop/cart.py"],
    [{ path: "Shop/shop/cart.py" }, "shop/cart.py"],
    [{ path: "shop/cart.py" }, "shop/cart.py"],
    [{ path: "shop/cart.py", repository: "shop" }, "shop/cart.py"],
    [{ path: "shop/shop/cart.py", repository: "shop" }, "shop/cart.py"],
    [{ path: "shop/README.md", repository: "shop" }, "README.md"],
    [{ path: "shop/" }, ""],
  ]) {
    assert.deepEqual(await locate(input, mirrors), { mirror: mirrors[1], path });
  }
});
