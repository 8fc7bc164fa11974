import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import { deriveKeys } from "../../infra/keys.ts";
import { waitFor } from "../../infra/waiting.ts";
import { runDemo, serveModel } from "../../rehearsal/running-demo.ts";
import { commit, scratch } from "../../rehearsal/scratch.ts";
import { API_KEY } from "../../rehearsal/stand-ins.ts";

const { model, url } = await serveModel();
const repository = commit({ "careful.ts": "// Careful code, by someone@else.example\n" });
const profile = scratch({
  "profile.yaml": `{name: Ada, headline: Hi, contact: {email: ada@example.com}, repos: [{source: "${repository}", name: shop}]}`,
});
const demo = await runDemo(["--model-url", url, "--profile", profile], { DOORMAN_API_KEY: API_KEY });
const lastRequest = () => JSON.stringify(model.calls.at(-1).request.messages);
const reply = (text, more = {}) => Object.assign(model, { script: () => ({ text, ...more }) });

beforeEach(() => reply("Noted."));

async function owner() {
  const password = deriveKeys(readFileSync(join(demo.state, "root-secret"), "utf8"), 1).ircPassword("owner");
  const session = await demo.visitor();
  await session.command(`NS IDENTIFY owner ${password}`, "JOIN #backoffice");
  return session;
}

test("a line with an invented file, figure or address is withheld, and the owner is told", async () => {
  const watcher = await owner();
  reply(
    "She is careful.\nSee src/invented.ts:10-20.\nCall 555 867 5309.\nWrite to someone@else.example.\nOr to ada@example.com.",
  );
  assert.deepEqual(await (await demo.visitor()).ask("doorman", "Is she careful?"), [
    "She is careful.",
    "Or to ada@example.com.",
  ]);
  await watcher.until("report", ({ params }) => /^Withheld a line for src\/invented.ts:10-20/.test(params[1]));
});

test("control characters in a reply neither end the connection nor become commands", async () => {
  reply("one\0two\rQUIT :bye\x01");
  const visitor = await demo.visitor();
  assert.deepEqual(await visitor.ask("doorman", "Hello?"), ["one two QUIT :bye"]);
  reply(":colon");
  assert.deepEqual(await visitor.ask("doorman", "Still there?"), [":colon"]);
});

test("when the model fails or is cut off, the answer comes from facts, and no half line is sent", async () => {
  for (const failure of [{ status: 529 }, { text: "She writes in Cob", cut: true }]) {
    model.script = () => failure;
    const answer = (await (await demo.visitor()).ask("doorman", "Which languages?")).join("\n");
    assert.match(answer, /^The AI model is not answering.*\nshop is written in TypeScript/);
  }
});

test("a conversation is remembered, but not by the lobby, another visitor or the next holder of the nick", async () => {
  const first = await demo.visitor("sam");
  await first.ask("doorman", "My secret is quokka");
  await first.ask("doorman", "And?");
  assert.match(lastRequest(), /My secret is quokka/);
  await first.command("JOIN #lobby");
  assert.deepEqual(await first.ask("doorman", "And?", { inLobby: true }), ["sam: Noted."]);
  assert.doesNotMatch(lastRequest(), /quokka/);
  await (await demo.visitor()).ask("doorman", "And?");
  assert.doesNotMatch(lastRequest(), /quokka/);
  first.close();
  await (await waitFor("the nick", 30, () => demo.visitor("sam"))).ask("doorman", "And?");
  assert.doesNotMatch(lastRequest(), /quokka/);
});

test("people talking to each other in the lobby cost nothing", async () => {
  const visitor = await demo.visitor();
  const before = model.calls.length;
  await visitor.command(
    "JOIN #lobby",
    "PRIVMSG #lobby :has anyone tried the doorman?",
    "PRIVMSG #lobby :doormanship is an art",
  );
  await visitor.ask("doorman", "Hello", { inLobby: true });
  assert.equal(model.calls.length, before + 1);
  assert.doesNotMatch(lastRequest(), /anyone tried the doorman\?"|is an art"/);
});

test("a slow answer holds nobody else up", async () => {
  const { promise: held, resolve: release } = Promise.withResolvers();
  const { promise: arrived, resolve: arrive } = Promise.withResolvers();
  model.script = () => {
    reply("Quick.");
    arrive();
    return held;
  };
  const slow = (await demo.visitor()).ask("doorman", "Slowly?");
  await arrived;
  assert.deepEqual(await (await demo.visitor()).ask("doorman", "Quickly?"), ["Quick."]);
  release({ text: "Slow." });
  assert.deepEqual(await slow, ["Slow."]);
});

test("a visitor cannot take a reserved nick, register, make a channel, enter #backoffice or run #lobby", async () => {
  for (const nick of ["doorman", "owner", "secretary", "steward"]) await assert.rejects(demo.visitor(nick), /not free/);
  const visitor = await demo.visitor();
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
