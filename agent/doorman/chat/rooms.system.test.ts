import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { connect } from "node:net";
import { test } from "node:test";
import { doormanAnswers } from "../../../infra/services/readiness.ts";
import { textOf } from "../../../rehearsal/support/scripted-model.ts";
import { separatePrograms } from "../../../rehearsal/support/separate-programs.ts";
import { stranger } from "../../../rehearsal/support/shop.ts";
import { waitFor } from "../../runtime/time.ts";

const system = await separatePrograms({ dailyCap: 1000, monthlyCap: 1000 });
const isReady = () => waitFor("the doorman", 60, () => doormanAnswers(connect(system.ircPort, "127.0.0.1"), "doorman"));
for (const name of ["ergo", "secretary", "doorman"]) await system.start(name);
await isReady();

const [TRIES, AT_ONCE] = [200, 50];
const says = (words) => (line) => line.nick === "doorman" && line.params[1]?.includes(words);
const held = new Map();
/** The model repeats every marked word that it is shown. */
system.model.script = async ({ messages }) => {
  const words = textOf(messages).match(/\b(secret|mine)[a-z]{8}\b/g) ?? [];
  await held.get(words.at(-1))?.();
  return { text: `You said ${words.join(" ")}.` };
};

let pairs = 0;
/** Two visitors at one address, so that the cloak does not tell them apart. */
async function pair(inBrowser, quits) {
  const [nick, address] = [`sam${++pairs}`, `198.19.${pairs >> 8}.${pairs & 255}`];
  const mark = String(pairs)
    .padStart(8, "0")
    .replace(/\d/g, (digit) => "abcdefghij"[digit]);
  const hello = `@+doorman/hello=${randomBytes(16).toString("hex")} TAGMSG doorman`;
  // The answer is under way at the swap, or is asked for just before it, or that too and it is written at once.
  const [isUnderWay, isInstant] = [pairs % 3 === 0, pairs % 3 === 1];
  const question = [
    ...(inBrowser ? [hello] : []),
    isInstant ? `@+doorman/form=1/1\\s{ TAGMSG doorman` : `PRIVMSG doorman :It is secret${mark}`,
  ];
  const isTheirs = says(isInstant ? "did not reach me whole" : `secret${mark}`);
  const arrive = (name) => stranger(system.ircPort, name, address);
  let [asker, taker] = [await arrive(nick), pairs % 4 < 2 ? await arrive() : undefined];
  const [arrived, released] = [Promise.withResolvers(), Promise.withResolvers()];
  if (isUnderWay) {
    held.set(`secret${mark}`, () => arrived.resolve() ?? released.promise);
    await asker.command(...question);
    await arrived.promise;
  }
  const overheard = [];
  return {
    async swap() {
      released.resolve();
      await asker.command(...(isUnderWay ? [] : question), ...(quits ? [] : [`NICK ${nick}-later`]));
      if (quits) asker.close();
      await waitFor("the nick", 30, async () => {
        taker ??= await arrive(nick);
        if (taker.nick === nick) return;
        overheard.push(...(await taker.command(`NICK ${nick}`)));
        assert.ok(overheard.some(({ command }) => command === "NICK"));
      });
    },
    async hasLeaked() {
      taker.send(`PRIVMSG doorman :It is mine${mark}`);
      overheard.push(...(await taker.until("its own answer", says(`mine${mark}`))));
      const leaked = overheard.some(isTheirs);
      if (quits && inBrowser) {
        asker = await arrive();
        asker.send(hello);
      }
      if (!leaked && (inBrowser || !quits)) await asker.until("the asker's answer", isTheirs);
      overheard.push(...(await taker.command()));
      for (const session of [asker, taker]) session.close();
      return overheard.some(isTheirs);
    },
  };
}

for (const isPaused of [true, false])
  for (const inBrowser of [false, true])
    for (const quits of [true, false]) {
      const who = `${inBrowser ? "a browser" : "an IRC client"} that ${quits ? "quits" : "changes its nick"}`;
      test(`the next holder of the nick hears nothing meant for ${who}${isPaused ? " while the doorman is paused" : ""}`, async () => {
        let leaks = 0;
        for (let tried = 0; tried < TRIES; tried += AT_ONCE) {
          const all = await Promise.all(Array.from({ length: AT_ONCE }, () => pair(inBrowser, quits)));
          if (isPaused) process.kill(system.pid("doorman"), "SIGSTOP");
          await Promise.all(all.map(({ swap }) => swap())).finally(() =>
            process.kill(system.pid("doorman"), "SIGCONT"),
          );
          leaks += (await Promise.all(all.map(({ hasLeaked }) => hasLeaked()))).filter(Boolean).length;
          assert.equal(leaks, 0, `${leaks} of ${tried + AT_ONCE} leaked`);
        }
      });
    }

async function inRoom(nick) {
  const visitor = await stranger(system.ircPort, nick);
  visitor.send("PRIVMSG doorman :It is secretaaaaaaaa");
  const lines = await visitor.until("the answer", says("You said"));
  const room = lines.at(-1).params[0];
  assert.equal(lines.find(says(room)).params[0], nick, "A notice says where the answer is.");
  return { visitor, room };
}

test("nobody else can find, enter or write to a visitor's room, even if they are invited", async () => {
  const [{ visitor, room }, other] = [await inRoom("ann"), await stranger(system.ircPort, "eve")];
  assert.doesNotMatch(JSON.stringify(await other.command("LIST", "WHOIS ann", "WHOIS doorman")), new RegExp(room));
  await visitor.command(`MODE ${room} -i`, `INVITE eve ${room}`);
  const replies = await other.command(`JOIN ${room}`, `PRIVMSG ${room} :Hello`, `SAJOIN ${room}`);
  assert.deepEqual(
    replies.map(({ command }) => command),
    ["473", "404", "481"],
  );
});

test("a visitor can go on in the room, leave it and ask again, and is still heard in it after the doorman restarts", async () => {
  const { visitor, room } = await inRoom("bob");
  visitor.send(`PRIVMSG ${room} :It is mineaaaaaaaa`);
  await visitor.until("the same conversation", says("secretaaaaaaaa mineaaaaaaaa"));
  await visitor.command(`PART ${room}`, "PRIVMSG doorman :It is minebbbbbbbb");
  const [next] = (await visitor.until("the same conversation", says("mineaaaaaaaa minebbbbbbbb"))).at(-1).params;

  await system.kill("doorman");
  await system.start("doorman");
  await visitor.until("its return", ({ command, nick }) => command === "JOIN" && nick === "doorman");
  visitor.send(`PRIVMSG ${next} :It is minecccccccc`);
  assert.equal((await visitor.until("an answer", says("You said minecccccccc"))).at(-1).params[0], next);
});
