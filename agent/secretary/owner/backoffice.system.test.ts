import assert from "node:assert/strict";
import { connect } from "node:net";
import { test } from "node:test";
import { Session } from "../../../infra/services/ergo/session.ts";
import { separatePrograms } from "../../../rehearsal/support/separate-programs.ts";
import { stranger } from "../../../rehearsal/support/shop.ts";
import { ownersLine } from "../../protocol/backoffice.ts";
import { waitFor } from "../../runtime/time.ts";
import { callSecretary } from "./route.ts";

const system = await separatePrograms();
system.model.script = () => ({ text: "Noted." });
const visitor = (nick) => stranger(system.ircPort, nick);
const saying =
  (pattern) =>
  ({ params }) =>
    pattern.test(params[1] ?? "");
let owner = null;

async function logIn() {
  await waitFor("both agents", 60, async () =>
    assert.deepEqual(await (await system.callOffice("/health")).json(), { inBackoffice: true, doormanInLobby: true }),
  );
  owner = await new Session(connect(system.ircPort, "127.0.0.1")).register();
  await owner.command(`NS IDENTIFY owner ${system.accounts.owner.password}`, "JOIN #backoffice");
}

async function order(text, ...replies) {
  owner.send(`PRIVMSG #backoffice :${text}`);
  const missing = new Set(replies);
  while (missing.size > 0) {
    const line = (await owner.until(`${[...missing]}`, saying(/./))).at(-1);
    for (const reply of missing) if (saying(reply)(line)) missing.delete(reply);
  }
}

for (const name of ["ergo", "secretary", "doorman"]) await system.start(name);
await logIn();

test("a command counts by its account, never by its nick", () => {
  const line = { command: "PRIVMSG", nick: "owner", params: ["#backoffice", "pause"] };
  assert.deepEqual(
    [{}, { account: "secretary" }, { account: "Owner" }].map((tags) => ownersLine({ ...line, tags }, "owner")),
    [undefined, undefined, "pause"],
  );
});

test("without calendar or mail, a request reaches #backoffice and the command line, and nothing false is promised", async () => {
  const sam = await visitor("sam");
  assert.match((await sam.ask("doorman", "Can I book a call?"))[0], /^I cannot see Ada's calendar/);
  const { script } = system.model;
  const input = { kind: "call", number: 1, name: "Sam Lee", email: "sam@example.org" };
  system.model.script = () => ({ tools: [{ name: "fill_form", input }] });
  await sam.ask("doorman", "1 Sam Lee <sam@example.org>");
  system.model.script = script;
  assert.match((await sam.ask("doorman", "yes")).join(" "), /not booked unless Ada writes to you.*cannot send mail/);
  await owner.until("the request", saying(/^Request 1 is a call/));
  await order("approve 1", /^Only a reply to the mail/);
  await order("status", /I am answering.*\(sam\)/, /waiting for your answer: 1/);
  await order("spend", /^Today: \$0.00\d\d of \$2.00. This month: .* of \$30.00/);
  assert.match(
    (await callSecretary(system.configs.secretary, { command: "approve", id: 1 })).message,
    /please tell sam@example.org yourself/,
  );
});

test("the owner can take a conversation over, and hand it back", async () => {
  const [kim, calls] = [await visitor("kim"), system.model.calls.length];
  await kim.ask("doorman", "Hello");
  await order("take kim", /You have kim.*They asked: Hello/);
  assert.match((await kim.ask("doorman", "Is that you?")).join(), /^Ada has joined/);
  await owner.until("the relay", saying(/^<kim> Is that you\?$/));
  await order("kim: It is. pause");
  await kim.until("the owner's words", saying(/^Ada: It is. pause$/));
  await order("give kim", /I have kim again/);
  assert.deepEqual((await kim.ask("doorman", "And now?")).slice(1), ["Noted."]);
  assert.equal(system.model.calls.length, calls + 4);
});

test("a pause and a ban outlast a restart of everything, and the scrollback does too", async () => {
  const local = () => new Session(connect(system.ircPort, "127.0.0.1"));
  await (await local().register("pest")).ask("doorman", "Hello");
  await order("ban pest", /I will not answer \w+\.irc/);
  await order("pause", /^Paused/);
  const {
    banned: [cloak],
  } = await waitFor("the orders", 30, () => {
    const orders = JSON.parse(system.query("SELECT orders FROM orders")[0].orders);
    assert.ok(orders.paused);
    return orders;
  });
  for (const name of ["doorman", "secretary", "ergo"]) await system.kill(name);
  for (const name of ["ergo", "secretary", "doorman"]) await system.start(name);
  await logIn();
  await order("replay", /^\[.*\] For sam, availability in \d+ ms: slots/, /^\[.*\] Request 1 is approved/);

  const [pest, other, calls] = [await local().register(), await visitor(), system.model.calls.length];
  assert.match((await other.ask("doorman", "Hello"))[0], /Ada has paused me/);
  await order("resume", /answering again/);
  await pest.command("PRIVMSG doorman :Hello");
  await other.ask("doorman", "Hello");
  assert.equal(system.model.calls.length, calls + 2);
  await order(`unban ${cloak}`, /I will answer/);
  assert.deepEqual(await pest.ask("doorman", "Hello"), ["Noted."]);
});

test("an alert is one fixed phrase, once", async () => {
  system.model.script = () => ({ status: 401 });
  for (const _ of [1, 2]) await (await visitor()).ask("doorman", "Hello");
  owner.send("PRIVMSG #backoffice :spend");
  const lines = (await owner.until("the spend", saying(/^Today/))).filter(({ nick }) => nick === "secretary");
  assert.deepEqual(
    lines.slice(0, -1).map(({ params }) => params[1]),
    ["The model's API rejects the key. Set a new anthropicKey, or look at the account's billing."],
  );
});
