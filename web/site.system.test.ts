import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { parse } from "yaml";
import { refreshMirrors } from "../agent/indexer/mirror.ts";
import { readProfile } from "../agent/profile/read.ts";
import { BUTTONS } from "../agent/protocol/chat.ts";
import { readOwnSite } from "../infra/services/site/own-site.ts";
import { accessibilityFaults, askInBrowser, askInChat, chatIsReady, enter } from "../rehearsal/support/browser.ts";
import { runFrontDoor } from "../rehearsal/support/front-door.ts";
import { commit, EXAMPLE, scratch } from "../rehearsal/support/scratch.ts";
import { SHOP } from "../rehearsal/support/shop.ts";
import { listen } from "../scripts/processes.ts";

const MARKUP = `<img src=x> <!--# echo var="host" --> @NICK@ $& "'`;
const PHONE = { viewport: { width: 320, height: 640 }, isMobile: true, hasTouch: true };
const profile = {
  ...parse(readFileSync(join(EXAMPLE, "profile/profile.yaml"), "utf8")),
  photo: join(EXAMPLE, "profile/photo.png"),
  identities: ["Example"],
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
    { source: commit({ "tool.py": "print()\n" }), name: "tool", url: "https://example.com/tool" },
  ],
};
const about = `# About\n\nShe **sails**.\n\n${MARKUP} [a](javascript:alert)\n\n## Odds & ends\n
#### Deep\n\n- ${"long".repeat(30)}\n\n| a | b |\n|-|-|\n| c | d |\n\n> Quoted\n\n    ${"code ".repeat(30)}`;
const folder = scratch({ "profile.yaml": JSON.stringify(profile), "about.md": about });
const door = await runFrontDoor({}, folder);
const writePages = () => door.nginx.writePages(join(door.folder, "mirrors"));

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
  assert.deepEqual(await page.locator("#about p").allInnerTexts(), [
    "She sails.",
    `${MARKUP.replace(/<!--.*--> /, "")} a`,
  ]);
  assert.equal(
    (await page.locator("h2").allInnerTexts()).join(),
    "about,experience,skills,projects,education,talks,languages,odds & ends,looking for,contact",
  );
  assert.deepEqual(
    (await page.locator(".projects > li").allInnerTexts()).map((card) =>
      card.replace(/\s+/g, " ").replace(/ \d{4}/, ""),
    ),
    [
      `shop Author 1 commit ${MARKUP} TypeScript 100% 2 tests, GitHub Actions`,
      `${MARKUP} No repository.`,
      "tool Author 1 commit Python 100%",
    ],
  );
  const photo = await page.getByRole("img").evaluate(({ src, naturalWidth }) => [src, naturalWidth]);
  assert.deepEqual(photo, [await meta("og:image"), 400]);
  assert.equal(await page.locator("button:visible, input:visible").count(), 0);
  await page.getByRole("link", { name: "Python used in tool" }).click();
  assert.match(await page.locator(":target").innerText(), /By language\s+Python 1/);
});

test("programs get each file under its own type", async () => {
  const page = await door.open();
  for (const [path, type, content] of [
    ["/resume.json", "application/json", /Example Freight/],
    ["/llms.txt", "text/plain; charset=utf-8", /is the author of shop/],
    ["/sitemap.xml", "text/xml; charset=utf-8", /\/projects\/tool\//],
    ["/robots.txt", "text/plain; charset=utf-8", /Sitemap: https:.*\/sitemap.xml/],
    ["/projects/shop?from=a", "text/html; charset=utf-8", /2 tests in 1 file/],
  ]) {
    const response = await page.goto(door.site + path);
    assert.equal(response.headers()["content-type"], type);
    assert.match(await response.text(), content);
  }
  assert.equal(page.url(), `${door.site}/projects/shop/?from=a`);
});

test("the pages follow a push and a withdrawal without a deployment, and are the profile's alone until the job has run", async (t) => {
  t.after(writePages);
  rmSync(join(door.nginx.pages, readdirSync(door.nginx.pages)[0]), { recursive: true });
  const page = await door.open();
  assert.deepEqual(await page.locator(".projects h3").allInnerTexts(), ["shop", MARKUP]);
  assert.equal(await page.locator(".facts, #home a[href^=projects]").count(), 0);

  writePages();
  const [mirrors, [, tool]] = [scratch(), readProfile(folder).repositories];
  commit({ "tool.go": "package tool\n" }, tool.location);
  await refreshMirrors([tool], mirrors, { identities: ["Example"] });
  door.nginx.writePages(mirrors);
  await page.reload();
  await page.getByRole("link", { name: "Go used in tool" }).waitFor();
  assert.equal((await page.goto(`${door.site}/projects/shop/`)).status(), 404);
});

test("the job can make nginx serve no other file, no script and no other path", async (t) => {
  const live = join(door.nginx.pages, readdirSync(door.nginx.pages)[0], "live");
  t.after(writePages);
  const elsewhere = scratch({ "index.html": "SECRET" });
  rmSync(join(live, "llms.txt"));
  symlinkSync(join(elsewhere, "index.html"), join(live, "llms.txt"));
  symlinkSync(elsewhere, join(live, "projects/linked"));
  mkdirSync(join(live, "embed"));
  for (const path of ["embed/index.html", "other.html"]) writeFileSync(join(live, path), "SECRET");
  writeFileSync(join(live, "projects/a.js"), "document.title = 'ran'");
  const page = await door.open();
  for (const path of ["/llms.txt", "/projects/linked/", "/other.html", "/embed/"])
    assert.doesNotMatch(await (await page.goto(door.site + path)).text(), /SECRET/);
  await assert.rejects(page.addScriptTag({ url: "/projects/a.js" }));
  rmSync(join(live, "projects/linked"));
});

test("every heading is a command, the prompt recalls and completes, and Tab can still leave it", async () => {
  const page = await door.open();
  const input = page.getByRole("textbox", { name: "Command" });
  for (const section of await page.locator("#sections section").all()) {
    await page.keyboard.type(`${await section.locator("h2").innerText()}\n`);
    assert.equal(await lastOutput(page), await section.innerText());
  }
  for (const [command, output] of [
    ["help", /whoami.*cv.*experience.*irc.*clear/s],
    [" Looking-For ", /Three months/],
    ["whoami", /Ada.*Berlin/s],
    ["contact", /ada@example.com/],
    ["constructor", /not a command/],
  ]) {
    await page.keyboard.type(`${command}\n`);
    assert.match(await lastOutput(page), output);
  }
  for (const key of ["ArrowUp", "ArrowUp", "ArrowUp", "ArrowDown"]) await page.keyboard.press(key);
  assert.equal(await input.inputValue(), "contact");
  await input.fill("e");
  assert.deepEqual(await page.locator("#commands button").allInnerTexts(), ["experience", "education"]);
  await input.fill("cl");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.equal(await page.locator("#home section:visible").count(), 0);
  await page.keyboard.type("cv\n");
  assert.match(await page.locator("#output").innerText(), /Berlin.*Example Freight.*Example University/s);
  await page.keyboard.press("Tab");
  assert.equal(await page.locator("#command:focus").count(), 0);
});

test("Escape gives the prompt the focus, Back does not reopen a closed chat, and ?from= stays throughout", async () => {
  const page = await door.open("/projects/tool/?from=a+b");
  const focused = () => page.locator(":focus").getAttribute("id");
  const home = `${door.site}/?from=a+b`;
  await page.getByRole("link", { name: "Back to" }).click();
  for (const close of [() => page.keyboard.press("Escape"), () => page.locator("#close").click()]) {
    await page.getByRole("button", { name: "Ask about my work" }).click();
    await chatIsReady(page);
    assert.deepEqual([page.url(), await focused()], [`${home}#chat`, "question"]);
    const further = await page.evaluate("scrollBy(0, 500), scrollY");
    await close();
    await page.waitForURL(home);
    await page.waitForFunction(`scrollY === ${further}`);
  }
  await page.goBack();
  assert.equal(page.url(), `${door.site}/projects/tool/?from=a+b`);

  for (const open of [
    () => page.goto(`${home}#chat`),
    () => page.getByRole("button", { name: "Ask about my" }).click(),
  ]) {
    await open();
    await chatIsReady(page);
    await page.keyboard.press("Escape");
    await page.locator("#chat").waitFor({ state: "hidden" });
    assert.deepEqual([page.url(), await focused()], [home, "command"]);
  }
  await page.getByRole("link", { name: "Python used in tool" }).click();
  assert.equal(page.url(), `${door.site}/projects/tool/?from=a+b#commits`);
});

test("a phone's first screen says who this is, and offers to ask, to check a job and to book", async (t) => {
  await door.publish({}, { profile: readProfile(join(EXAMPLE, "profile")).profile });
  t.after(() => door.publish());
  const page = await door.open("/", { ...PHONE, viewport: { width: 320, height: 568 } });
  const prompt = await page.locator("#prompt").boundingBox();
  assert.ok(prompt.height < 568 / 7, `${prompt.height}`);
  const offers = await page.locator("[data-ask]").all();
  for (const part of [page.locator("#home h1"), page.locator(".headline"), ...offers]) {
    const { y, height } = await part.boundingBox();
    assert.ok(y + height <= prompt.y, await part.innerText());
  }
  assert.equal(offers.length, 3);
});

test("each offer opens the chat and asks", async () => {
  door.model.script = () => ({ text: "Noted." });
  for (const [path, name, question] of [
    ["/", "Check a job", BUTTONS.job],
    ["/", "Book a call", BUTTONS.call],
    ["/projects/shop/", "Ask about this project", "Tell me about shop"],
  ]) {
    const page = await door.open(path, PHONE);
    await page.getByRole("button", { name }).tap();
    await page.locator("#private .visitor ~ *").first().waitFor();
    assert.deepEqual(await page.locator("#private .visitor p").allInnerTexts(), [question]);
  }
});

test("on a small phone nothing overflows, and Back closes the chat where the visitor left the page", async () => {
  const page = await door.open("/projects/shop/", PHONE);
  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(await width(), 320);
  await page.goto(door.site);
  await page.getByRole("button", { name: "help" }).tap();
  await page.getByRole("button", { name: "talks" }).tap();
  assert.match(await lastOutput(page), /Rehearse the restore/);
  assert.equal(await width(), 320);
  await page.evaluate(() => scrollTo(0, 900));
  await page.locator("#commands").getByRole("button", { name: "irc" }).dispatchEvent("click");
  await chatIsReady(page);
  assert.equal(await width(), 320);
  await page.goBack();
  await page.waitForFunction("scrollY === 900");
  await enter(page, "Command", "Does she know Go?");
  await page.getByRole("button", { name: "Ask the doorman instead" }).tap();
  assert.equal(await page.getByRole("textbox").inputValue(), "Does she know Go?");
});

test("it prints as a CV, black on white and on two pages at most, whatever was done on the screen", async () => {
  const page = await door.open("/", { viewport: { width: 660, height: 900 }, colorScheme: "dark" });
  for (const command of ["clear", "skills", "irc"]) await enter(page, "Command", command);
  await chatIsReady(page);
  await page.emulateMedia({ media: "print" });
  const text = await page.locator("body").innerText();
  assert.match(text, /ada@example.com.*ada\.test.*EXPERIENCE.*Example Freight.*Example University.*Right to work/s);
  assert.doesNotMatch(text, /whoami|doorman|Book a call|IRC|SKILLS.*SKILLS/s);
  const colours = await page
    .locator("body")
    .evaluate((body) => ["color", "backgroundColor"].map((key) => getComputedStyle(body)[key]));
  assert.deepEqual(colours, ["rgb(0, 0, 0)", "rgb(255, 255, 255)"]);
  for (const format of ["A4", "Letter"])
    assert.match((await page.pdf({ format })).toString("latin1"), /\/Type \/Pages\s+\/Count [12]\s/);
});

test("what a visitor, the model or a repository writes stays text", async () => {
  const page = await door.open();
  door.model.script = () => ({ text: "<img src=x> javascript:alert() is at shop/src/cart.test.ts:2." });
  assert.match(
    await askInBrowser(page, `${MARKUP} data:text/html,x How is shop tested?`),
    /^<img src=x> javascript:alert\(\)/,
  );
  await page.getByRole("button", { name: "shop/src/cart.test.ts:2" }).click();
  assert.match(await page.locator("#chat pre").innerText(), /^2\s*test\("<img src=x>"/);
  assert.equal(await page.locator("#chat img, .room a").count(), 0);
});

test("page and chat weigh at most 25 KB without the photo, with no cookie, no third party and nothing blocked", async (t) => {
  const page = await door.open("about:blank");
  const responses = [];
  page.on("response", (response) => responses.push(response));
  await page.goto(door.site);
  await askInBrowser(page, "Hello");
  let sent = 0;
  for (const response of responses) {
    assert.equal(new URL(response.url()).origin, door.site);
    if (response.request().resourceType() === "image") continue;
    assert.equal(response.headers()["content-encoding"], "gzip");
    sent += gzipSync(await response.body()).length;
  }
  t.diagnostic(`${sent} bytes in ${responses.length} requests`);
  assert.ok(responses.length === 4 && sent <= 25_000, `${sent} bytes`);
  assert.deepEqual(
    [await page.context().cookies(), await page.consoleMessages(), await page.pageErrors()],
    [[], [], []],
  );
});

test("every response has the security headers, and an inline script does not run", async () => {
  const page = await door.open();
  for (const path of ["/missing", "/projects/missing/", "/projects/shop/", "/llms.txt", "/chat", "/embed/", "/"]) {
    const response = await page.goto(door.site + path);
    const headers = response.headers();
    assert.equal(response.status(), /missing/.test(path) ? 404 : 200);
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

test("axe finds nothing on any kind of page, in light and dark, on a desktop and a phone", async () => {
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
    await page.locator("#chat pre").waitFor();
    await page.getByRole("textbox", { name: "Question" }).fill("a".repeat(2001));
    await audit();
    await page.getByRole("button", { name: "#lobby" }).click();
    await page.getByText("This channel is public").waitFor();
    await audit();
    for (const path of ["/projects/shop/", "/projects/tool/#chat", "/embed/"]) {
      await page.goto(door.site + path);
      await audit();
    }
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

test("an owner's own site is served as it is, before our pages and beside the chat, and also after retirement", async () => {
  const long = `${"a-long-title/".repeat(10)}é ü.html`;
  const index = '<title>Mine</title><!--# echo var="host" --><p style="width: 7px">Hello</p>';
  const own = {
    "llms.txt": "Mine",
    "projects/tool/index.html": "Mine",
    "projects/b/index.html": "Mine",
    "projects/c.txt": "Mine",
  };
  const ownSite = readOwnSite(
    scratch({ ...own, "index.html": index, [long]: "<title>Post</title>", ".env": "KEY" }),
    ".",
    [],
  );
  await door.publish({}, { ownSite });
  const page = await door.open("/chat/");
  await chatIsReady(page);
  await door.publish({}, { ownSite }, "retired");
  for (const path of ["/llms.txt", "/projects/tool/", "/projects/b", "/projects/c.txt"])
    assert.equal(await (await page.goto(door.site + path)).text(), "Mine");
  const ours = await page.goto(`${door.site}/projects/shop/`);
  assert.match(await ours.text(), /2 tests in 1 file/);
  assert.match(ours.headers()["content-security-policy"], /^default-src 'none'/);
  assert.equal(await (await page.goto(door.site)).text(), index);
  assert.equal((await page.locator("p").boundingBox()).width, 7);
  assert.equal(await (await page.goto(`${door.site}/${long}`)).text(), "<title>Post</title>");
  assert.equal((await page.goto(`${door.site}/.env`)).status(), 404);
});

test("once retired, the page keeps its facts, and each way into the chat says so and gives the contact details", async () => {
  await door.publish({}, {}, "retired");
  const page = await door.open();
  assert.match(await page.locator("#home").innerText(), /GitHub Actions.*has retired/s);
  assert.deepEqual([await page.locator("[data-ask]").count(), await accessibilityFaults(page)], [0, []]);
  await page.getByRole("link", { name: "shop", exact: true }).click();
  await page.getByRole("link", { name: "Ask me about it" }).waitFor();
  assert.deepEqual(await accessibilityFaults(page), []);
  for (const path of ["/#chat", "/chat/", "/embed/"]) {
    await page.goto(door.site + path);
    assert.match(await page.getByRole("alert").innerText(), /has retired.*ada@example.com/s);
    assert.equal(await page.getByRole("button", { name: "Send" }).count(), 0);
  }
  assert.deepEqual([await page.consoleMessages(), await accessibilityFaults(page)], [[], []]);
});
