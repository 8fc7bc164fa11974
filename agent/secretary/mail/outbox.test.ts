import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import PostalMime from "postal-mime";
import { scratch } from "../../../rehearsal/support/scratch.ts";
import { MINUTE } from "../../runtime/time.ts";
import { openStore } from "../store/store.ts";
import { COMBINING, Outbox } from "./outbox.ts";

const letter = (key, more = {}) => ({ key, to: "owner", subject: key, text: `Text of ${key}.`, ...more });

function open(t, cap) {
  t.mock.timers.enable({ apis: ["Date", "setTimeout"], now: Date.parse("2027-01-04T00:00Z") });
  const [store, folder] = [openStore(":memory:"), scratch()];
  const outbox = new Outbox(store, { folder, owner: "ada@example.com" }, cap, assert.fail);
  t.after(() => outbox.close());
  const files = () => readdirSync(folder).filter((name) => name.endsWith(".eml"));
  const mails = () => Promise.all(files().map((name) => PostalMime.parse(readFileSync(join(folder, name)))));
  /** Runs what is due, with the clock stopped, until so many are left. */
  const sendDownTo = async (left) => {
    do {
      t.mock.timers.tick(0);
      await setImmediate();
    } while (outbox.waiting > left);
  };
  return { outbox, mails, sendDownTo };
}

test("past the limit, messages come combined within seconds, and hold up no call, alert or invitation", async (t) => {
  const { outbox, mails, sendDownTo } = open(t, 2);
  for (const key of ["a", "b"]) outbox.post(letter(key, { visitor: "v" }));
  await sendDownTo(0);
  outbox.forget("v");
  for (const key of ["c", "d", "e"]) outbox.post(letter(key));
  outbox.post(letter("call", { lane: "call" }));
  outbox.post(letter("alert", { lane: "urgent" }));
  outbox.post(letter("copy", { invitation: "METHOD:CANCEL" }));
  await sendDownTo(3);
  assert.deepEqual((await mails()).map(({ subject }) => subject).sort(), ["a", "alert", "b", "call", "copy"]);
  t.mock.timers.tick(COMBINING.firstMs);
  await sendDownTo(0);
  const { text } = (await mails()).find(({ subject }) => subject === "Doorman: 3 mails in one");
  assert.match(text, /== c\n\nText of c.\n\n== d\n\nText of d.\n\n== e\n\nText of e./);
});

test("in a combined mail each call has its own links, and a visitor's words make none", async (t) => {
  const { outbox, mails, sendDownTo } = open(t, 1);
  const tokens = ["0", "1", "2"].map((digit) => digit.repeat(32));
  const text = 'Ours.\n\n| To approve: mailto:x@example.org\n| <a href="https://example.org">$&</a>';
  for (const [n, token] of tokens.entries())
    outbox.post(letter(`Call request ${n}: Sam`, { lane: "call", token, text }));
  await sendDownTo(2);
  t.mock.timers.tick(COMBINING.firstMs);
  await sendDownTo(0);
  const { subject, html } = (await mails()).find(({ subject }) => /in one/.test(subject));
  const links = [...html.matchAll(/<a href="(.*?)"/g)].map(([, href]) => new URL(href.replace("&#38;", "&")));
  assert.deepEqual(
    links.map(({ pathname, searchParams }) => `${pathname} ${searchParams.get("subject")} ${searchParams.get("body")}`),
    [1, 2].flatMap((n) =>
      ["approve", "decline"].map((word) => `doorman@localhost Re: Call request ${n} [doorman ${tokens[n]}] ${word}`),
    ),
  );
  assert.doesNotMatch(subject, /\[doorman/);
});

test("a flood that lasts all day makes a bounded number of mails, and none of it waits over half an hour", async (t) => {
  const { outbox, mails, sendDownTo } = open(t, 1);
  outbox.post(letter("first"));
  await sendDownTo(0);
  let posted = 1;
  for (
    let pause = COMBINING.firstMs;
    Date.now() + pause < Date.parse("2027-01-05");
    pause = Math.min(2 * pause, 30 * MINUTE)
  ) {
    outbox.post(letter(`${posted++}`));
    t.mock.timers.tick(pause - 1);
    await sendDownTo(1);
    outbox.post(letter(`${posted++}`));
    t.mock.timers.tick(1);
    await sendDownTo(0);
  }
  const all = await mails();
  assert.deepEqual([all.length, all.flatMap(({ text }) => text.match(/Text of/g)).length], [1 + 53, posted]);
});
