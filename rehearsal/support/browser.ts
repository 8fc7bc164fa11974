import { execFileSync } from "node:child_process";
import axe from "axe-core";
import { type Browser, chromium, type FrameLocator, type Page } from "playwright-core";

/** With `onLoopback`, every name under .test leads to this machine. */
export async function launchBrowser({ onLoopback = false } = {}): Promise<Browser> {
  if (process.env.FIREFOX) {
    // Debian's Firefox is driven by WebDriver BiDi. Every name leads to this machine, its maker's too.
    const firefoxUserPrefs = { "network.dns.forceResolve": "127.0.0.1", "ui.prefersReducedMotion": 1 };
    // The newer Playwright sends it a command that it does not know yet.
    const { firefox } = await import("playwright-for-firefox");
    return (await firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX,
      firefoxUserPrefs,
    })) as unknown as Browser;
  }
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
  // Many tabs of one site then cost little more than one.
  args.push("--process-per-site");
  // It would still look up its maker's hosts, so no name resolves but ours.
  const ours = onLoopback ? "MAP *.test 127.0.0.1" : "EXCLUDE *.test";
  args.push(`--host-resolver-rules=${ours}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost`);
  return chromium.launch({ executablePath, args });
}

export async function enter(page: Page | FrameLocator, field: string, text: string): Promise<void> {
  // As a paste does it. In Firefox, `fill` presses Enter for each line break.
  await page.getByRole("textbox", { name: field }).fill("");
  await page.getByRole("textbox", { name: field }).evaluate((box, text) => {
    box.ownerDocument.execCommand("insertText", false, text);
  }, text);
  await page.getByRole("textbox", { name: field }).press("Enter");
}

/** Waits until the chat has been greeted, is connected, and has no answer under way. */
export async function chatIsReady(page: Page | FrameLocator): Promise<void> {
  await page.getByRole("button", { name: "How do I get in touch?" }).last().waitFor();
  await page.locator("[data-state=ready] #status:empty").waitFor({ state: "attached" });
}

/** Asks in a chat that is open, and gives the doorman's answer. */
export async function askInChat(page: Page | FrameLocator, question: string): Promise<string> {
  await chatIsReady(page);
  await enter(page, "Question", question);
  const answer = page.locator("#private .visitor:not(:has(~ .visitor)) ~ .doorman > p");
  await answer.first().waitFor();
  await chatIsReady(page);
  return (await answer.allInnerTexts()).join("\n");
}

/** Does what a visitor does on the home page: types `irc`, waits for the greeting, and asks. */
export async function askInBrowser(page: Page, question: string): Promise<string> {
  await enter(page, "Command", "irc");
  return askInChat(page, question);
}

/** What axe finds wrong with the page as it is now, by all its rules that are on by default and WCAG 2.2's. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(
    'axe.run({ rules: { "target-size": { enabled: true } } })',
  );
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
}
