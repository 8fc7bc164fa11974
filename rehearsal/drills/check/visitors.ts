import assert from "node:assert/strict";
import { join } from "node:path";
import { connect } from "node:tls";
import { visit } from "../../../infra/services/ergo/session.ts";
import { ADDRESSES } from "../../machines/internet/addresses.ts";
import type { Lab } from "../../machines/lab.ts";
import { askInBrowser, launchBrowser } from "../../support/browser.ts";
import { assertKnowsOurTests } from "../../support/declared-tests.ts";
import { query } from "./probes.ts";

const QUESTION = "How is the project tested?";

const ledger = (lab: Lab): Promise<Record<string, unknown>[]> => query(lab, "SELECT * FROM calls");

function quote(answer: string): void {
  console.log(answer.replace(/^/gm, "   > "));
}

export async function answersInBrowser(lab: Lab): Promise<void> {
  const browser = await launchBrowser();
  try {
    // The proxy's certificate is the rehearsal's own. The edge's, the proxy verifies.
    const page = await browser.newPage({ ignoreHTTPSErrors: true });
    page.setDefaultTimeout(120_000);
    await page.goto(lab.site.replace("https", "http"));
    assert.equal(page.url(), `${lab.site}/`);
    const answer = await askInBrowser(page, QUESTION);
    await page.screenshot({ path: join(lab.folder, "site.png") });
    quote(answer);
    assertKnowsOurTests(answer);
    const count = /([\d,]+)\+? tests/.exec(await page.locator(".facts").first().innerText())?.[1]?.replace(",", "");
    assert.ok(answer.includes(`${count} tests`) && count, `The home page counts "${count}" tests`);
    console.log("   The home page has the facts that the edge computed");
    await page.goto(`${lab.site}/chat/`);
    await page.getByRole("log").getByRole("button").first().waitFor();
    console.log("   The rehearsal goes without gamja, whose upstream it cannot reach, so /chat/ is our own chat");
  } finally {
    await browser.close();
  }

  const cost = lab.internet.model.billed;
  const calls = (await ledger(lab)).map((row) => Number(row.settled_nanos));
  assert.deepEqual([calls.length, calls.reduce((sum, nanos) => sum + nanos, 0)], [2, cost]);
  console.log(`   The ledger holds the draft and its check, at $${cost / 1e9}`);
}

export async function answersOverTls(lab: Lab): Promise<void> {
  const host = lab.ircHostname;
  const askFrom = (localAddress: string): Promise<string[]> => {
    const options = { host, servername: host, port: 6697, family: 4, localAddress, ca: lab.internet.roots.acme };
    return visit(connect(options), async (session) => {
      await session.command("JOIN #lobby");
      return session.ask("doorman", QUESTION, { inLobby: true });
    });
  };
  const answer = (await askFrom(ADDRESSES.stranger)).join("\n");
  quote(answer);
  assertKnowsOurTests(answer);

  // One address has one cloak, whether it comes through Cloudflare and nginx or straight to Ergo.
  await askFrom(ADDRESSES.services);
  const [browser, , stranger, , sameAsBrowser] = (await ledger(lab)).map(({ visitor }) => visitor);
  assert.equal(browser, sameAsBrowser, "Ergo did not see the browser's own address");
  assert.notEqual(browser, stranger);
  assert.match(`${browser}`, /^\w+\.irc$/);
  console.log("   Ergo sees a browser's own address behind the proxy, and cloaks it");
}
