import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "../../../rehearsal/support/scratch.ts";
import { separatePrograms } from "../../../rehearsal/support/separate-programs.ts";
import { stranger } from "../../../rehearsal/support/shop.ts";
import { waitFor } from "../../runtime/time.ts";
import { Office } from "./office.ts";
import { Spool } from "./spool.ts";

test("an entry that the office rejects becomes an alert that quotes it, and holds up no other", async () => {
  const system = await separatePrograms();
  await system.start("secretary");
  const office = new Office(system.configs.doorman.gateway, () => true, join(scratch(), "orders"));
  const party = { at: new Date().toISOString(), visitor: "a.irc", nick: "sam", conversation: "c" };
  const entries = Array.from({ length: 100 }, (_, n) => ({
    ...party,
    kind: "heard",
    text: `line ${n}`,
    id: randomUUID(),
  }));
  Object.assign(entries[0], { ms: -1 });
  Object.assign(entries[40], { kind: "unheard-of" });
  Object.assign(entries[41], { text: "y".repeat(500_000) });
  const file = join(scratch({ spool: "null\n7\n" }), "spool");
  const spool = new Spool(file, (entries) => office.ask("entries", { entries }));
  for (const entry of entries) spool.add(entry);
  await spool.flush();
  const stored = (kind) =>
    system.query("SELECT text FROM records WHERE kind = ? AND nick = 'sam' ORDER BY number", kind).map((r) => r.text);
  assert.deepEqual(
    stored("heard"),
    entries.filter((_, n) => ![0, 40, 41].includes(n)).map(({ text }) => text),
  );
  assert.match(stored("alert").join("\n"), /^.*entries.0.ms.*line 0.*\n.*entries.0.kind.*line 40.*\n.*yyy…$/);
  await waitFor("an empty spool", 30, () => assert.equal(statSync(file).size, 0));
});

test("pauses and bans outlast a restart while the office is down, and those given meanwhile reach it later", async () => {
  const system = await separatePrograms();
  for (const name of ["ergo", "secretary", "doorman"]) await system.start(name);
  const owner = await stranger(system.ircPort);
  await owner.command(`NS IDENTIFY owner ${system.accounts.owner.password}`, "JOIN #backoffice");
  const order = async (line, reply) => {
    await waitFor("the doorman", 60, async () =>
      assert.match(JSON.stringify(await owner.command("NAMES #backoffice")), /\+doorman/),
    );
    owner.send(`PRIVMSG #backoffice :${line}`);
    const isReply = ({ nick, params }) => nick === "doorman" && reply.test(params[1]);
    return (await owner.until("a reply", isReply)).at(-1).params[1];
  };
  const inOffice = (orders) =>
    waitFor("the office to know", 60, async () => {
      const beat = await system.callOffice("/records", { type: "heartbeat", inLobby: true, orders: [] });
      assert.deepEqual((await beat.json()).orders, orders);
    });
  await order("ban first.irc", /will not answer/);
  await inOffice({ paused: false, banned: ["first.irc"] });
  await system.kill("secretary");
  await order("pause", /Paused/);
  await order("ban second.irc", /will not answer/);
  await system.kill("doorman");
  await owner.until("its quit", ({ command, nick }) => command === "QUIT" && nick === "doorman");
  await system.start("doorman");
  assert.match(await order("status", /^I am/), /^I am paused.*Bans: 2/);
  await system.start("secretary");
  await inOffice({ paused: true, banned: ["first.irc", "second.irc"] });
  owner.close();
});
