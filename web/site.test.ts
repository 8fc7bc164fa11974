import assert from "node:assert/strict";
import { after, test } from "node:test";
import { askInBrowser, launchBrowser } from "../rehearsal/browser.ts";
import { runDemo, serveModel } from "../rehearsal/running-demo.ts";
import { commit, scratch } from "../rehearsal/scratch.ts";
import { API_KEY } from "../rehearsal/stand-ins.ts";

const MARKUP = "<img src=x> @NICK@ $& \"'";
const profile = {
  name: `Ada ${MARKUP}`,
  headline: MARKUP,
  contact: { email: "ada@example.com" },
  projects: [{ name: MARKUP, summary: MARKUP }],
  repos: [{ source: commit({ "test_a.py": "def test_a(): pass" }), name: "shop", url: "https://example.com/shop" }],
};
const { model, url } = await serveModel();
const args = ["--model-url", url, "--profile", scratch({ "profile.yaml": JSON.stringify(profile) })];
const demo = await runDemo(args, { DOORMAN_API_KEY: API_KEY });
const browser = await launchBrowser();
after(() => browser.close());

async function open(options) {
  const page = await browser.newPage(options);
  await page.goto(demo.site);
  return page;
}

test("typing irc opens a chat whose answer links to the lines, with nothing blocked by our own headers", async () => {
  const page = await open();
  assert.match(await askInBrowser(page, "How is shop tested?"), /I count 1 tests/);
  assert.match(
    await page.getByRole("link", { name: "see the lines" }).getAttribute("href"),
    /\/shop\/blob\/\w{40}\/test_a.py#L1$/,
  );
  assert.deepEqual([await page.consoleMessages(), await page.pageErrors()], [[], []]);
});

test("the page can be read without JavaScript, and the profile's text stays text", async () => {
  const page = await open({ javaScriptEnabled: false });
  assert.equal(await page.title(), profile.name);
  assert.equal(await page.locator("#projects li").innerText(), `${MARKUP} ${MARKUP}`);
  assert.equal(await page.getByRole("link").getAttribute("href"), "mailto:ada@example.com");
});

test("what the visitor and the model write stays text", async () => {
  model.script = () => ({ text: "<img src=x> javascript:alert()" });
  const page = await open();
  assert.equal(await askInBrowser(page, MARKUP), "<img src=x> javascript:alert()");
  assert.equal(await page.locator("img, #log a").count(), 0);
});

test("a question that is too long is kept, and the limit is shown", async () => {
  const page = await open();
  await askInBrowser(page, "é".repeat(200));
  assert.ok(model.calls.at(-1).request.messages.at(-1).content.endsWith("é".repeat(200)));
  await page.getByRole("textbox").fill("é".repeat(201));
  await page.keyboard.press("Enter");
  assert.match(await page.getByRole("status").innerText(), /too long/);
  assert.equal(await page.getByRole("textbox").inputValue(), "é".repeat(201));
});

test("when the system stops, the chat says that the doorman is away", async () => {
  const page = await open();
  await askInBrowser(page, "Hello");
  await demo.stop();
  await page.getByText("away").waitFor();
  assert.match(await page.getByRole("status").innerText(), /The doorman is away/);
});
