import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "../rehearsal/support/scratch.ts";
import { Processes } from "./processes.ts";

test("programs that were stopped leave no listener for the exit behind", async () => {
  const before = process.listenerCount("exit");
  const processes = new Processes();
  processes.start(join(scratch(), "sleep.log"), "sleep", ["600"]);
  assert.equal(process.listenerCount("exit"), before + 1);
  await processes.stop();
  assert.equal(process.listenerCount("exit"), before);
});
