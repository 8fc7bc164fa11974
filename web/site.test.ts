import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { readOwnSite } from "../infra/site/own-site.ts";
import { accessibilityFaults, askInBrowser, askInChat, chatIsReady, enter } from "../rehearsal/browser.ts";
import { runFrontDoor } from "../rehearsal/front-door.ts";
import { commit, scratch } from "../rehearsal/scratch.ts";
import { SHOP } from "../rehearsal/shop.ts";
import { listen } from "../scripts/demo/listening.ts";

const MARKUP = `<img src=x> <!--# echo var="host" --> @NICK@ $& "'`;
const PHONE = { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true };
const profile = {
  name: `Ada ${MARKUP}`,
  headline: MARKUP,
  contact: { email: "ada@example.com", links: ["https://example.com/ada"] },
  projects: [
    { name: "shop", summary: MARKUP },
    { name: MARKUP, summary: "No repository." },
  ],
  repos: [
    {
      source: commit({ ...SHOP, "src/cart.test.ts": `${SHOP["src/cart.test.ts"]}`.replace("adds", "<img src=x>") }),
      name: "shop",
    },
    { source: commit({ "tool.py": "print()\n" }), name: "tool" },
  ],
};
const about = `# About\n\nShe **sails**.\n\n${MARKUP} [a](javascript:alert)`;
const door = await runFrontDoor({}, scratch({ "profile.yaml": JSON.stringify(profile), "about.md": about }));

/** A portfolio on another host, with the one line that embeds the chat. */
const portfolio = createServer((_, response) =>
  response
    .setHeader("content-type", "text/html")
    .end(`<iframe src="${door.site}/embed/" width="400" height="600"></iframe>`),
);
const portfolioPort = await listen(portfolio, 0);
after(() => portfolio.close().closeAllConnections());

const lastOutput = (page) => page.locator("#output section").last().innerText();

test("without JavaScript the page has the profile, the computed facts and its tags, and text stays text", async () => {
  const page = await door.open("/", { javaScriptEnabled: false });
  const meta = (name) => page.locator(`meta[name="${name}"], meta[property="${name}"]`).getAttribute("content");
  assert.deepEqual(
    [await page.title(), ...(await Promise.all(["description", "og:title", "og:description", "og:url"].map(meta)))],
    [profile.name, MARKUP, profile.name, MARKUP, `${door.site}/`],
  );
  assert.equal(await page.getByRole("heading", { level: 1 }).innerText(), profile.name);
  assert.deepEqual(await page.locator("[data-command=about] p").allInnerTexts(), ["She sails.", `${MARKUP} a`]);
  const cards = (await page.locator(".projects > li").allInnerTexts()).map((card) => card.replace(/\s+/g, " "));
  assert.deepEqual(
    cards.map((card) => card.replace(/ LAST COMMIT [\d-]{10}$/, "")),
    [`shop ${MARKUP} TypeScript 100% TESTS 2 CI GitHub Actions`, `${MARKUP} No repository.`, "tool Python 100%"],
  );
  const links = await Promise.all((await page.getByRole("link").all()).map((link) => link.getAttribute("href")));
  assert.deepEqual(links, ["mailto:ada@example.com", "https://example.com/ada"]);
  assert.equal(await page.locator("img, button:visible, input:visible").count(), 0);
});

test("until the first mirror exists, the projects are listed without facts", async (t) => {
  const { projectsFile } = door.nginx;
  renameSync(projectsFile, `${projectsFile}.aside`);
  t.after(() => renameSync(`${projectsFile}.aside`, projectsFile));
  const page = await door.open();
  assert.deepEqual(await page.locator(".projects h3").allInnerTexts(), ["shop", MARKUP]);
  assert.doesNotMatch(await page.content(), /404|class="facts"/);
});

test("the prompt runs each command, recalls and completes, and Tab can still leave it", async () => {
  const page = await door.open();
  const input = page.getByRole("textbox", { name: "Command" });
  for (const [command, output] of [
    ["help", /irc.*about.*projects.*contact.*clear/s],
    [" About ", /She sails/],
    ["projects", /GitHub Actions/],
    ["contact", /ada@example.com/],
    ["constructor", /not a command/],
  ]) {
    await page.keyboard.type(`${command}\n`);
    assert.match(await lastOutput(page), output);
  }
  for (const key of ["ArrowUp", "ArrowUp", "ArrowUp", "ArrowDown"]) await page.keyboard.press(key);
  assert.equal(await input.inputValue(), "contact");
  await input.fill("c");
  assert.deepEqual(await page.locator(".matches").allInnerTexts(), ["contact", "clear"]);
  await page.keyboard.type("l");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.equal(await page.locator("#home section:visible").count(), 0);

  await page.keyboard.type("irc\n");
  await chatIsReady(page);
  assert.equal(await page.locator(":focus").getAttribute("id"), "question");
  await page.keyboard.press("Escape");
  assert.equal(await page.locator(":focus").getAttribute("id"), "command");
  await page.keyboard.press("Tab");
  assert.equal(await page.locator("#command:focus").count(), 0);
});

test("on a small phone all can be tapped, nothing overflows, and Back closes the chat", async () => {
  const page = await door.open("/", PHONE);
  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  await page.getByRole("button", { name: "contact" }).tap();
  assert.match(await lastOutput(page), /ada@example.com/);
  assert.equal(await width(), 320);
  await page.getByRole("button", { name: "Ask about my work" }).tap();
  await chatIsReady(page);
  assert.equal(await width(), 320);
  await page.goBack();
  await enter(page, "Command", "Does she know Go?");
  await page.getByRole("button", { name: "Ask the doorman instead" }).tap();
  assert.equal(await page.getByRole("textbox").inputValue(), "Does she know Go?");
});

test("what a visitor, the model or a repository writes stays text", async () => {
  const page = await door.open();
  door.model.script = () => ({ text: "<img src=x> javascript:alert() is at shop/src/cart.test.ts:2." });
  assert.match(
    await askInBrowser(page, `${MARKUP} data:text/html,x How is shop tested?`),
    /^<img src=x> javascript:alert\(\)/,
  );
  await page.getByRole("button", { name: "shop/src/cart.test.ts:2" }).click();
  assert.match(await page.locator("pre").innerText(), /^2\s*test\("<img src=x>"/);
  assert.equal(await page.locator("img, .room a").count(), 0);
});

test("page and chat weigh at most 20 KB, with no cookie, no third party and nothing blocked", async (t) => {
  const page = await door.open("about:blank");
  const responses = [];
  page.on("response", (response) => responses.push(response));
  await page.goto(door.site);
  await askInBrowser(page, "Hello");
  let sent = 0;
  for (const response of responses) {
    assert.equal(new URL(response.url()).origin, door.site);
    assert.equal(response.headers()["content-encoding"], "gzip");
    sent += gzipSync(await response.body()).length;
  }
  t.diagnostic(`${sent} bytes in ${responses.length} requests`);
  assert.ok(responses.length === 3 && sent <= 20_000, `${sent} bytes`);
  assert.deepEqual(
    [await page.context().cookies(), await page.consoleMessages(), await page.pageErrors()],
    [[], [], []],
  );
});

test("every response has the security headers, and an inline script does not run", async () => {
  const page = await door.open();
  for (const path of ["/missing", "/doorman/projects.html", "/chat", "/embed/", "/"]) {
    const response = await page.goto(door.site + path);
    const headers = response.headers();
    assert.equal(response.status(), /missing|projects/.test(path) ? 404 : 200);
    assert.match(
      headers["content-security-policy"],
      /^default-src 'none'; script-src 'self';.*frame-ancestors '(none|self)'$/,
    );
    assert.deepEqual(
      ["strict-transport-security", "x-content-type-options", "referrer-policy", "server"].map((name) => headers[name]),
      ["max-age=31536000", "nosniff", "no-referrer", "nginx"],
    );
  }
  await assert.rejects(page.addScriptTag({ content: "document.title = 'ran'" }), /Content Security Policy/);
});

test("axe finds nothing, in light and dark, on a desktop and a phone", async () => {
  door.model.script = () => ({ text: "See shop/src/cart.test.ts:2." });
  for (const device of [{}, PHONE]) {
    const page = await door.open("/", device);
    const audit = async () => {
      for (const colorScheme of ["light", "dark"]) {
        await page.emulateMedia({ colorScheme });
        assert.deepEqual(await accessibilityFaults(page), []);
      }
    };
    for (const command of ["help", "projects", "what?"]) await enter(page, "Command", command);
    await audit();
    await askInBrowser(page, "How is shop tested?");
    await page.locator(".reference").click();
    await page.locator("pre").waitFor();
    await page.getByRole("textbox", { name: "Question" }).fill("a".repeat(2001));
    await audit();
    await page.getByRole("button", { name: "#lobby" }).click();
    await page.getByText("This channel is public").waitFor();
    await audit();
  }
});

test("nothing moves for a visitor who asks for reduced motion", async () => {
  const page = await door.open("/#chat");
  const animated = () =>
    page.evaluate(() =>
      [...document.querySelectorAll("*")].some((node) =>
        [null, "::before", "::after"].some((part) => getComputedStyle(node, part).animationName !== "none"),
      ),
    );
  await chatIsReady(page);
  assert.equal(await animated(), false);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  assert.equal(await animated(), true);
});

test("one iframe embeds the chat on a listed origin, and on no other", async () => {
  await door.publish({ embedOrigins: `http://listed.test:${portfolioPort}/portfolio/` });
  door.model.script = () => ({ text: "Noted." });
  const listed = await door.open(`http://listed.test:${portfolioPort}`);
  assert.equal(await askInChat(listed.frameLocator("iframe"), "Is she hiring?"), "Noted.");
  const other = await door.open(`http://other.test:${portfolioPort}`);
  assert.match((await other.consoleMessages()).map((message) => message.text()).join(), /frame-ancestors/);
  assert.equal(await other.frameLocator("iframe").locator("#chat").count(), 0);
});

test("an owner's own site is served as it is, beside the chat, and also after retirement", async () => {
  const long = `${"a-long-title/".repeat(10)}é ü.html`;
  const index = '<title>Mine</title><!--# echo var="host" --><p style="width: 7px">Hello</p>';
  const ownSite = readOwnSite(scratch({ "index.html": index, [long]: "<title>Post</title>", ".env": "KEY" }), ".", []);
  await door.publish({}, { ownSite });
  const page = await door.open("/chat/");
  await chatIsReady(page);
  await door.publish({}, { ownSite }, "retired");
  assert.equal(await (await page.goto(door.site)).text(), index);
  assert.equal((await page.locator("p").boundingBox()).width, 7);
  assert.equal(await (await page.goto(`${door.site}/${long}`)).text(), "<title>Post</title>");
  assert.equal((await page.goto(`${door.site}/.env`)).status(), 404);
});

test("once retired, the page keeps its facts, and each way into the chat says so and gives the contact details", async () => {
  await door.publish({}, {}, "retired");
  const page = await door.open();
  assert.match(await page.locator("#home").innerText(), /GitHub Actions.*has retired/s);
  for (const path of ["/#chat", "/chat/", "/embed/"]) {
    await page.goto(door.site + path);
    assert.match(await page.getByRole("alert").innerText(), /has retired.*ada@example.com/s);
    assert.equal(await page.getByRole("button", { name: "Send" }).count(), 0);
  }
  assert.deepEqual([await page.consoleMessages(), await accessibilityFaults(page)], [[], []]);
});
