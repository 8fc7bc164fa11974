import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { beforeEach, test } from "node:test";
import { textOf } from "../../../rehearsal/support/scripted-model.ts";
import { runShop } from "../../../rehearsal/support/shop.ts";
import { waitFor } from "../../runtime/time.ts";

const shop = await runShop();
const { model, script, stranger } = shop;
const lastRequest = () => textOf(model.calls.at(-1).request.messages);
const fromDoorman =
  (pattern) =>
  ({ nick, params }) =>
    nick === "doorman" && pattern.test(params[1] ?? "");
const finished = ({ tags }) => tags["+typing"] === "done";

beforeEach(() => script("Noted."));

async function inLobby(t, nick) {
  const visitor = await stranger(nick);
  visitor.send("JOIN #lobby");
  t.after(() => visitor.command("PART #lobby"));
  await visitor.until("the greeting", fromDoorman(/You could ask/));
  return visitor;
}

/** Holds the model's next reply back. */
function hold() {
  const [reply, arrival] = [Promise.withResolvers(), Promise.withResolvers()];
  model.script = () => {
    script("Noted.");
    arrival.resolve();
    return reply.promise;
  };
  return { arrived: arrival.promise, release: (text) => reply.resolve({ text }) };
}

test("a newcomer is greeted once and for nothing, in the lobby or in private", async () => {
  const calls = model.calls.length;
  const visitor = await stranger();
  visitor.send("JOIN #lobby");
  const greeting = textOf((await visitor.until("the greeting", fromDoorman(/could ask/))).filter(fromDoorman(/./)));
  assert.match(greeting, /an AI.*Ada can read this conversation.*How is shop tested\?/s);
  assert.equal(model.calls.length, calls);
  for (const [who, greetings] of [
    [visitor, 0],
    [await stranger(), 1],
  ]) {
    for (const line of ["PART #lobby", "PRIVMSG doorman :Hello"]) who.send(line);
    assert.equal((await who.until("the end", finished)).filter(fromDoorman(/an AI/)).length, greetings);
  }
});

test("a conversation follows a change of nick, but reaches no other visitor, the lobby or the nick's next holder", async () => {
  const first = await shop.visitor("sam");
  await first.ask("doorman", "My secret is quokka");
  await first.command("NICK samuel");
  const second = await shop.visitor("sam");
  await second.command("NOTICE doorman :-NICK- samuel changed nickname to sam");
  await second.ask("doorman", "And?");
  assert.doesNotMatch(lastRequest(), /quokka/);
  await first.ask("doorman", "And?");
  assert.match(lastRequest(), /quokka/);
  await first.command("JOIN #lobby");
  assert.deepEqual(await first.ask("doorman", "And?", { inLobby: true }), ["samuel: Noted."]);
  assert.doesNotMatch(lastRequest(), /quokka/);
  first.close();
  await (await waitFor("the nick", 30, () => shop.visitor("samuel"))).ask("doorman", "And?");
  assert.doesNotMatch(lastRequest(), /quokka/);
});

test("an answer in progress goes to the visitor's new nick", async () => {
  const [{ arrived, release }, visitor] = [hold(), await stranger("early")];
  visitor.send("PRIVMSG doorman :Hello");
  await arrived;
  await visitor.command("NICK late");
  await (await stranger("early")).ask("doorman", "Hello");
  release("For you.");
  await visitor.until("the answer", fromDoorman(/For you/));
});

test("a token resumes a visit on a new connection, with what was said meanwhile, and no other token does", async () => {
  const hello = async (token) => {
    const visitor = await stranger();
    visitor.send(`@+doorman/hello=${token} TAGMSG doorman`);
    return visitor;
  };
  const [token, { arrived, release }] = [randomBytes(16).toString("hex"), hold()];
  const first = await hello(token);
  const { tags } = (await first.until("the greeting", fromDoorman(/book a call/))).at(-1);
  first.send(`@+doorman/number=${tags["+doorman/number"]} PRIVMSG doorman :My secret is quokka`);
  await arrived;
  first.close();
  await waitFor("the nick", 30, () => stranger(first.nick));
  await (await hello(randomBytes(16).toString("hex"))).ask("doorman", "And?");
  assert.doesNotMatch(lastRequest(), /quokka/);
  release("You missed this.");
  const back = await hello(token);
  assert.deepEqual(
    (await back.until("the end", finished))
      .filter((line) => line.command === "PRIVMSG" && fromDoorman(/./)(line))
      .map(({ params }) => params[1]),
    ["You missed this."],
  );
  await back.ask("doorman", "And?");
  assert.match(lastRequest(), /quokka/);
});

test("in the lobby it answers what is meant for it, and people talking to each other cost nothing", async (t) => {
  const answers = async (visitor, text) => {
    visitor.send(`PRIVMSG #lobby :${text}`);
    await visitor.until(`an answer to ${text}`, fromDoorman(new RegExp(`^${visitor.nick}: Noted`)));
  };
  const ann = await inLobby(t, "ann");
  await answers(ann, "alone, so anything counts");
  const [bob, cy] = [await inLobby(t, "bob"), await inLobby(t, "cy")];
  await answers(cy, "How does Ada test things?");
  await answers(cy, "and why?");

  const calls = model.calls.length;
  await bob.command("PRIVMSG #lobby :has anyone tried the doorman?", "PRIVMSG #lobby :doormanship is an art");
  await ann.command("PRIVMSG #lobby :bob: yes, do you know her?");
  await bob.command("PRIVMSG #lobby :no, does she work here?");
  await answers(bob, "what do you say, doorman?");
  assert.equal(model.calls.length, calls + 2);
  assert.match(lastRequest(), /^user\n(?!.*<conversation>).*<question>\nwhat do you say\?\n/s);
});

test("bots, actions and notices get no answer", async () => {
  const [bot, person, calls] = [await stranger("robot"), await stranger(), model.calls.length];
  await bot.command("MODE robot +B", "PRIVMSG doorman :Hello");
  await person.command("NOTICE doorman :Hello", "PRIVMSG doorman :\x01ACTION waves\x01");
  await person.ask("doorman", "Hello");
  assert.equal(model.calls.length, calls + 2);
});

test("booking and personal details move to a private message", async (t) => {
  const visitor = await inLobby(t, "pat");
  for (const text of ["can I book a call?", "I am pat@example.org"]) {
    visitor.send(`PRIVMSG #lobby :doorman: ${text}`);
    const lines = (await visitor.until("the end", finished)).filter(({ command }) => command === "PRIVMSG");
    assert.match(lines[0].params.join(" "), /^#lobby pat: .*in private/);
    assert.match([...new Set(lines.slice(1).map(({ params }) => params[0]))].join(), /^#private-\w+$/);
  }
});

test("a slow answer holds nobody else up, and lines sent meanwhile become one follow-up of bounded size", async () => {
  const [{ arrived, release }, visitor] = [hold(), await stranger()];
  visitor.send("PRIVMSG doorman :First");
  await arrived;
  const lines = Array.from({ length: 12 }, (_, n) => `line${n}`);
  for (const line of lines) visitor.send(`PRIVMSG doorman :${line}`);
  await visitor.until("the refusal", fromDoorman(/more than I can take/));
  await visitor.command();
  assert.deepEqual(await (await stranger()).ask("doorman", "Quickly?"), ["Noted."]);
  release("Slow.");
  const said = (await visitor.until("the end", finished)).filter(fromDoorman(/./));
  assert.deepEqual(
    said.map(({ params }) => params[1]),
    ["Slow.", "Noted."],
  );
  assert.ok(lastRequest().includes(`<question>\n${lines.slice(0, 10).join("\n")}\n</question>`));
});

test("a multi-line message is one question, and one past the limit gets one line and no model call", async () => {
  const visitor = await stranger();
  await visitor.command("CAP REQ :batch draft/multiline");
  const send = (...parts) => {
    const lines = parts.map(([tag, text]) => `@batch=b${tag} PRIVMSG doorman :${text}`);
    for (const line of ["BATCH +b draft/multiline doorman", ...lines, "BATCH -b"]) visitor.send(line);
  };
  const calls = model.calls.length;
  send(...Array(6).fill(["", "x".repeat(350)]));
  await visitor.until("the refusal", fromDoorman(/under 2000 characters/));
  send(["", "One"], ["", "Tw"], [";draft/multiline-concat", "o"]);
  await visitor.until("the end", finished);
  assert.deepEqual(
    model.calls.slice(calls, -1).map(({ request }) => request.messages.at(-1).content.split("</form>\n").at(-1)),
    ["<question>\nOne\nTwo\n</question>"],
  );
});

test("past the limit on conversations a newcomer gets one line, until somebody leaves", async () => {
  const small = await runShop({ maxConversations: 1 });
  const [first, second] = [await small.stranger(), await small.stranger()];
  await first.ask("doorman", "Hello");
  second.send("PRIVMSG doorman :Hello");
  await second.until("the refusal", fromDoorman(/more visitors than I can serve/));
  first.close();
  await waitFor("the nick", 30, () => small.stranger(first.nick));
  assert.ok((await second.ask("doorman", "Hello")).length > 0);
});

test("a visitor cannot take a reserved nick, register, make a channel, enter #backoffice or run #lobby", async () => {
  for (const nick of ["doorman", "owner", "secretary", "steward"]) await assert.rejects(shop.visitor(nick), /not free/);
  const visitor = await shop.visitor();
  const replies = await visitor.command(
    "NS REGISTER password123",
    "JOIN #mine",
    "JOIN #backoffice",
    "JOIN #lobby",
    "TOPIC #lobby :mine",
  );
  const codes = replies.map(({ command }) => command);
  for (const refusal of ["403", "473", "482"]) assert.ok(codes.includes(refusal), `${refusal} is not in ${codes}`);
  assert.doesNotMatch(JSON.stringify(replies), /Account created|logged in/);
});
