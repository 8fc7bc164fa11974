import assert from "node:assert/strict";
import { test } from "node:test";
import irc from "irc-framework";
import { Batches } from "./irc.ts";

test("replayed history is dropped, a multi-line message within it too", () => {
  const batches = new Batches();
  const heard = [
    ":irc.test BATCH +h chathistory #lobby",
    "@batch=h :a!~u@x PRIVMSG #lobby :doorman: old",
    "@batch=h :a!~u@x BATCH +m draft/multiline #lobby",
    "@batch=m :a!~u@x PRIVMSG #lobby :doorman: older",
    "@batch=h :a!~u@x BATCH -m",
    ":irc.test BATCH -h",
    ":a!~u@x PRIVMSG #lobby :doorman: new",
  ].flatMap((line) => batches.take(irc.ircLineParser(line))?.params[1] ?? []);
  assert.deepEqual(heard, ["doorman: new"]);
});
