import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { waitFor } from "../agent/runtime/time.ts";
import { Session } from "../infra/services/ergo/session.ts";
import { chatSocket } from "../infra/services/readiness.ts";
import { accessibilityFaults, askInChat, chatIsReady, enter } from "../rehearsal/support/browser.ts";
import { HOSTNAME, runFrontDoor } from "../rehearsal/support/front-door.ts";
import { textOf } from "../rehearsal/support/scripted-model.ts";
import { stranger } from "../rehearsal/support/shop.ts";

const door = await runFrontDoor();
const { model } = door;
const lastRequest = () => textOf(model.calls.at(-1).request.messages);
const reply = (...replies) => {
  model.script = () => (replies.length > 1 ? replies.shift() : replies[0]);
};
const transcript = (page) => page.getByRole("log", { name: "Private conversation" }).innerText();

beforeEach(() => reply({ text: "Noted." }));

async function openChat(options) {
  const page = await door.open("/#chat", options);
  await chatIsReady(page);
  return page;
}

test("a suggested question is answered after a sign of work, and its reference opens the lines", async () => {
  const page = await openChat();
  assert.match(await transcript(page), /an AI.*Ada can read this conversation/);
  const rest = Promise.withResolvers();
  reply({ text: "There are 2 tests. One is ", rest: rest.promise });
  await page.getByRole("button", { name: "How is shop tested?" }).click();
  assert.equal(await page.getByRole("status").innerText(), "The doorman is looking");
  rest.resolve("at src/cart.test.ts:2.");

  const reference = page.getByRole("link", { name: "src/cart.test.ts:2" });
  assert.match(
    await reference.getAttribute("href"),
    /^https:\/\/example.com\/shop\/blob\/\w{40}\/src\/cart.test.ts#L2$/,
  );
  await chatIsReady(page);
  assert.match(await transcript(page), /One is at src\/cart.test.ts:2.$/);
  await reference.click();
  assert.match(await page.locator("pre").innerText(), /^2\s*test\("adds", \(\) => \{\}\);\s*$/);
  await reference.click();
  assert.equal(await page.locator("pre").count(), 0);
});

test("two references to the same lines both open, when the second is opened before the first has its lines", async () => {
  const page = await openChat();
  reply({ text: "One test is at src/cart.test.ts:2. Do read src/cart.test.ts:2 first." });
  await enter(page, "Question", "Where is a test?");
  const references = page.getByRole("link", { name: "src/cart.test.ts:2" });
  await references.nth(1).waitFor();
  await chatIsReady(page);
  await references.evaluateAll((links) => links.map((link) => link.click()));
  await page.locator("figure > :is(pre, p)").nth(1).waitFor();
  assert.equal(await page.locator("pre").count(), 2);
});

test("a long or pasted question arrives whole, and one over the limit is kept with the limit shown", async () => {
  const page = await openChat();
  const words = Array.from({ length: 150 }, (_, n) => `wörd${n}`);
  for (const [pasted, arrived = pasted] of [
    [`${words.join(" ")}\n:QUIT 🙂\n${"語".repeat(600)}`],
    [words.join("\r\n"), words.join(" ")],
    ["語".repeat(2000)],
  ]) {
    assert.equal(await askInChat(page, pasted), "Noted.");
    assert.ok(lastRequest().includes(`\n${arrived}\n</question>`), lastRequest());
  }
  const calls = model.calls.length;
  await enter(page, "Question", "a".repeat(12_005));
  await page.getByText("12005 of 12000 characters. Please shorten it by 5").waitFor();
  await page.getByRole("button", { name: "Send" }).click();
  assert.equal(await page.getByRole("textbox", { name: "Question" }).inputValue(), "a".repeat(12_005));
  assert.equal(model.calls.length, calls);
});

test("a pasted advertisement arrives whole, its fit is a table, and a passage opens in place", async () => {
  const page = await openChat();
  const advertisement = `Go;\u00a0\\ Rust\n${"経験のある方を募集します🙂\n".repeat(795)}End`;
  const rows = [
    { requirement: "Sailing", found: "cv", note: `${"She sails a lot. ".repeat(30)}(profile:about)` },
    { requirement: "Rust", found: "none", note: "Not in her code or CV." },
  ];
  reply({ tools: [{ name: "job_fit", input: { rows } }] });
  await page.locator("#chat").getByRole("button", { name: "Check a job ad" }).click();
  await page.getByText("Paste the advertisement").waitFor();
  await enter(page, "Question", advertisement);
  await page.getByRole("rowheader", { name: "Rust" }).waitFor();
  assert.ok(lastRequest().includes(advertisement));
  assert.deepEqual(await page.locator("tbody :is(th, td)").allTextContents(), [
    ...["Sailing", "In the CV only", rows[0].note],
    ...["Rust", "Not found", rows[1].note],
  ]);
  await page.evaluate(() => {
    navigator.clipboard.write = async ([item]) =>
      Object.assign(window, { copied: await (await item.getType("text/plain")).text() });
  });
  await page.getByRole("button", { name: "Copy the table" }).click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  assert.match(
    await page.evaluate("copied"),
    /^Requirement\tEvidence\tNote\nSailing\t.*\nRust\tNot found\tNot in her code or CV.$/,
  );
  await page.getByRole("button", { name: "profile:about" }).click();
  await page.getByRole("blockquote").getByText("She sails a dinghy at weekends.").waitFor();
  assert.deepEqual(await accessibilityFaults(page), []);
});

test("#lobby is one tap away, marked as public, without comings and goings or a private draft", async () => {
  const page = await openChat();
  await page.getByRole("textbox", { name: "Question" }).fill("My salary is");
  await page.getByRole("button", { name: "#lobby public" }).click();
  await page.getByText("This channel is public").waitFor();
  assert.equal(await page.getByRole("textbox", { name: "Public message" }).inputValue(), "");

  const other = await stranger(door.ircPort, "passerby");
  await other.command("JOIN #lobby");
  await enter(page, "Public message", "doorman: Is she here?");
  const guest = (await other.until("the question", ({ params }) => params[1] === "doorman: Is she here?")).at(-1).nick;
  const lobby = page.getByRole("log", { name: "#lobby" });
  await lobby.getByText(/doorman, to you\s*Noted/).waitFor();
  await other.command(`PRIVMSG ${guest} :Psst`, "PART #lobby", "JOIN #lobby", "PRIVMSG #lobby :<b>Hi</b>");
  other.close();
  await lobby.getByText("<b>Hi</b>").waitFor();
  assert.equal((await lobby.innerText()).match(/passerby/g).length, 1);
  await page.getByRole("button", { name: "Private chat" }).click();
  assert.doesNotMatch(await transcript(page), /Psst|Noted/);
  assert.equal(await page.getByRole("textbox", { name: "Question" }).inputValue(), "My salary is");
});

test("a reload and a dropped socket keep the conversation and an answer under way, and another tab has neither", async () => {
  const page = await openChat();
  await askInChat(page, "I am from Initech");
  await page.getByRole("textbox", { name: "Question" }).fill("Half a thought");
  const before = await transcript(page);
  await page.reload();
  await chatIsReady(page);
  assert.equal(await transcript(page), before);
  assert.equal(await page.getByRole("textbox", { name: "Question" }).inputValue(), "Half a thought");
  assert.match(await page.evaluate(() => JSON.parse(sessionStorage.doorman).token), /^[\da-f]{32}$/);

  const rest = Promise.withResolvers();
  reply({ text: "First this. Then", rest: rest.promise }, { text: "Noted." });
  await enter(page, "Question", "Where am I from?");
  await waitFor("the call", 30, () => assert.match(lastRequest(), /Initech.*Where am I from/s));
  door.breakSockets("cut");
  await page.getByText("Connecting").waitFor();
  rest.resolve(" that.");
  await page.getByText("Then that.").waitFor();
  assert.equal((await transcript(page)).match(/Hello!/g).length, 1);

  await askInChat(await openChat(), "Where am I from?");
  assert.doesNotMatch(lastRequest(), /Initech/);
});

test("an answer that a silent socket swallowed comes once and in order, after a wait or a reload", async () => {
  for (const recover of [
    (page) => page.clock.fastForward(31_000).then(() => page.clock.fastForward(21_000)),
    (page) => page.reload(),
  ]) {
    const page = await door.open("about:blank");
    await page.clock.install();
    await page.goto(`${door.site}/chat/`);
    await askInChat(page, "Is she here?");
    const rest = Promise.withResolvers();
    const asked = `What then, after ${model.calls.length} calls?`;
    reply({ text: "One.\n\nTwo.\n\n", rest: rest.promise });
    await enter(page, "Question", asked);
    await waitFor("the call", 30, () => assert.ok(lastRequest().includes(asked)));
    door.breakSockets("freeze");
    const said = () => door.query("SELECT 1 FROM records WHERE text = 'Three.'").length;
    const before = said();
    rest.resolve("Three.");
    await waitFor("the answer to be said", 30, () => assert.ok(said() > before));
    await recover(page);
    await page.getByText("Three.").waitFor();
    await page.reload();
    await chatIsReady(page);
    assert.deepEqual((await transcript(page)).match(/Hello!|Noted|One|Two|Three/g), [
      "Hello!",
      "Noted",
      "One",
      "Two",
      "Three",
    ]);
    reply({ text: "Noted." });
  }
});

test("a question that a silent socket swallowed is marked and given back after a reload", async () => {
  const page = await openChat();
  door.breakSockets("freeze");
  await enter(page, "Question", "Is this lost?");
  await page.reload();
  await page.getByText("“Is this lost?” may not have arrived").waitFor();
  assert.equal(await page.getByRole("textbox", { name: "Question" }).inputValue(), "Is this lost?");
});

test("the visitor's own outage is not called the doorman's", async () => {
  const page = await openChat();
  await page.context().setOffline(true);
  door.breakSockets("cut");
  await page.getByText("You seem to be offline").waitFor();
  assert.ok(await page.getByText("The doorman is away").isHidden());
  await page.context().setOffline(false);
  assert.equal(await askInChat(page, "Is she here?"), "Noted.");
});

test("a long answer is shown from its start, with its code indented, after a word on each step", async () => {
  const page = await openChat({ viewport: { width: 360, height: 600 } });
  const verdict = Promise.withResolvers();
  const usual = model.verdict;
  model.verdict = (request) => verdict.promise.then(() => usual(request));
  reply({
    text: `First.\n\n${"She sails and sails. ".repeat(8).concat("\n\n").repeat(8)}\`\`\`\nif (a) {\n    b();\n}\n\`\`\``,
  });
  await enter(page, "Question", "Tell me all");
  await page.getByRole("status").getByText("Checking the answer").waitFor();
  model.verdict = usual;
  verdict.resolve();
  await chatIsReady(page);
  assert.equal(await page.locator("#private pre").innerText(), "if (a) {\n    b();\n}");
  const [log, first, last] = await Promise.all(
    [page.locator("#private"), page.getByText("First."), page.locator("#private pre")].map((part) =>
      part.boundingBox(),
    ),
  );
  assert.ok(
    first.y > log.y && first.y < log.y + 150 && last.y > log.y + log.height,
    JSON.stringify([log, first, last]),
  );
});

test("it pings, notices a socket that has gone silent, and gives back the question that was lost in it", async () => {
  const page = await door.open("about:blank");
  await page.addInitScript(() => {
    const { send } = WebSocket.prototype;
    window.sent = [];
    WebSocket.prototype.send = function (line) {
      window.sent.push(line);
      send.call(this, line);
    };
  });
  await page.clock.install();
  await page.goto(`${door.site}/chat/`);
  await chatIsReady(page);
  await page.clock.fastForward(30_000);
  await waitFor("a ping", 30, async () => assert.ok((await page.evaluate("sent")).includes("PING alive")));
  await askInChat(page, "Is she here?");

  door.breakSockets("freeze");
  await enter(page, "Question", "Is this lost?");
  await page.clock.fastForward(21_000);
  await page.getByText("may not have arrived").waitFor();
  assert.equal(await page.getByRole("textbox").inputValue(), "Is this lost?");
  assert.equal(await askInChat(page, "Is this lost?"), "Noted.");
});

test("20 visitors behind one proxy are all answered, each as an address of their own", async () => {
  // Ergo lets in 16 connections from one address, so all of them staying connected is part of the proof.
  const pages = await door.openCrowd(20, "/chat/");
  model.script = ({ messages }) => ({ text: `Welcome, ${/crowd-[a-z]/.exec(textOf(messages))}.` });
  const names = pages.map((_, n) => `crowd-${String.fromCharCode(97 + n)}`);
  const answers = await Promise.all(pages.map((page, n) => askInChat(page, `I am ${names[n]}`)));
  assert.deepEqual(
    answers,
    names.map((name) => `Welcome, ${name}.`),
  );
  const addresses = door.query("SELECT visitor FROM calls ORDER BY rowid DESC LIMIT 40").map(({ visitor }) => visitor);
  assert.equal(new Set(addresses).size, 20);
});

test("a forged address is ignored, through the proxy and past it", async (t) => {
  const forged = { "x-forwarded-for": "198.18.9.9", "cf-connecting-ip": "198.18.9.9", "x-real-ip": "198.18.9.9" };
  const addressSeen = async (port, options) => {
    const tls = { origin: door.site, servername: HOSTNAME, rejectUnauthorized: false, ...options };
    const headers = { ...forged, host: HOSTNAME, "user-agent": "Test at 198.18.1.1" };
    const session = await new Session(chatSocket(`https://127.0.0.1:${port}`, tls, headers)).register();
    t.after(() => session.close());
    return (await session.command(`WHOIS ${session.nick}`)).find(({ command }) => command === "338").params[3];
  };
  assert.equal(await addressSeen(new URL(door.site).port), "198.18.1.1");
  assert.equal(await addressSeen(door.nginx.port, { localAddress: "127.0.0.2" }), "127.0.0.2");
  await assert.rejects(addressSeen(new URL(door.site).port, { origin: "https://other.test" }), /403/);
});

test("while the doorman or the server is away it says so with the contact details, and comes back by itself", async () => {
  const page = await openChat();
  reply({ text: "See src/cart.test.ts:2." }, { text: "Noted." });
  await askInChat(page, "Is she here?");
  await door.kill("doorman");
  await page.getByText("The doorman is away").waitFor();
  assert.equal(await page.getByRole("alert").getByRole("link").getAttribute("href"), "mailto:ada@example.com");
  assert.deepEqual(await accessibilityFaults(page), []);
  await enter(page, "Question", "Still there?");
  assert.equal(await page.getByRole("textbox", { name: "Question" }).inputValue(), "Still there?");
  await door.start("doorman");
  await page.getByText("no longer remembers").waitFor();
  assert.equal(await askInChat(page, "Still there?"), "Noted.");
  await page.getByRole("link", { name: "src/cart.test.ts:2" }).click();
  await page.locator("pre").getByText('test("adds"').waitFor();

  await door.kill("ergo");
  await page.getByText("The doorman is away").waitFor();
  await door.start("ergo");
  assert.equal(await askInChat(page, "And now?"), "Noted.");
  assert.match(lastRequest(), /Still there\?/);
});
