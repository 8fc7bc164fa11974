import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { waitFor } from "../../agent/runtime/time.ts";
import { launchBrowser } from "../../rehearsal/support/browser.ts";
import { DOORMAN } from "../../rehearsal/support/demo.ts";
import { scratch } from "../../rehearsal/support/scratch.ts";
import { runShop } from "../../rehearsal/support/shop.ts";
import { run } from "../processes.ts";

const MARKUP = "<img src=x> zebra?";
const shop = await runShop();
const doorman = (...args) => run(DOORMAN, [...args, "--state", shop.state]);
shop.script("She is careful. Call 555 867 5309.", { status: 529 });
const [sam, kim] = [await shop.stranger("sam"), await shop.stranger("kim")];
await sam.ask("doorman", "Is she careful?");
for (const line of [MARKUP, "Can I book a call?", "1, Kim, kim@example.org", "yes"]) await kim.ask("doorman", line);
await waitFor("the records", 30, () => assert.ok(shop.query("SELECT 1 FROM records WHERE tool = 'booking'")[0]));

test("the report is one page that loads nothing, with the spend, the visitors and their words as text", async () => {
  const file = join(scratch(), "report.html");
  assert.equal((await doorman("report", "--days", "7", "-o", file)).stdout, `Wrote ${file}\n`);
  const browser = await launchBrowser();
  after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pathToFileURL(file).href);
  const spent = `$${(shop.model.billed / 1e9).toFixed(4)}`;
  // The demo's own check at its start is no visitor.
  assert.deepEqual(await page.locator("dd").allInnerTexts(), ["1", "0", "2", "5", spent]);
  assert.equal((await page.locator("svg rect").allTextContents()).filter((title) => title.endsWith(spent)).length, 1);
  const text = await page.locator("main").innerText();
  assert.match(text, /Kim.*waits for you.*kim@example.org.*<img src=x> zebra\?.*withheld.*Call 555 867 5309/s);
  assert.deepEqual([await page.locator("img, script").count(), (await page.requests()).length], [0, 1]);
});

test("the audit trail can be narrowed to a visitor, and shown with what was said", async () => {
  const kinds = async (...args) =>
    JSON.parse((await doorman("audit", "--json", ...args)).stdout).map(({ kind }) => kind);
  assert.deepEqual(await kinds("SAM"), ["withheld", "unanswered"]);
  assert.deepEqual(await kinds("sam", "--talk"), ["heard", "withheld", "said", "said", "unanswered"]);
  assert.match((await doorman("audit")).stdout, /^20\S+Z \w+\.irc For kim, booking in \d+ ms: held/m);
  assert.match((await doorman("audit", "--days", "soon")).stderr, /Give a whole number/);
});
