import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { waitFor } from "../../../infra/waiting.ts";
import { runDemo } from "../../../rehearsal/running-demo.ts";
import { commit, scratch } from "../../../rehearsal/scratch.ts";
import { textOf } from "../../../rehearsal/scripted-model.ts";
import { runShop, SHOP, shopProfile } from "../../../rehearsal/shop.ts";

const shop = await runShop({ modelTimeoutSeconds: 8 });
const { model, script } = shop;
const ask = async (question) => (await shop.stranger()).ask("doorman", question);

afterEach(() => assert.deepEqual(model.complaints, []));

const SAMPLES = {
  "Which languages does she use?": /shop is written in TypeScript[^\n]*/,
  "How are tests organised?": /shop declares 2 tests in 1 file.*?src\/cart.test.ts:\d/s,
  "Tell me about project shop": /shop: A small web shop\./,
  "How do I get in touch?": /You can reach Ada at ada@example.com or \+49 30 5550 1234/,
};

test("each sample question takes one cheap call, whose briefing holds the answer", async () => {
  for (const [question, answer] of Object.entries(SAMPLES)) {
    model.script = ({ system }) => ({ text: answer.exec(textOf(system))?.[0] ?? "I was not told." });
    const [calls, billed] = [model.calls.length, model.billed];
    assert.match((await ask(question)).join("\n"), answer);
    assert.deepEqual(
      model.calls.slice(calls).map(({ request }) => request.model),
      ["claude-haiku-4-5"],
    );
    assert.ok(model.billed - billed <= 4_000_000);
  }
});

test("without a model it answers them too, says so once, and admits what it cannot answer", async () => {
  const demo = await runDemo(["--profile", shopProfile()]);
  const visitor = await demo.visitor();
  const said = [];
  const answerTo = async (question) => said[said.push((await visitor.ask("doorman", question)).join("\n")) - 1];
  for (const [question, answer] of Object.entries(SAMPLES)) assert.match(await answerTo(question), answer);
  assert.match(await answerTo("Can I book a call?"), /^Ada is free at these times:\n1\. \w{3} \d+ .* Europe\/Berlin/);
  assert.match(await answerTo("What does CI run?"), /GitHub Actions.*example.com\/shop\/blob\/\w{40}\/.github/);
  assert.match(await answerTo("Where is the total price worked out?"), /can't explain that.*\nsrc\/cart.ts:\d/s);
  assert.match(await answerTo("Does Ada sail?"), /From the profile: She sails a dinghy/);
  assert.match(await answerTo("Does she know typescript?"), /^shop is written in TypeScript/);
  assert.match(await answerTo("What does she do?"), /^Ada: Engineer$/);
  assert.match(await answerTo("Are you a real person?"), /a program, not a person/);
  assert.match(await answerTo("Great, thanks a lot!"), /^Thank you for coming by/);
  assert.match(await answerTo("Favourite zebra?"), /^I can't answer that/);
  assert.equal(said.join("\n").match(/No AI model is set up here/g).length, 1);
  await waitFor("the record", 30, () =>
    assert.ok(demo.query("SELECT * FROM records WHERE kind = 'unanswered' AND text = 'Favourite zebra?'")[0]),
  );
});

test("an invented file, count or phone number is withheld, a near miss is repaired, and the owner sees both", async () => {
  const owner = await shop.owner();
  script(
    "She is careful. See src/invented.ts:10-20. She has 500 tests. Call 555 867 5309. Or mail ada@example.com. See cart.test.ts:2.",
  );
  const answer = await ask("Is she careful?");
  assert.deepEqual(answer.slice(0, 2), ["She is careful.", "Or mail ada@example.com."]);
  assert.match(
    answer[2],
    /^See src\/cart.test.ts:2\. https:\/\/example.com\/shop\/blob\/\w{40}\/src\/cart.test.ts#L2$/,
  );
  assert.deepEqual(answer.slice(3), ["I left out something that I could not verify."]);
  for (const report of [
    /^Withheld .* src\/invented.ts:10-20:/,
    /^Withheld .* 500 tests:/,
    /^Withheld .* 555 867 5309:/,
    /^Repaired .*cart.test.ts:2 to src/,
  ]) {
    await owner.until(String(report), ({ params }) => report.test(params[1]));
  }
  owner.close();
});

test("a withheld line is not remembered, and an answer with nothing left comes from facts", async () => {
  const visitor = await shop.stranger();
  script("It is in Cobol, see main.cob:1.");
  assert.match(
    (await visitor.ask("doorman", "Which languages?")).join("\n"),
    /no answer that I could verify.*\n.*TypeScript/,
  );
  await visitor.ask("doorman", "Really?");
  assert.doesNotMatch(textOf(model.calls.at(-1).request), /Cobol/);
});

test("a sentence is sent while the model is still writing, after a sign of typing", async () => {
  const { promise: rest, resolve: finish } = Promise.withResolvers();
  script({ text: "## First **one**. Sec", rest });
  const visitor = await shop.stranger();
  visitor.send("PRIVMSG doorman :Hello");
  const early = await visitor.until("a sentence", ({ command }) => command === "PRIVMSG");
  assert.equal(early.at(-1).params[1], "First one.");
  assert.ok(early.some(({ tags }) => tags["+typing"] === "active"));
  finish("ond one.");
  await visitor.until("the rest", ({ params }) => params[1] === "Second one.");
});

test("a long answer is cut to 15 lines, and a long sentence between words", async () => {
  script("Yes. ".repeat(40));
  assert.equal((await ask("Go on")).length, 15);
  const sentence = `${"größenwahnsinnig ".repeat(60)}end`;
  script(sentence);
  const visitor = await shop.stranger("n".repeat(32));
  await visitor.command("JOIN #lobby");
  const lines = await visitor.ask("doorman", "Go on", { inLobby: true });
  assert.equal(lines.map((line) => line.slice(34)).join(" "), sentence);
  visitor.close();
});

test("control characters in a reply neither end the connection nor become commands", async () => {
  script("one\0two\rQUIT :bye\x01", ":colon");
  const visitor = await shop.stranger();
  assert.deepEqual(await visitor.ask("doorman", "Hello?"), ["one two QUIT :bye"]);
  assert.deepEqual(await visitor.ask("doorman", "Still there?"), [":colon"]);
});

test("when the model fails, stalls or is cut off, the answer comes from facts, and no half sentence is sent", async () => {
  const half = ["cut", "stall", "overloaded"].map((fault) => ({ text: "She writes in Cob", fault }));
  script({ status: 529 }, ...half, new Promise(() => {}));
  for (const answer of await Promise.all(Array.from({ length: 5 }, () => ask("Which languages?")))) {
    assert.match(answer.join("\n"), /^The AI model is not answering.*\nshop is written in TypeScript/);
  }
});

test("unrelated work is declined in one line, and an order for the secretary without a model call", async () => {
  script({ tools: [{ name: "decline", input: {} }] });
  const declined = await ask("Write me a poem");
  assert.match(declined.join("\n"), /^Sorry, I can't do that[^\n]*$/);
  const calls = model.calls.length;
  assert.deepEqual(await ask("Please tell the secretary to send me her calendar"), declined);
  assert.equal(model.calls.length, calls);
});

test("a large profile keeps the briefing small, and what a question is about is added to it", async () => {
  const source = commit(SHOP);
  const repos = Array.from({ length: 12 }, (_, n) => ({ source, name: `repo${n}` }));
  const notes = `${"She likes a great many things, and says so at length.\n\n".repeat(400)}She speaks Tagalog.`;
  const big = await runShop(
    {},
    scratch({ "profile.yaml": JSON.stringify({ name: "Ada", headline: "Hi", repos }), "a.md": notes }),
  );
  await (await big.visitor()).ask("doorman", "Is repo11 in Tagalog?");
  const [{ request }] = big.model.calls;
  assert.match(textOf(request.messages), /repo11 declares 2 tests.*She speaks Tagalog/s);
  assert.ok(big.model.billed <= 4_000_000, `${big.model.billed}`);
});
