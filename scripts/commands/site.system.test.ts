import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { test } from "node:test";
import { writeFiles } from "../../infra/boxes/files.ts";
import { accessibilityFaults, enter, launchBrowser } from "../../rehearsal/support/browser.ts";
import { record } from "../../rehearsal/support/history.ts";
import { commit, EXAMPLE, scratch } from "../../rehearsal/support/scratch.ts";
import { SHOP } from "../../rehearsal/support/shop.ts";
import { listen, run } from "../processes.ts";

const site = (...args) => run(process.execPath, [join(import.meta.dirname, "../main.ts"), "site", ...args]);
const source = record([
  { by: "Example <e@example.com>", message: "PRIVATE", files: { ...SHOP, "PRIVATE/a.ts": "" } },
  { by: "Example <e@example.com>", files: { "PRIVATE/a.ts": null } },
]);
const profileWith = (repos) => {
  const photo = join(EXAMPLE, "profile/photo.png");
  const keys = { name: "Ada", headline: "Engineer", photo, identities: "Example", skills: "TypeScript", repos };
  return scratch({ "profile.yaml": JSON.stringify({ ...keys, contact: { email: "ada@example.com" } }) });
};
const profile = profileWith([
  { source, name: "shop", public: true },
  { source: commit(SHOP), name: "unreleased" },
]);

test("the folder works on a plain host under a base path, with no chat and no link that leads nowhere", async (t) => {
  const www = scratch();
  const types = { ".css": "text/css", ".js": "text/javascript", ".html": "text/html" };
  const server = createServer(({ url }, response) => {
    const file = join(www, url.replace(/\/$/, "/index.html"));
    if (!existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": types[extname(file)] ?? "text/plain" }).end(readFileSync(file));
  });
  const url = `http://127.0.0.1:${await listen(server, 0)}/~ada/cv/`;
  t.after(() => server.close().closeAllConnections());
  const { status, stderr } = await site(join(www, "~ada/cv"), "--profile", profile, "--url", url);
  assert.equal(status, 0, stderr);
  assert.match(stderr, /is local, and left out/);
  assert.deepEqual(readdirSync(join(www, "~ada/cv/projects")), ["shop"]);

  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);
  for (const next of [/TypeScript used in shop/, "Back to Ada"]) {
    const addresses = await page.evaluate(() =>
      [...document.querySelectorAll("[href], [src], [property='og:image']")].map(
        (to) => to.href ?? to.src ?? to.content,
      ),
    );
    for (const address of addresses.filter((address) => address.startsWith("http")))
      assert.ok(address.startsWith(url) && (await fetch(address)).ok, address);
    await enter(page, "Command", "irc");
    assert.match(await page.locator("#output").innerText(), /not a command/);
    assert.doesNotMatch(await page.locator("body").innerText(), /doorman|retired|PRIVATE/);
    assert.match(await page.locator("a.primary").getAttribute("href"), /^mailto:ada@example.com/);
    assert.deepEqual([await accessibilityFaults(page), await page.pageErrors()], [[], []]);
    await page.getByRole("link", { name: next }).click();
    await page.waitForLoadState();
  }
  assert.equal(page.url(), url);
  assert.ok((await (await fetch(`${url}sitemap.xml`)).text()).includes(`<loc>${url}projects/shop/</loc>`));
});

test("a second run removes what it wrote and no longer shows, and never touches another file", async () => {
  const folder = scratch({ CNAME: "ada.example" });
  assert.match((await site(folder, "--profile", profile)).stdout, /1 project page.*add --url/s);
  writeFiles(folder, { "projects/mine.html": "" });
  assert.equal((await site(folder, "--profile", profileWith([]))).status, 0);
  assert.deepEqual([readdirSync(join(folder, "projects")), existsSync(join(folder, "CNAME"))], [["mine.html"], true]);

  // Such as the profile's own folder.
  const taken = scratch({ "resume.json": "mine" });
  const { status, stderr } = await site(taken, "--profile", profile);
  assert.match(stderr, /Nothing was written.*resume\.json/s);
  assert.deepEqual(
    [status, readdirSync(taken), readFileSync(join(taken, "resume.json"), "utf8")],
    [1, ["resume.json"], "mine"],
  );
});

test("bad input gets its cause", async () => {
  for (const [args, cause] of [
    [[join(profile, "profile.yaml")], /is not a folder/],
    [[scratch(), "--url", "ftp://ada.example"], /Give the site's address/],
    [[scratch(), "--profile", scratch()], /There is no .*profile\.yaml/],
  ]) {
    const { status, stderr } = await site(...args);
    assert.equal(status, 1);
    assert.match(stderr, cause);
  }
});
