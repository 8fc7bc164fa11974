import assert from "node:assert/strict";
import { PassThrough } from "node:stream";
import { test } from "node:test";
import { relayReply, relaySocket } from "./proxy.ts";

test("when a visitor has left before the origin answers, the origin is hung up on", () => {
  const gone = Object.assign(new PassThrough().destroy(), { writeHead: () => gone });
  const [reply, origin] = [new PassThrough(), new PassThrough()];
  relayReply(reply, gone);
  relaySocket(gone, { headers: {} }, origin, Buffer.alloc(0));
  assert.deepEqual([reply.destroyed, origin.destroyed], [true, true]);
});
