import { execFileSync } from "node:child_process";
import { type Browser, chromium, type Page } from "playwright-core";

export function launchBrowser(): Promise<Browser> {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
  // It would still look up its maker's hosts, so no name resolves but ours.
  args.push("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE *.test, EXCLUDE 127.0.0.1, EXCLUDE localhost");
  return chromium.launch({ executablePath, args });
}

/** Does what a visitor does: types `irc`, waits for the greeting, and asks. Gives the doorman's answer. */
export async function askInBrowser(page: Page, question: string): Promise<string> {
  const type = async (name: string, text: string): Promise<void> => {
    await page.getByRole("textbox", { name }).fill(text);
    await page.keyboard.press("Enter");
  };
  await type("Command", "irc");
  await page.getByRole("log").getByRole("button", { name: "How do I get in touch?" }).waitFor();
  await type("Question", question);
  const answer = page.locator("#private .visitor ~ .doorman p");
  await answer.first().waitFor();
  await page.locator("#status:empty").waitFor({ state: "attached" });
  return (await answer.allInnerTexts()).join("\n");
}
